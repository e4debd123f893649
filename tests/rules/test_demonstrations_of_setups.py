"""Faults in how a child is set up: its input's type, its streams, its environment and its start.

Each test runs a program that the linter reports and its advised form, which the linter accepts.
"""

import os
import sys

import pytest
from support import lint, spawnlint, write_files

from spawnlint.rules import DEFAULT_CODES

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the children are POSIX programs")

PRELUDES = {
    "py": "import os, subprocess, sys\nfrom subprocess import PIPE, Popen\n",
    "mjs": 'import { execFileSync, execSync, spawnSync } from "node:child_process";\n',
}


@pytest.fixture
def both(tmp_path, run_script):
    """Run a program with `wrong` and then `right` in place of its HOLE. Only the first has the finding."""

    def both(code, language, template, wrong, right, **options):
        results = []
        for text, wanted in [(wrong, [code]), (right, [])]:
            script = tmp_path / f"program.{language}"
            script.write_text(PRELUDES[language] + template.replace("HOLE", text) + "\n")
            assert [finding.code for finding in lint(script.name, script.read_text(), {code})] == wanted
            results.append(run_script(script, **options))
        assert results[1].returncode == 0, results[1].stderr
        return results

    return both


@pytest.mark.parametrize(
    ("wrong", "right", "error"),
    [
        ('input="abc"', 'input="abc", text=True', "TypeError"),
        ('input=b"abc", text=True', 'input=b"abc"', "TypeError"),
        ('input=b"abc", stdin=PIPE', 'input=b"abc"', "ValueError"),
    ],
)
def test_invalid_input_raises(both, wrong, right, error):
    failed, worked = both("SPW106", "py", 'subprocess.run(["cat"], HOLE)', wrong, right)
    assert (error in failed.stderr, worked.stdout) == (True, "abc")


def test_invalid_input_stands_in_place_of_the_pipe_finding():
    findings = lint("a.py", PRELUDES["py"] + 'subprocess.run(["cat"], input="abc")', DEFAULT_CODES)
    assert [finding.code for finding in findings] == ["SPW106"]


@pytest.mark.skipif(sys.platform != "linux", reason="macOS can open a socket by this path")
@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        ("cat /dev/stdin", "cat -"),
        ("cat /dev/stdin", "cat | cat /dev/stdin"),
        ("dd status=none of=/dev/stdout", "dd status=none of=/dev/stdout | cat"),
    ],
)
def test_a_socket_cannot_be_opened_by_path(both, wrong, right):
    program = (
        'process.stdout.write(execSync("HOLE", { input: "abc", env: { ...process.env, LC_ALL: "C" } }));'
    )
    failed, worked = both("SPW107", "mjs", program, wrong, right)
    assert ("No such device or address" in failed.stderr, worked.stdout) == (True, "abc")


def test_an_ignored_status_lets_the_program_go_on(both):
    program = 'HOLE\nprint("deployed")'
    wrong, right = 'subprocess.call(["false"])', 'if subprocess.call(["false"]): sys.exit()'
    assert [result.stdout for result in both("SPW303", "py", program, wrong, right)] == ["deployed\n", ""]


def test_only_error_says_why_a_program_did_not_start(both):
    program = 'const result = spawnSync("no-such-tool");\nif (result.status !== 0) console.log(`${HOLE}`);'
    vague, clear = both("SPW303", "mjs", program, "result.stderr", "result.error ?? result.stderr")
    assert (vague.stdout in ("null\n", "undefined\n"), "ENOENT" in clear.stdout) == (True, True)


def test_long_output_kills_the_child(both):
    program = 'console.log(execSync("head -c 2000000 /dev/zero", { HOLE }).length);'
    failed, worked = both("SPW305", "mjs", program, "", "maxBuffer: Infinity")
    assert ("ENOBUFS" in failed.stderr, worked.stdout) == (True, "2000000\n")


def test_the_locale_cannot_decode_utf_8(both):
    program = r'print(ascii(subprocess.check_output(["printf", r"\303\257"], HOLE)))'
    env = {"LC_ALL": "POSIX", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    failed, worked = both("SPW306", "py", program, "text=True", 'encoding="utf-8"', env=env)
    assert ("UnicodeDecodeError" in failed.stderr, worked.stdout) == (True, "'\\xef'\n")


def test_a_batch_file_needs_the_shell_of_windows(both):
    """The fault needs Windows, so it rests on Node's source, which refuses the names of `IsWindowsBatchFile`.

    What can run anywhere is the cure: with `shell` set, the program that Node starts on Windows is cmd.exe.
    """
    program = """
    import childProcess from "node:child_process";
    Object.defineProperty(process, "platform", { value: "win32" });
    childProcess.ChildProcess.prototype.spawn = ({ file }) => console.log(file);
    childProcess.spawn("npm.cmd", { HOLE });
    """
    results = both("SPW501", "mjs", program, "", "shell: true")
    assert [result.stdout for result in results] == ["npm.cmd\n", "cmd.exe\n"]


@pytest.mark.parametrize(
    ("name", "program"),
    [
        ("a.py", 'import subprocess\nsubprocess.run(["own-tool"], env={"MODE": "batch"})\n'),
        ("a.py", 'import subprocess\nenv = dict(MODE="batch")\nsubprocess.run(["own-tool"], env=env)\n'),
        (
            "a.mjs",
            PRELUDES["mjs"]
            + 'const env = { MODE: "batch" };\nexecFileSync("own-tool", { env, stdio: "inherit" });\n',
        ),
    ],
)
def test_a_replaced_environment_loses_the_program_until_it_is_fixed(name, program, tmp_path, run_script):
    write_files(tmp_path, {name: program, "bin/own-tool": '#!/bin/sh\necho "$MODE"\n'})
    (tmp_path / "bin/own-tool").chmod(0o755)
    env = {"PATH": f"{tmp_path / 'bin'}:{os.environ['PATH']}"}
    assert "own-tool" in run_script(tmp_path / name, env=env).stderr

    assert "SPW502" in spawnlint("--fix", name, cwd=tmp_path).stdout
    assert spawnlint("--fix", "--unsafe-fixes", name, cwd=tmp_path).returncode == 0

    assert run_script(tmp_path / name, env=env).stdout == "batch\n"


def test_preexec_fn_meets_a_lock_that_no_thread_will_release(both):
    program = """
import threading
lock, is_held, is_forked = threading.Lock(), threading.Event(), threading.Event()
os.register_at_fork(after_in_parent=is_forked.set)
def hold():
    with lock:
        is_held.set()
        is_forked.wait()
def detach():
    if not lock.acquire(timeout=0.3):  # With no timeout, this would never return.
        os.write(1, b"stuck")
    os.setsid()
threading.Thread(target=hold).start()
is_held.wait()
subprocess.run(["true"], HOLE)
is_forked.set()
"""
    results = both("SPW503", "py", program, "preexec_fn=detach", "start_new_session=True")
    assert [result.stdout for result in results] == ["stuck", ""]


def test_threads_count_only_in_the_file_and_what_it_imports(tmp_path):
    spawn = "import os, subprocess\nsubprocess.run(['make'], preexec_fn=lambda: os.nice(1))\n"
    files = {"pool.py": "import threading\n", "importing.py": "import pool\n" + spawn, "apart.py": spawn}
    write_files(tmp_path, {"pyproject.toml": "", **files})
    output = spawnlint("--output-format", "concise", cwd=tmp_path).stdout
    assert [line.partition(":")[0] for line in output.splitlines() if "SPW503" in line] == ["importing.py"]
