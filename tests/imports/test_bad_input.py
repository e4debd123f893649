"""Broken manifests and modules give no crash and no false finding. A limit gives "unknown", not "absent"."""

import pytest
from imports.tables import assert_gives_marked_findings, findings_in, write_project
from support import lint, places

from spawnlint.modules.disk import Disk
from spawnlint.modules.javascript import Resolver

RUN_JS = (
    'import { execSync } from "child_process";\nexport const run = (options) => execSync("cat", options);\n'
)
RUN_PY = 'import subprocess\ndef run(**options):\n    subprocess.run(["cat"], **options)\n'
MAIN_JS = 'import { run } from "./proc.js";\nrun({ input }); // expect: SPW101\n'
MAIN_PY = 'from proc import run\nrun(input=b"x")  # expect: SPW102\n'

BROKEN_MANIFESTS = [
    "",
    "{",
    "[]",
    "null",
    b"\xff\xfe\x00",
    "[" * 5000,
    '{"a":' * 900 + "1" + "}" * 900,
    '{"exports":' * 900 + "1" + "}" * 900,
    '{"extends": "./tsconfig.json", "references": [{"path": "."}], "main": ".", "workspaces": ["."]}',
    '{"extends": 1, "compilerOptions": 1, "references": 1, "name": 1, "workspaces": 1, "imports": 1}',
    '{"compilerOptions": {"paths": {"*": 1, "a": [1]}, "baseUrl": 1, "outDir": []}, "references": [1, {}]}',
    '{"name": "own", "main": 1, "exports": {".": null, "./*": {}}, "workspaces": [1, "", "../**", "["]}',
    '{"name": "own", "main": "\\u0000", "imports": {"#*": "\\ud800"}, "dependencies": {"a": 1}}',
    "tool = 1",
    "[tool]\nuv = 1\nsetuptools = { packages = ['a'], package-dir = 1 }\npytest = { pythonpath = [1] }",
]


@pytest.mark.parametrize("text", BROKEN_MANIFESTS, ids=range(len(BROKEN_MANIFESTS)))
def test_broken_manifests_leave_other_imports_alone(tmp_path, text):
    manifests = ("package.json", "tsconfig.json", "pnpm-workspace.yaml", "lerna.json", "pyproject.toml")
    others = "".join(
        f'require("{name}").run({{ input }});\n' for name in ("#a", "a", "own", "own/a", "..", ".")
    )
    files = {"src/proc.js": RUN_JS, "src/main.js": MAIN_JS + others}
    files |= {"src/proc.py": RUN_PY, "src/main.py": MAIN_PY + "import gone\n"}
    assert_gives_marked_findings(tmp_path, files | dict.fromkeys(manifests, text))


UNREADABLE = {
    "unclosed-call.js": RUN_JS.replace("options);", "{ ...options, ;"),
    "conflict.js": RUN_JS.replace("export", "<<<<<<< ours\nexport {{{"),
    "binary.js": RUN_JS.encode()[:60] + bytes(range(256)),
    "too-dense.js": RUN_JS + "export const fed = " + "[\n" + "1,\n" * 2_500_000 + "]",
    "too-dense-wrapper.js": RUN_JS.replace('"cat"', "[\n" + "1,\n" * 2_500_000 + "]"),
    "unclosed-call.py": RUN_PY.replace("**options)\n", "**options, (\n"),
    "unknown-encoding.py": "# coding: none\n" + RUN_PY,
    "too-dense.py": RUN_PY + "fed = " + "[\n" + "1,\n" * 2_500_000 + "]",
    "too-dense-wrapper.py": RUN_PY.replace('["cat"]', "[\n" + "1,\n" * 2_500_000 + "]"),
}


@pytest.mark.parametrize("is_first", [True, False])
@pytest.mark.parametrize("name", UNREADABLE)
def test_an_unreadable_module_is_not_the_fault_of_its_importer(tmp_path, name, is_first):
    if name.endswith(".js"):
        main = 'import { run, fed } from "./proc.js";\nimport cp from "child_process";\n'
        main += 'run({});\ncp.execSync("cat", fed);\ncp.execSync("cat", { input });\n'
    else:
        main = 'from proc import run, fed\nimport subprocess as sp\nrun()\nsp.run("cat", **fed)\n'
        main += 'sp.run("cat", input=b"x")\n'
    paths = write_project(tmp_path, {f"main{name[-3:]}": main, f"proc{name[-3:]}": UNREADABLE[name]})
    findings = findings_in(paths if is_first else paths[::-1])
    assert places(findings[paths[0]]) == [(5, "SPW101" if name.endswith(".js") else "SPW102")]
    assert findings == findings_in(paths, is_shared=False)


