"""Faults that show in a finished program: lost input, status or output, a crash.

Each test runs a program that the linter reports and its advised form, which the linter accepts.
"""

import shutil
import signal
import sys
from importlib.resources import files

import pytest
from support import DEFAULT_CODES, lint, spawnlint

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the children are POSIX programs")

PRELUDES = {
    "py": "import asyncio, os, signal, subprocess, sys\nfrom subprocess import PIPE, Popen\n",
    "mjs": """\
import { exec, execFile, execFileSync, execSync, spawn, spawnSync } from "node:child_process";
import { promisify } from "node:util";
""",
}
IMPORT_JAVASCRIPT_HELPER = 'import { withInputFile } from "./with-input-file.mjs";\n'
CODES = DEFAULT_CODES - {"SPW107"}  # which also names the fault of the child that opens /dev/stdin
IMPORT_PYTHON_HELPER = "from spawnlint.runtime import with_input_file\n"


@pytest.fixture
def run(tmp_path, run_script):
    """Run a program, once the linter has reported exactly `reported` in it."""
    shutil.copy(files("spawnlint.runtime") / "js" / "with-input-file.mjs", tmp_path)

    def run(language, code, *args, reported):
        script = tmp_path / f"program.{language}"
        script.write_text(PRELUDES[language] + code + "\n")
        result = run_script(script, *args)
        assert not result.timed_out
        codes = [finding.code for finding in lint(script.name, script.read_text(), CODES)]
        assert codes == ([reported] if reported else [])
        return result

    return run


@pytest.fixture
def fix(tmp_path):
    """The code of the last program that was run, after `--fix`."""

    def fix(language, *flags):
        spawnlint("--isolated", "--fix", *flags, f"program.{language}", cwd=tmp_path)
        return (tmp_path / f"program.{language}").read_text().removeprefix(PRELUDES[language])

    return fix


def in_asyncio(*lines):
    return "\n    ".join(["async def main():", *lines]) + "\nasyncio.run(main())"


@pytest.mark.parametrize(
    ("arguments", "symptom"),
    [
        pytest.param('"true", [], { input: "x".repeat(1 << 23) }', "EPIPE", id="child reads nothing"),
        pytest.param(
            '"cat", ["/dev/stdin"], { input: "data", env: { ...process.env, LC_ALL: "C" } }',
            "No such device or address",
            id="child opens /dev/stdin",
            marks=pytest.mark.skipif(sys.platform != "linux", reason="only Linux refuses to open a socket"),
        ),
    ],
)
def test_socket_input_fails_a_call_that_works_with_a_file(run, arguments, symptom):
    wrong = run("mjs", f"execFileSync({arguments});", reported="SPW101")
    assert wrong.returncode == 1
    assert symptom in wrong.stderr

    right = run("mjs", f"{IMPORT_JAVASCRIPT_HELPER}withInputFile(execFileSync)({arguments});", reported=None)
    assert (right.returncode, right.stderr) == (0, "")


def test_pipe_input_kills_a_parent_with_the_default_sigpipe(run):
    program = 'signal.signal(signal.SIGPIPE, signal.SIG_DFL)\n{}(["true"], input=bytes(1 << 23))'
    assert run("py", program.format("subprocess.run"), reported="SPW102").returncode == -signal.SIGPIPE

    advised = IMPORT_PYTHON_HELPER + program.format("with_input_file(subprocess.run)")
    assert run("py", advised, reported=None).returncode == 0


def test_pipe_input_hides_that_the_child_read_nothing(run):
    call = '(["true"], input=bytes(1 << 23), check=True)'
    wrong = run("py", f"subprocess.run{call}", reported="SPW102")
    assert (wrong.returncode, wrong.stderr) == (0, "")

    advised = f"{IMPORT_PYTHON_HELPER}print(with_input_file(subprocess.run){call}.stdin_unread_bytes)"
    assert run("py", advised, reported=None).stdout == f"{1 << 23}\n"


