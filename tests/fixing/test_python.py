"""Calls, file headers and project layouts in Python."""

import pytest
from fixing.projects import cases

CALL = 'subprocess.run(["sink"], input=b"x")'
SCRIPT = f"import subprocess\n{CALL}\n"
LIBRARY = f"import subprocess\ndef go():\n    {CALL}\n"
GUARDED = LIBRARY + 'if __name__ == "__main__":\n    go()\n'
PROJECT = '[project]\nname = "depot"\n'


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
        docstring_shares_its_line=f'"Doc."; import subprocess; print(__doc__); {CALL}\n',
        future_shares_its_line=f"from __future__ import annotations; import subprocess; {CALL}",
        byte_order_mark='import subprocess\nfor encoding in ("utf-16", "utf-8-sig"):\n'
        '    result = subprocess.run("sink | od -c >&2", shell=True, input="é", encoding=encoding, timeout=60)\n',
        guarded_import=f"try:\n    import subprocess\nexcept ImportError:\n    pass\n{CALL}\n",
        long_banner="# words and more words\n" * 20 + f"def go():\n    import subprocess\n    {CALL}\ngo()\n",
        path_replaced=f"import sys, subprocess\ndel sys.path[0]\nimport json\n{CALL}\n",
        partial_with_input="import functools, subprocess\n"
        'functools.partial(subprocess.run, input=b"x")(["sink"])\n',
        thread_pool="import subprocess\nfrom concurrent.futures import ThreadPoolExecutor\n"
        'ThreadPoolExecutor().submit(subprocess.run, ["sink"], input=b"x").result()\n',
        name_is_a_parameter=f"import subprocess\ndef go(with_input_file):\n    {CALL}\ngo(1)\n",
        bom="\ufeff" + f"def go():\n    import subprocess\n    {CALL}\ngo()\n",
        shift_jis=f'# coding: shift_jis\nprint(len("表"))\n{SCRIPT}'.encode("shift_jis"),
    ),
)
def test_the_call_means_the_same(sandbox, code):
    sandbox.write({"main.py": code})
    sandbox.assert_same_after_fix("python main.py")