def test_a_syntax_error_elsewhere_in_a_module_hides_no_wrapper(tmp_path):
    files = {"proc.js": RUN_JS + "function broken() { let = = 1; }\n", "main.js": MAIN_JS}
    files |= {"proc.py": RUN_PY + "def broken():\n    x = = 1\n", "main.py": MAIN_PY}
    assert_gives_marked_findings(tmp_path, files)


SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: text.encode("latin-1"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_how_the_files_are_saved_changes_nothing(tmp_path, form):
    files = {
        "wrapper.js": "// é\n" + RUN_JS,
        "proc.js": '// é\nexport * from "./wrapper.js";\n',
        "main.js": "// é\n" + MAIN_JS,
        "wrapper.py": RUN_PY,
        "proc.py": "from wrapper import *\n",
        "main.py": "#\n" + MAIN_PY,
    }
    paths = write_project(tmp_path, {name: SAVED_AS[form](text) for name, text in files.items()})
    found = [place for each in findings_in(paths).values() for place in places(each)]
    assert found == [(3, "SPW101"), (3, "SPW102")]


def test_names_need_not_be_ascii(tmp_path):
    files = {
        "outil_é.py": RUN_PY.replace("def run", "def exécute"),
        "main.py": 'from outil_é import exécute\nexécute(input=b"x")  # expect: SPW102\n',
        "outil é.js": RUN_JS.replace("run", "exécute"),
        "main.js": MAIN_JS.replace("run", "exécute").replace("proc", "outil é"),
    }
    assert_gives_marked_findings(tmp_path, files)


def test_checked_code_is_never_run(tmp_path):
    trap = f"open({str(tmp_path / 'ran')!r}, 'w')\n"
    assert_gives_marked_findings(tmp_path, {"proc.py": trap + RUN_PY, "main.py": MAIN_PY})
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize("count", [40, 400])
def test_unrelated_wrappers_change_nothing(count):
    wrappers = "".join(
        f"def other{n}(**options):\n    subprocess.run(['ls'], **options)\nother{n}(cwd='.')\n"
        for n in range(count)
    )
    source = f"import subprocess\n{wrappers}{RUN_PY}run(input=b'x')\n"
    assert places(lint("a.py", source)) == [(3 * count + 4, "SPW102")]


@pytest.mark.parametrize("count", [32, 63, 64, 65, 200])
def test_many_edits_never_make_input_absent(count):
    edits = "".join(f"if flag{n}:\n    options.pop('input', None)\n" for n in range(count))
    source = f"import subprocess\noptions = {{}}\noptions['input'] = b'x'\n{edits}subprocess.run('cat', **options)\n"
    assert len(lint("a.py", source, {"SPW001", "SPW102", "SPW104"})) == 1


@pytest.mark.parametrize("length", [5, 30, 50])
def test_a_long_chain_of_wrappers_is_never_passed_in_silence(tmp_path, length):
    link = "import step{}\ndef run(**options):\n    step{}.run(**options)\n"
    files = {f"step{n + 1}.py": link.format(n, n) for n in range(length)}
    files |= {"step0.py": RUN_PY, "main.py": f"import step{length}\nstep{length}.run(input=b'x')\n"}
    paths = write_project(tmp_path, files)
    codes = [each.code for found in findings_in(paths).values() for each in found]
    assert codes == ["SPW102" if length <= 30 else "SPW001"]


def test_a_long_chain_of_re_exports_is_followed(tmp_path):
    files = {f"step{n + 1}.js": f'export * from "./step{n}.js";\n' for n in range(100)}
    files |= {"step0.js": RUN_JS, "main.js": MAIN_JS.replace("proc", "step100")}
    paths = write_project(tmp_path, files)
    assert places(findings_in(paths[-1:])[paths[-1]]) == [(2, "SPW101")]


def test_a_scanner_with_many_branches_is_not_too_deep():
    branch = "        c = text[i]\n        if c == '{}':\n            i = i + 1\n            out = out + c\n"
    body = "".join(branch.format(number) for number in range(40))
    source = f"import os\ndef scan(text):\n    i, out = 0, ''\n    while i < 9:\n{body}    return out\n"
    assert lint("a.py", source + "os.system(scan('make'))\n", {"SPW001", "SPW401"}) == []


def test_no_folder_above_the_project_is_listed(tmp_path):
    project, disk = tmp_path / "project", Disk()
    for folder in (".git", "test"):
        (project / folder).mkdir(parents=True)
    (project / "index.js").touch()
    (project / "tsconfig.json").write_text('{"extends": "@not/installed/tsconfig.json"}')
    found = [
        Resolver(disk).resolve(str(project / "test"), each)
        for each in ("..", "../../a.js", "../../project2", "b")
    ]
    assert found == [str(project / "index.js"), None, None, None]
    assert all(path.startswith(str(project)) for method, path in disk.layout if method == "entries")
