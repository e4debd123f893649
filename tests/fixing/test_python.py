"""Calls, file headers and project layouts in Python."""

import pytest
from fixing.projects import cases

CALL = 'subprocess.run(["sink"], input=b"x")'
SCRIPT = f"import subprocess\n{CALL}\n"
LIBRARY = f"import subprocess\ndef go():\n    {CALL}\n"


@pytest.mark.parametrize(
    "code",
    **cases(
        brackets='import subprocess\n(subprocess\n .run)(["sink"], input=b"x")\n',
        choice='import subprocess as s\n(s.run if s else s.check_output)(["sink"], input=b"x")\n',
        backslash='import subprocess\nsubprocess \\\n  .run(["sink"], input=b"x")\n',
        dunder_import='"Doc."\n__import__("subprocess").run(["sink"], input=b"x")\nprint(__doc__)\n',
        star='from subprocess import *\nrun(["sink"], input=b"x")\n',
        f_string="import subprocess\nprint(f\"{subprocess.check_output(['sink'], input=b'x')}\")\n",
        class_body=f"import subprocess\nclass A:\n    result = {CALL}\n",
        condition=f"import subprocess\nif {CALL}.returncode: raise SystemExit(1)\n",
        joined_docstring=f'("One "\n "two.")\n{SCRIPT}print(__doc__)\n',
        imports_on_one_line=f'"""Doc."""\nimport os; import subprocess; {CALL}\nprint(__doc__)\n',
        after_a_string=f'"""Doc."""\nimport subprocess\nname = "a"; {CALL}\nprint(__doc__)\n',
        guarded_import=f"try:\n    import subprocess\nexcept ImportError:\n    pass\n{CALL}\n",
        long_banner="# words and more words\n" * 20 + f"def go():\n    import subprocess\n    {CALL}\ngo()\n",
        path_replaced=f"import sys, subprocess\ndel sys.path[0]\nimport json\n{CALL}\n",
        partial_with_input="import functools, subprocess\n"
        'functools.partial(subprocess.run, input=b"x")(["sink"])\n',
        thread_pool="import subprocess\nfrom concurrent.futures import ThreadPoolExecutor\n"
        'ThreadPoolExecutor().submit(subprocess.run, ["sink"], input=b"x").result()\n',
        called_before_any_definition=f"{SCRIPT}def go(): {CALL}\ngo()\n",
        decorated_first=f"import subprocess\n# About go.\n@staticmethod\ndef go(): {CALL}\ngo()\n",
        name_is_a_parameter=f"import subprocess\ndef go(_with_input_file):\n    {CALL}\ngo(1)\n",
        bom="\ufeff" + f"def go():\n    import subprocess\n    {CALL}\ngo()\n",
        shift_jis=f'# coding: shift_jis\nprint(len("表"))\n{SCRIPT}'.encode("shift_jis"),
    ),
)
def test_the_call_means_the_same(sandbox, code):
    sandbox.write({"main.py": code})
    sandbox.assert_same_after_fix("python main.py")


def test_a_star_import_gains_nothing(sandbox):
    sandbox.write({"lib.py": LIBRARY, "main.py": "from lib import *\nprint(dir())\ngo()\n"})
    sandbox.assert_same_after_fix("python main.py")


@pytest.mark.parametrize(
    ("helper", "files", "command"),
    **cases(
        in_a_package=(
            "src/depot/feed.py",
            {
                "src/depot/__init__.py": "",
                "src/depot/a.py": LIBRARY,
                "scripts/b.py": "import depot.a\ndepot.a.go()\n" + SCRIPT,
            },
            "PYTHONPATH=src python scripts/b.py",
        ),
        beside_scripts=("tools/feed.py", {"tools/a.py": SCRIPT}, "python tools/a.py"),
        in_a_namespace_package=("support/feed.py", {"a.py": SCRIPT}, "python a.py"),
    ),
)
def test_a_configured_helper_is_imported(sandbox, helper, files, command):
    sandbox.write({"spawnlint.toml": f'python-helper = "{helper}"', **files})
    sandbox.assert_same_after_fix(command)
    assert (sandbox.helpers(), sandbox.with_copies()) == ([helper], [])


@pytest.mark.parametrize(
    ("files", "reason"),
    **cases(
        python_2=({"a.py": SCRIPT + 'print "done"\n'}, "Python 3"),
        printed_call=({"a.py": "import subprocess\nprint(f'{subprocess.run(a, input=b)=}')\n"}, "f-string"),
        process_pool=({"a.py": "import subprocess\npool.submit(subprocess.run, a, input=b)\n"}, "pickled"),
        docstring_shares_its_line=({"a.py": f'"Doc."; import subprocess; {CALL}\n'}, "shares a line"),
        future_shares_its_line=(
            {"a.py": f"from __future__ import annotations; import subprocess; {CALL}"},
            "shares a line",
        ),
        configured_wrapper=(
            {
                "spawnlint.toml": '[wrappers]\n"depot.go" = "subprocess.run"',
                "a.py": "import depot\ndepot.go(a, input=b)\n",
            },
            "`wrappers`",
        ),
    ),
)
def test_held_back(sandbox, files, reason):
    sandbox.write(files)
    sandbox.assert_held_back(reason)


@pytest.mark.parametrize("config", ["", 'python-helper = "feed.py"'])
def test_a_later_call_shares_the_wrapper(sandbox, config):
    sandbox.write({"a.py": SCRIPT, "spawnlint.toml": config})
    sandbox.fix_all()
    once = sandbox.read("a.py")
    sandbox.write({"a.py": f"{once}{CALL}\n"})
    sandbox.fix_all()
    assert sandbox.read("a.py") == once + once.splitlines(keepends=True)[-1]


def test_the_import_of_release_0_1_is_reused(sandbox):
    both_ways = "if __package__:\n    from ._with_input_file import with_input_file\nelse:\n    from _with_input_file import with_input_file\n"
    sandbox.spawnlint("--write-helper _with_input_file.py")
    sandbox.write({"a.py": both_ways + SCRIPT})
    sandbox.assert_same_after_fix("python a.py")
    assert sandbox.with_copies() == []