PRINT = "(error, text) => process.stdout.write(text)"
DROPPED_INPUT = {
    "asynchronous execFile": (
        "mjs",
        f'execFile("cat", [], {{ input: "data" }}, {PRINT}).stdin.end();',
        f'execFile("cat", [], {PRINT}).stdin.end("data");',
    ),
    "promisified exec": (
        "mjs",
        'const job = promisify(exec)("cat", { input: "data" });\n'
        "job.child.stdin.end();\nprocess.stdout.write((await job).stdout);",
        'const job = promisify(exec)("cat");\n'
        'job.child.stdin.end("data");\nprocess.stdout.write((await job).stdout);',
    ),
    **{
        f"stdio {stdin}": (
            "mjs",
            f'spawnSync("cat", [], {{ input: "data", stdio: [{stdin}, 1, 2] }});',
            IMPORT_JAVASCRIPT_HELPER
            + 'withInputFile(spawnSync)("cat", [], { input: "data", stdio: ["pipe", 1, 2] });',
        )
        for stdin in ('"ignore"', '"inherit"', "0")
    },
    "communicate": (
        "py",
        'Popen(["cat"]).communicate(b"data")',
        'Popen(["cat"], stdin=PIPE).communicate(b"data")',
    ),
}


@pytest.mark.parametrize(("language", "wrong", "right"), DROPPED_INPUT.values(), ids=DROPPED_INPUT)
def test_dropped_input_never_reaches_the_child(run, language, wrong, right):
    dropped = run(language, wrong, reported="SPW103")
    assert (dropped.returncode, dropped.stdout, dropped.stderr) == (0, "", "")
    assert run(language, right, reported=None).stdout == "data"


def test_dropped_input_never_reaches_an_asyncio_child(run):
    program = in_asyncio(
        'child = await asyncio.create_subprocess_exec("cat"{})', 'await child.communicate(b"data")'
    )
    assert run("py", program.format(""), reported="SPW103").stdout == ""
    assert run("py", program.format(", stdin=PIPE"), reported=None).stdout == "data"


def test_an_unhandled_spawn_error_crashes_the_parent_despite_a_try(run):
    program = 'try {{ spawn("./missing", {{ stdio: "ignore" }}){}; }} catch {{}}'
    wrong = run("mjs", program.format(""), reported="SPW207")
    assert wrong.returncode == 1
    assert "Unhandled 'error' event" in wrong.stderr

    right = run("mjs", program.format('.on("error", (error) => console.log(error.code))'), reported=None)
    assert (right.returncode, right.stdout) == (0, "ENOENT\n")


@pytest.mark.parametrize(
    ("options", "code"), [('cwd: "missing"', "ENOENT"), ("signal: AbortSignal.abort()", "ABORT_ERR")]
)
def test_options_can_crash_the_parent_of_a_program_that_is_there(run, options, code):
    program = f'spawn(process.execPath, ["-e", ""], {{ stdio: "ignore", {options} }})'
    assert "Unhandled 'error' event" in run("mjs", program, reported="SPW207").stderr

    right = run("mjs", program + '.on("error", (error) => console.log(error.code))', reported=None)
    assert (right.returncode, right.stdout) == (0, f"{code}\n")


def test_the_fix_for_an_unhandled_spawn_error_rejects_the_promise(run, fix):
    program = """
const ended = new Promise((resolve) => {
  const child = spawn(process.argv[2], { stdio: "ignore" });
  child.on("close", resolve);
});
console.log(await ended.catch((error) => error.code));
"""
    assert run("mjs", program, "./missing", reported="SPW207").returncode == 1
    fixed = fix("mjs", "--unsafe-fixes")
    assert [run("mjs", fixed, each, reported=None).stdout for each in ("./missing", "true")] == [
        "ENOENT\n",
        "0\n",
    ]


def test_a_write_to_a_child_that_has_exited_crashes_the_parent(run):
    program = """
const child = spawn("true", { stdio: ["pipe", "ignore", "ignore"] }).on("error", console.error);
child.stdin.end("x".repeat(1 << 23), () => {});
"""
    wrong = run("mjs", program, reported="SPW105")
    assert wrong.returncode == 1
    assert "EPIPE" in wrong.stderr

    right = run(
        "mjs", program + 'child.stdin.on("error", (error) => console.log(error.code));', reported=None
    )
    assert (right.returncode, right.stdout) == (0, "EPIPE\n")


# The child writes the rest of the character only once the parent has had its first byte.
SPLIT_CHARACTER = r"""
const script = String.raw`printf 'a\342'; read go; printf '\230\203'`;
const child = spawn("sh", ["-c", script], { stdio: ["pipe", "pipe", "inherit"] });
let text = "";
child.stdout.on("data", (chunk) => (text += chunk));
child.stdout.once("data", (chunk) => chunk.toString() && child.stdin.end());
child.on("close", () => console.log(escape(text)));
"""