@pytest.mark.parametrize(
    ("files", "command", "helpers"),
    **cases(
        one_helper_for_a_package=(
            {
                "pyproject.toml": PROJECT,
                "depot/__init__.py": LIBRARY,
                "depot/sub/__init__.py": "",
                "depot/sub/a.py": LIBRARY,
            },
            "python -c 'import depot.sub.a as a, depot; a.go(); depot.go()'",
            ["depot/_with_input_file.py"],
        ),
        absolute_imports=(
            {
                "depot/__init__.py": "",
                "depot/sub/__init__.py": "",
                "depot/sub/a.py": "import depot\n" + GUARDED,
            },
            "PYTHONPATH=. python depot/sub/a.py && python -m depot.sub.a",
            ["depot/_with_input_file.py"],
        ),
        script_and_module=(
            {
                "depot/__init__.py": "",
                "depot/a.py": GUARDED,
                "depot/b.py": SCRIPT,
                "depot/__main__.py": SCRIPT,
            },
            "python depot/a.py && python -m depot.a && python depot/b.py && python -m depot && python depot",
            ["depot/_with_input_file.py"],
        ),
        path_set_before_own_import=(
            {
                "depot/__init__.py": "",
                "depot/a.py": 'import sys\nsys.path.insert(0, ".")\nimport depot\n' + GUARDED,
            },
            "python depot/a.py",
            ["depot/_with_input_file.py"],
        ),
        namespace_package=(
            {"acme/tools/a.py": SCRIPT},
            "python -m acme.tools.a && python acme/tools/a.py",
            ["acme/tools/_with_input_file.py"],
        ),
        script_that_is_also_imported=(
            {"scripts/a.py": GUARDED, "main.py": "from scripts.a import go\ngo()\n"},
            "python main.py && python scripts/a.py",
            ["scripts/_with_input_file.py"],
        ),
        package_that_is_on_the_path=(
            {
                "app/__init__.py": "",
                "app/main.py": "import util, parts.a\nutil.go()\nparts.a.go()\n",
                "app/util.py": LIBRARY,
                "app/parts/__init__.py": "",
                "app/parts/a.py": LIBRARY,
            },
            "python app/main.py",
            ["app/_with_input_file.py", "app/parts/_with_input_file.py"],
        ),
        pytest_rootdir=(
            {"tests/conftest.py": SCRIPT, "tests/unit/test_a.py": LIBRARY.replace("go", "test_go")},
            "python -m pytest -p no:cacheprovider > /dev/null",
            ["tests/_with_input_file.py", "tests/unit/_with_input_file.py"],
        ),
        unittest_discovery=(
            {
                "tests/__init__.py": "",
                "tests/test_a.py": "import subprocess, unittest\nclass A(unittest.TestCase):\n"
                f"    def test(self): {CALL}\n",
            },
            "python -m unittest discover tests 2> /dev/null && python -m unittest 2> /dev/null",
            ["tests/_with_input_file.py"],
        ),
        relative_import_further_down=(
            {
                "depot/__init__.py": "",
                "depot/random.py": "",
                "depot/a.py": "A = 1\nfrom . import random\n" + GUARDED,
            },
            "python -m depot.a",
            ["depot/_with_input_file.py"],
        ),
        modules_among_scripts=(
            {"scripts/a.py": LIBRARY, "tests/test_b.py": "import unittest\n" + SCRIPT},
            "python -c 'import scripts.a, tests.test_b; scripts.a.go()'",
            ["scripts/_with_input_file.py", "tests/_with_input_file.py"],
        ),
        script_run_as_a_module=(
            {"scripts/a.py": SCRIPT},
            "python -m scripts.a && python scripts/a.py",
            ["scripts/_with_input_file.py"],
        ),
        module_named_like_a_standard_one=(
            {"depot/__init__.py": "", "depot/tempfile.py": "", "depot/a.py": SCRIPT},
            "python -m depot.a",
            ["depot/_with_input_file.py"],
        ),
        plugins_found_by_pkgutil=(
            {
                "app/__init__.py": "",
                "app/__main__.py": "import importlib, pkgutil, app.jobs\n"
                "for each in pkgutil.iter_modules(app.jobs.__path__):\n"
                '    importlib.import_module(f"app.jobs.{each.name}").go()\n',
                "app/jobs/__init__.py": "",
                "app/jobs/a.py": LIBRARY,
            },
            "python -m app",
            ["app/_with_input_file.py"],
        ),
        plugins_found_by_a_glob=(
            {
                "main.py": 'import importlib, pathlib\nfor each in pathlib.Path("jobs").glob("*.py"):\n'
                '    importlib.import_module("jobs." + each.stem).go()\n',
                "jobs/a.py": LIBRARY,
            },
            "python main.py",
            ["_with_input_file.py"],
        ),
        name_taken=(
            {"_with_input_file.py": "MINE = 1\n", "a.py": "from _with_input_file import MINE\n" + SCRIPT},
            "python a.py",
            ["_with_input_file_2.py"],
        ),
        configured=(
            {
                "spawnlint.toml": 'python-helper = "src/depot/feed.py"',
                "src/depot/__init__.py": "",
                "src/depot/a.py": LIBRARY,
                "scripts/b.py": "import depot.a\ndepot.a.go()\n" + SCRIPT,
            },
            "PYTHONPATH=src python scripts/b.py",
            ["src/depot/feed.py"],
        ),
        inline_metadata_with_a_configured_helper=(
            {"spawnlint.toml": 'python-helper = "feed.py"', "a.py": "# /// script\n# ///\n" + SCRIPT},
            "python a.py",
            ["feed.py"],
        ),
    ),
)
def test_the_program_still_runs(sandbox, files, command, helpers):
    sandbox.write(files)
    sandbox.assert_same_after_fix(command)
    assert sandbox.helpers() == helpers


