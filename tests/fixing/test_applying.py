"""Writing fixes: patches, standard input, links, and all that can go wrong."""

import json
import os
import signal
import stat

import pytest
from fixing.projects import cases

from spawnlint.fix.writing import write_atomically

CALL = 'execSync("sink", { input: "x" });\n'
CJS = 'const { execSync } = require("child_process");\n' + CALL
PYTHON = 'import subprocess\nsubprocess.run(["sink"], input=b"x")\n'
CONFIGURED = 'javascript-helper = "with-input-file.cjs"'


def assert_left_alone(sandbox, findings, cause):
    before = sandbox.files()
    outcome = sandbox.fix(findings, unsafe=True)
    assert (outcome.fixed, outcome.remaining) == (0, findings)
    assert len(outcome.failures) == 1 and cause in outcome.failures[0]
    assert sandbox.files() == before


@pytest.mark.parametrize("tool", ["git init -q && git apply", "patch --binary -sp1 <"])
def test_the_patch_gives_what_the_fix_gives(sandbox, tool):
    files = {
        "far apart.cjs": CJS + "// filler\n" * 20 + CALL + "// filler\n" * 6 + CALL.strip(),
        "spawnlint.toml": 'python-helper = "deep/feed.py"',
        "crlf.cjs": CJS.replace("\n", "\r\n"),
        'é "odd".cjs': "\ufeff" + CALL,
        "deep/latin.py": ("# coding: latin-1\n# é\f\n" + PYTHON).encode("latin-1"),
    }
    sandbox.write(files)
    before = sandbox.files()
    (sandbox.root.parent / "patch").write_bytes(sandbox.fix(write=False, unsafe=True).diff)
    assert sandbox.files() == before
    sandbox.fix_all()
    fixed = sandbox.files()
    for helper in sandbox.helpers():
        os.unlink(helper)
    sandbox.write(files)
    sandbox.run(f"{tool} ../patch && rm -r .git")
    assert sandbox.files() == fixed


def test_standard_input_gets_a_copy_and_writes_nothing(sandbox):
    sandbox.write({"spawnlint.toml": CONFIGURED})
    fixed = sandbox.spawnlint("--fix --stdin-filename a.cjs -", input=CJS)
    assert (fixed.returncode, list(sandbox.files())) == (0, ["spawnlint.toml"])
    sandbox.write({"a.cjs": fixed.stdout})
    assert sandbox.run("node a.cjs")[1] == ["file"]


def test_what_remains_is_at_its_new_place(sandbox):
    sandbox.write(
        {"a.cjs": CJS.strip() + ' execSync("sink", { input: password });\n', "spawnlint.toml": CONFIGURED}
    )
    remaining = sandbox.fix().remaining
    assert remaining == sandbox.findings() and remaining[0].location.line == 3


def test_a_baselined_finding_is_neither_fixed_nor_reported(sandbox):
    sandbox.write({"a.cjs": CJS})
    sandbox.spawnlint("--write-baseline ../known.json")
    sandbox.write({"a.cjs": CJS + 'execSync("new", { input });\nexecSync("wc", { input });\n'})
    result = sandbox.spawnlint("--fix --baseline ../known.json --output-format json")
    assert [item["line"] for item in json.loads(result.stdout)] == [4]
    assert f"\n{CALL}withInputFile(execSync)" in sandbox.read("a.cjs")


def test_the_fixes_of_other_rules_go_in_with_the_wrapper(sandbox):
    call = 'require("child_process").spawnSync("kill -9 $$", { input: "x", shell: true })'
    sandbox.write({"a.cjs": f"process.exit({call}.status);\n"})
    assert sandbox.shell("node a.cjs").returncode == 0
    assert sandbox.spawnlint("--fix").returncode == 0
    after = sandbox.shell("node a.cjs")
    assert (after.returncode, after.stderr) == (1, "")


def test_a_read_only_file_is_left_alone(sandbox):
    sandbox.write({"a.cjs": CJS})
    os.chmod("a.cjs", 0o444)
    assert_left_alone(sandbox, sandbox.findings(), "read-only")


def test_a_file_that_has_changed_is_left_alone(sandbox):
    sandbox.write({"a.cjs": CJS})
    findings = sandbox.findings()
    sandbox.write({"a.cjs": CJS.replace("x", "y")})
    assert_left_alone(sandbox, findings, "changed")


@pytest.mark.parametrize(
    ("files", "flags"),
    **cases(
        named=({"a.cjs": "// @generated\n" + CJS}, "a.cjs"),
        included=({"a.cjs": CJS, ".gitattributes": "a.cjs linguist-generated\n"}, "--include-generated"),
    ),
)
def test_a_generated_file_is_never_edited(sandbox, files, flags):
    sandbox.write(files)
    before = sandbox.files()
    result = sandbox.spawnlint(f"--fix --unsafe-fixes {flags}")
    assert (result.returncode, sandbox.files()) == (1, before)
    assert "generated files are not rewritten" in result.stdout


def test_two_runs_at_once_leave_a_working_program(sandbox):
    names = [f"f{number}.cjs" for number in range(30)]
    sandbox.write({"spawnlint.toml": CONFIGURED, **dict.fromkeys(names, CJS)})
    sandbox.shell("python -m spawnlint --fix & python -m spawnlint --fix; wait")
    assert (
        sandbox.run(f"""node -e 'for (const name of {json.dumps(names)}) require("./" + name)'""")[1]
        == ["file"] * 30
    )
    assert sorted(sandbox.files()) == sorted([*names, "spawnlint.toml", "with-input-file.cjs"])