def test_a_character_that_spans_two_chunks_is_garbled_until_the_fix(run, fix):
    assert run("mjs", SPLIT_CHARACTER, reported="SPW304").stdout == "a%uFFFD%uFFFD%uFFFD\n"
    assert run("mjs", fix("mjs"), reported=None).stdout == "a%u2603\n"


KILLS_ITSELF = '"sh", ["-c", "kill -KILL $$"]'
LOST_FAILURES = {
    "signal": ("mjs", f"process.exit(spawnSync({KILLS_ITSELF}).status@);", " ?? 1"),
    "missing program": ("mjs", 'process.exit(spawnSync("./missing").status@);', " ?? 1"),
    "exitCode": ("mjs", f"process.exitCode = spawnSync({KILLS_ITSELF}).status@;", " ?? 1"),
    "listener": (
        "mjs",
        f'spawn({KILLS_ITSELF}, {{ stdio: "inherit" }})\n'
        '  .on("error", console.error)\n  .on("close", (code) => process.exit(code@));',
        " ?? 1",
    ),
    "exec": ("mjs", 'exec("kill -KILL $$", (error) => process.exit(error.code@));', " ?? 1"),
    "os.system": ("py", 'sys.exit(@(os.system("false")))', "os.waitstatus_to_exitcode"),
}


@pytest.mark.parametrize(("language", "program", "remedy"), LOST_FAILURES.values(), ids=LOST_FAILURES)
def test_a_lost_failure_exits_with_zero(run, language, program, remedy):
    assert run(language, program.replace("@", ""), reported="SPW301").returncode == 0

    right = run(language, program.replace("@", remedy), reported=None)
    assert (right.returncode, right.stderr) == (1, "")


@pytest.mark.parametrize(
    ("language", "program"),
    [
        ("mjs", 'process.exit(spawnSync("sh", ["-c", process.argv[2]]).status);'),
        ("py", "sys.exit(os.system(sys.argv[1]))"),
        ("py", "status = os.system(sys.argv[1])\nraise SystemExit(status)"),
    ],
)
def test_the_fix_for_a_lost_failure_keeps_each_status(run, fix, language, program):
    assert run(language, program, "true", reported="SPW301").returncode == 0
    fixed = fix(language)
    scripts = ("true", "exit 3", "kill -KILL $$")
    success, failure, killed = (run(language, fixed, each, reported=None).returncode for each in scripts)
    assert (success, failure, killed != 0) == (0, 3, True)


def test_output_is_incomplete_at_exit(run, fix):
    # The writer waits until the shell has been reaped, which is when Node emits `exit`.
    program = """
const child = spawn("sh", ["-c", "(while kill -0 $$; do sleep 0.01; done; echo late) &"], {
  stdio: ["ignore", "pipe", "ignore"],
});
let text = "";
child.on("error", console.error);
child.stdout.setEncoding("utf8").on("data", (chunk) => (text += chunk));
child.on("exit", () => console.log(`got ${text}`));
"""
    assert run("mjs", program, reported="SPW302").stdout == "got \n"
    assert run("mjs", fix("mjs", "--unsafe-fixes"), reported=None).stdout == "got late\n\n"


def test_a_listener_after_an_await_misses_the_spawn_error(run):
    start = 'const child = spawn("no-such-program", { stdio: "ignore" });\n'
    pause = "await new Promise((resolve) => setTimeout(resolve, 10));\n"
    listen = 'child.on("error", (error) => console.log(error.code));\n'
    assert run("mjs", start + pause + listen, reported="SPW207").returncode == 1
    assert run("mjs", start + listen + pause, reported=None).stdout == "ENOENT\n"


def test_no_safe_fix_makes_a_failure_of_a_child_that_is_stopped_on_purpose(run, fix):
    program = """
const child = spawn("sleep", ["5"], { stdio: "ignore" }).on("error", console.error);
child.on("exit", (code) => process.exit(code));
child.kill();
"""
    assert run("mjs", program, reported="SPW301").returncode == 0
    assert run("mjs", fix("mjs"), reported="SPW301").returncode == 0
    assert run("mjs", fix("mjs", "--unsafe-fixes"), reported=None).returncode == 1
