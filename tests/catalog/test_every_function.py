"""The catalog is all that the linter needs to know about a library."""

import shutil

import pytest
from catalog.calls import PATHS, program
from support import ROOT, lint, places, spawnlint, write_files

from spawnlint.catalog import catalog_of
from spawnlint.catalog.records import Shape, Shell

NAMES = {"python": "a.py", "javascript": "a.mjs"}
TEXT = {"python": 'f"cat {sys.argv[1]}"', "javascript": "`cat ${process.argv[2]}`"}


@pytest.mark.parametrize(("language", "path"), PATHS)
def test_every_function_gives_a_finding(language, path):
    api = catalog_of(language).apis[path]
    words, options, code = ['"sh"', '"-c"', TEXT[language]], {}, "SPW401"
    if api.shape is Shape.LINE and api.shell is Shell.NEVER:
        words, options, code = ['"make"'], {"env": {"A": "1"}}, "SPW502"
    elif api.shape is Shape.LINE:
        words, options = words[2:], {"shell": True} if api.shell is Shell.OPTION else {}
    source = program(language, path, words, options)
    findings = lint(NAMES[language], source)
    assert code in [each.code for each in findings], source
    assert findings == lint(NAMES[language], source, shortcuts=False)


def test_a_global_needs_the_import_that_installs_it():
    call = "exec(`cat ${process.argv[2]}`);\n"
    assert places(lint("a.js", 'require("shelljs/global");\n' + call)) == [(2, "SPW401")]
    assert lint("a.js", '// require("shelljs/global");\n' + call) == []
    assert lint("a.js", 'require("shelljs/global");\nconst exec = () => {};\n' + call) == []


LIBRARY = """from spawnlint.catalog.records import Api, Library, Shape, Shell
LIBRARY = Library([Api("novel.launch", Shape.LINE, shell=Shell.ALWAYS)])
"""


def test_a_new_library_takes_one_file(tmp_path):
    copy, project = tmp_path / "copy", tmp_path / "project"
    shutil.copytree(ROOT / "src" / "spawnlint", copy / "spawnlint")
    write_files(copy / "spawnlint" / "catalog", {"python/novel.py": LIBRARY, "javascript/novel.py": LIBRARY})
    files = {
        "a.py": f"import sys, novel\nnovel.launch({TEXT['python']})\n",
        "a.mjs": f'import {{ launch }} from "novel";\nlaunch({TEXT["javascript"]});\n',
    }
    write_files(project, files)
    assert spawnlint(cwd=project).returncode == 0
    printed = spawnlint("--output-format", "concise", cwd=project, env={"PYTHONPATH": str(copy)}).stdout
    assert "a.py:2:1: SPW401" in printed and "a.mjs:2:1: SPW401" in printed