def test_the_run_that_loses_a_race_keeps_the_helper(sandbox, monkeypatch):
    def write_then_lose(path, data):
        write_atomically(path, data)
        sandbox.write({"a.cjs": "// the other run's text"})

    sandbox.write({"a.cjs": CJS, "spawnlint.toml": CONFIGURED})
    monkeypatch.setattr("spawnlint.fix.apply.write_atomically", write_then_lose)
    assert "changed" in sandbox.fix().failures[0]
    assert (sandbox.helpers(), sandbox.read("a.cjs")) == (["with-input-file.cjs"], "// the other run's text")


@pytest.mark.parametrize(
    ("files", "closing"),
    **cases(
        javascript=({"a.cjs": CJS}, "))"),
        python=({"a.py": PYTHON}, "))"),
        python_that_tree_sitter_forgives=({"a.py": PYTHON}, ", a=1, b)"),
    ),
)
def test_an_edit_that_would_not_parse_is_not_written(sandbox, files, closing):
    sandbox.write(files)
    [finding] = sandbox.findings()
    edits = (*finding.fix.edits[:-1], finding.fix.edits[-1]._replace(text=closing))
    assert_left_alone(sandbox, [finding._replace(fix=finding.fix._replace(edits=edits))], "would not parse")


@pytest.mark.parametrize(
    ("config", "is_linked"),
    **cases(helper=(CONFIGURED, False), file=("", False), hard_linked_file=("", True)),
)
def test_running_out_of_room_leaves_every_file_whole(sandbox, config, is_linked):
    sandbox.write({"a.cjs": CJS, "spawnlint.toml": config})
    if is_linked:
        os.link("a.cjs", "b.cjs")
    before = sandbox.files()
    result = sandbox.shell("ulimit -f 1 && python -m spawnlint --fix")
    assert result.returncode == 2 and "a.cjs was not fixed" in result.stderr
    assert sandbox.files() == before


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
@pytest.mark.parametrize("renames", [0, 1])
def test_an_interrupted_run_leaves_a_working_program(sandbox, ending, renames):
    interrupter = f"""
import itertools, os, runpy, sys
count = itertools.count()
def interrupt(event, _):
    if event == "os.rename" and next(count) == {renames}:
        os.kill(os.getpid(), {ending.value})
sys.addaudithook(interrupt)
runpy.run_module("spawnlint", run_name="__main__")
"""
    sandbox.write({"a.cjs": CJS, "spawnlint.toml": CONFIGURED, "../interrupter.py": interrupter})
    assert sandbox.shell("python ../interrupter.py --fix --no-cache").returncode not in (0, 1)
    assert sandbox.run("node a.cjs")[1] == ["stream" if ending == signal.SIGKILL else "file"]


def test_the_mode_and_links_stay(sandbox):
    sandbox.write({"real/a.cjs": CJS, "b.cjs": CJS})
    os.chmod("real/a.cjs", 0o750)
    os.symlink("real/a.cjs", "link.cjs")
    os.link("b.cjs", "twin.cjs")
    sandbox.assert_same_after_fix("node link.cjs && node real/a.cjs && node twin.cjs")
    assert os.path.islink("link.cjs") and os.path.samefile("b.cjs", "twin.cjs")
    assert stat.S_IMODE(os.stat("real/a.cjs").st_mode) == 0o750


@pytest.mark.parametrize(
    ("setup", "path"),
    **cases(
        file=("ln -s ../outside/a.cjs a.cjs", "a.cjs"),
        folder=("ln -s ../outside in", "in/a.cjs"),
        other_repository=("mkdir ../outside/.git && ln -s ../outside in", "in/a.cjs"),
        dangling_helper=(
            "cp ../outside/a.cjs . && ln -s ../outside/new with-input-file.cjs"
            f" && echo '{CONFIGURED}' > spawnlint.toml",
            ".",
        ),
        configured_folder=(
            "cp ../outside/a.cjs . && ln -s ../outside in"
            " && echo \"javascript-helper = 'in/h.cjs'\" > spawnlint.toml",
            ".",
        ),
    ),
)
def test_nothing_is_written_outside_through_a_link(sandbox, setup, path):
    sandbox.write({"../outside/a.cjs": CJS})
    sandbox.run(setup)
    assert sandbox.spawnlint(f"--fix {path}").returncode in (0, 1)
    assert [name for name in os.listdir("../outside") if name != ".git"] == ["a.cjs"]
    assert sandbox.read("../outside/a.cjs") == CJS
    sandbox.run(f"node {'a.cjs' if path == '.' else path}")


def test_write_helper_refreshes_only_its_own_file(sandbox):
    sandbox.write({"mine.py": "MINE = 1\n"})
    assert sandbox.spawnlint("--write-helper a/feed.py").returncode == 0
    fresh = sandbox.files()
    sandbox.write({"a/feed.py": sandbox.read("a/feed.py")[:200]})
    statuses = [
        sandbox.spawnlint(f"--write-helper {name}").returncode for name in ("a/feed.py", "mine.py", "a.txt")
    ]
    assert (statuses, sandbox.files()) == ([0, 2, 2], fresh)