@pytest.mark.parametrize(
    ("files", "reason"),
    **cases(
        inline_metadata=({"a.py": "# /// script\n# ///\n" + SCRIPT}, "PEP 723"),
        build_script=({"setup.py": SCRIPT}, "by its path"),
        sphinx=({"docs/conf.py": SCRIPT}, "by its path"),
        py_modules=({"setup.py": "setup(py_modules=['a'])", "a.py": LIBRARY}, "without its neighbours"),
        lone_module=({"pyproject.toml": PROJECT, "depot.py": LIBRARY}, "without its neighbours"),
        installed_script=(
            {"setup.cfg": "[options]\nscripts =\n  bin/a.py\n", "bin/a.py": SCRIPT},
            "without its",
        ),
        importlib_mode=(
            {"pytest.ini": "addopts = --import-mode=importlib", "tests/test_a.py": LIBRARY},
            "importlib",
        ),
        copied_alone=({"a.py": SCRIPT, "Dockerfile": "COPY --chown=app a.py /app/\n"}, "copied"),
        loaded_by_a_test=(
            {"scripts/a.py": LIBRARY, "tests/test_a.py": "runpy.run_path('scripts/a.py')"},
            "by its path",
        ),
        isolated=({"a": "#!/usr/bin/python3 -I\n" + SCRIPT}, "`#!` line"),
        python_2=({"a.py": SCRIPT + 'print "done"\n'}, "Python 3"),
        hidden_standard_module=({"a.py": SCRIPT, "random.py": ""}, "standard module"),
        ignored_by_git=({"a.py": SCRIPT, ".gitignore": "_*\n"}, "committed"),
        two_ways_on_one_line=({"acme/a.py": f'"Doc."; import subprocess; {CALL}\n'}, "shares a line"),
        loaded_with_its_neighbours=(
            {
                "main.py": 'for name in os.listdir("jobs"): runpy.run_path(os.path.join("jobs", name))',
                "jobs/a.py": SCRIPT,
            },
            "loads every file",
        ),
        printed_call=({"a.py": "import subprocess\nprint(f'{subprocess.run(a, input=b)=}')\n"}, "f-string"),
        process_pool=({"a.py": "import subprocess\npool.submit(subprocess.run, a, input=b)\n"}, "pickled"),
        stand_in=(
            {
                "a.py": "import subprocess\ndef fake(args, input): pass\n"
                "(fake if dry else subprocess.run)(a, input=b)\n"
            },
            "stand-in",
        ),
        configured_wrapper=(
            {
                "spawnlint.toml": '[wrappers]\n"depot.go" = "subprocess.run"',
                "a.py": "import depot\ndepot.go(a, input=b)\n",
            },
            "configured wrapper",
        ),
    ),
)
def test_held_back(sandbox, files, reason):
    sandbox.write(files)
    sandbox.assert_held_back(reason)


def test_a_configured_helper_out_of_reach_is_unsafe(sandbox):
    sandbox.write({"spawnlint.toml": 'python-helper = "support/feed.py"', "scripts/a.py": SCRIPT})
    assert [finding.fix.safety for finding in sandbox.findings()] == ["unsafe"]


def test_a_module_linked_into_a_package_is_held_back(sandbox):
    sandbox.write({"common/a.py": LIBRARY, "depot/__init__.py": ""})
    (sandbox.root / "depot/a.py").symlink_to("../common/a.py")
    sandbox.assert_held_back("linked into a package")


@pytest.mark.parametrize(("name", "top"), [("a.py", ""), ("scripts/a.py", "#!/usr/bin/env python3\n")])
def test_a_plain_script_gets_one_plain_import(sandbox, name, top):
    sandbox.write({name: top + SCRIPT})
    sandbox.fix_all()
    assert sandbox.read(name).removeprefix(top).splitlines() == [
        "import subprocess",
        "",
        "from _with_input_file import with_input_file",
        'with_input_file(subprocess.run)(["sink"], input=b"x")',
    ]


@pytest.mark.parametrize("name", ["a.py", "acme/a.py"])
def test_a_later_call_shares_the_import(sandbox, name):
    sandbox.write({name: SCRIPT})
    sandbox.fix_all()
    once = sandbox.read(name)
    sandbox.write({name: f"{once}{CALL}\n"})
    sandbox.fix_all()
    assert sandbox.read(name) == once + once.splitlines(keepends=True)[-1]
