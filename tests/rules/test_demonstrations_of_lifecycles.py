"""Faults that show in the process table: a program that hangs, an orphan, a zombie.

Each test runs a program that the linter reports and its advised form, which the linter accepts. A slow
machine cannot fail one: whatever must happen is waited for, and only what never happens is given a while.
"""

import contextlib
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest
from support import DEFAULT_CODES, lint, spawnlint, write_files

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the children are POSIX programs")

PATIENCE = 60
A_WHILE = 0.4

PRELUDES = {
    "py": """\
import asyncio, contextlib, os, subprocess, time
from subprocess import PIPE, Popen, TimeoutExpired

def wait_for_start():
    while not os.path.exists("started"):
        time.sleep(0.01)

""",
    "mjs": """\
import { exec, execFile, execFileSync, execSync, spawn, spawnSync } from "node:child_process";
import { existsSync, writeFileSync } from "node:fs";
import { promisify } from "node:util";

async function waitForStart() {
  while (!existsSync("started")) await new Promise((resolve) => setTimeout(resolve, 10));
}

""",
}
ANNOUNCE = "echo $$ > starting && mv starting started\n"
CHILDREN = {
    "flood.sh": ANNOUNCE + "exec head -c 8000000 /dev/zero\n",
    "echo.sh": ANNOUNCE + "exec cat\n",
    "flood-stderr.sh": ANNOUNCE + "head -c 8000000 /dev/zero >&2\n",
    "linger.sh": ANNOUNCE + "exec sleep 300\n",
    "ignore-term.sh": "trap '' TERM\n" + ANNOUNCE + "exec sleep 300\n",
}


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)


class Program:
    """A running program, in a folder and a process group of its own."""

    def __init__(self, folder, name, source):
        self.folder = folder
        write_files(folder, {**CHILDREN, name: source})
        command = [sys.executable if name.endswith(".py") else "node", name]
        with open(folder / "log", "w") as log:
            self.process = subprocess.Popen(
                command, cwd=folder, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True
            )

    def has(self, marker):
        return (self.folder / marker).exists()

    def reach(self, marker):
        wait_until(lambda: self.process.poll() is not None or self.has(marker))
        assert self.has(marker), (self.folder / "log").read_text()
        return self

    def finish(self):
        assert self.process.wait(PATIENCE) == 0, (self.folder / "log").read_text()
        return self

    def hangs_after(self, marker):
        self.reach(marker)
        time.sleep(A_WHILE)
        return self.process.poll() is None

    def child_state(self):
        try:
            status = psutil.Process(int((self.folder / "started").read_text())).status()
        except psutil.NoSuchProcess:
            return "gone"
        return "zombie" if status == psutil.STATUS_ZOMBIE else "alive"

    def child_lives_on(self):
        time.sleep(A_WHILE)
        return self.child_state() == "alive"

    def wait_for_child_to_end(self):
        wait_until(lambda: self.child_state() != "alive")

    def end_group(self):
        with contextlib.suppress(ProcessLookupError, PermissionError):  # macOS refuses a group of zombies
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()


@pytest.fixture
def start(tmp_path_factory):
    """Start a program in which the linter reports exactly `reported`."""
    with contextlib.ExitStack() as stack:

        def start(language, code, *, reported, codes=DEFAULT_CODES):
            name, source = f"program.{language}", PRELUDES[language] + code + "\n"
            assert [finding.code for finding in lint(name, source, codes)] == ([reported] if reported else [])
            program = Program(tmp_path_factory.mktemp("program"), name, source)
            stack.callback(program.end_group)
            return program

        yield start


def in_asyncio(code):
    return "\n    ".join(["async def main():", *code.split("\n")]) + "\nasyncio.run(main())"


FLOOD = 'child = Popen(["sh", "flood.sh"], stdout=PIPE)\n'
FLOOD_STDERR = 'child = Popen(["sh", "flood-stderr.sh"], stdout=PIPE, stderr=PIPE)\n'
ECHO = 'child = Popen(["sh", "echo.sh"], stdin=PIPE, stdout=PIPE)\n'
ASYNCIO_FLOOD = 'child = await asyncio.create_subprocess_exec("sh", "flood.sh", stdout=PIPE)\n'
ASYNCIO_FLOOD_STDERR = (
    'child = await asyncio.create_subprocess_exec("sh", "flood-stderr.sh", stdout=PIPE, stderr=PIPE)\n'
)
LISTEN = '.on("error", console.error).on("close", console.log);'
UNDRAINED_PIPES = {
    "wait": ("py", FLOOD + "child.wait()\nchild.stdout.read()", FLOOD + "child.communicate()"),
    "call": (
        "py",
        'subprocess.call(["sh", "flood.sh"], stdout=PIPE)',
        'subprocess.run(["sh", "flood.sh"], stdout=PIPE)',
    ),
    "one of two pipes": (
        "py",
        FLOOD_STDERR + "child.stdout.read()\nchild.stderr.read()\nchild.wait()",
        FLOOD_STDERR + "child.communicate()",
    ),
    "blocks from one of two pipes": (
        "py",
        FLOOD_STDERR + "while child.stdout.read(1024):\n    pass\nchild.communicate()",
        FLOOD_STDERR + "child.communicate()",
    ),
    "lines by turns": (
        "py",
        FLOOD_STDERR
        + "while child.poll() is None:\n    child.stdout.readline()\n    child.stderr.readline()",
        FLOOD_STDERR + "child.communicate()",
    ),
    "poll with a deadline": (
        "py",
        FLOOD + "end = time.time() + 300\nwhile child.poll() is None:\n"
        "    if time.time() > end:\n        child.kill()\n    time.sleep(0.01)",
        FLOOD + "child.communicate()",
    ),
    "stdin written first": (
        "py",
        ECHO + "child.stdin.write(bytes(8_000_000))\nchild.communicate()",
        ECHO + "child.communicate(bytes(8_000_000))",
    ),
    "read only under a switch": (
        "py",
        FLOOD + 'if os.getenv("NO_SUCH_SWITCH"):\n    child.stdout.read()\nchild.wait()',
        FLOOD + "child.stdout.read()\nchild.wait()",
    ),
    "asyncio wait": (
        "py",
        in_asyncio(ASYNCIO_FLOOD + "await child.wait()"),
        in_asyncio(ASYNCIO_FLOOD + "await child.communicate()"),
    ),
    "asyncio one of two pipes": (
        "py",
        in_asyncio(ASYNCIO_FLOOD_STDERR + "await child.stdout.read()\nawait child.stderr.read()"),
        in_asyncio(ASYNCIO_FLOOD_STDERR + "await child.communicate()"),
    ),
    "spawn": (
        "mjs",
        'spawn("sh", ["flood.sh"])' + LISTEN,
        'spawn("sh", ["flood.sh"], { stdio: "ignore" })' + LISTEN,
    ),
    "spawn one of two pipes": (
        "mjs",
        'const child = spawn("sh", ["flood-stderr.sh"]);\nchild.stdout.resume();\nchild' + LISTEN,
        'const child = spawn("sh", ["flood-stderr.sh"]);\nchild.stdout.resume();\n'
        "child.stderr.resume();\nchild" + LISTEN,
    ),
}


@pytest.mark.parametrize(("language", "wrong", "right"), UNDRAINED_PIPES.values(), ids=UNDRAINED_PIPES)
def test_an_undrained_pipe_hangs_parent_and_child(start, language, wrong, right):
    stuck = start(language, wrong, reported="SPW201")
    assert start(language, right, reported=None).finish().child_state() == "gone"
    assert stuck.hangs_after("started")
    assert stuck.child_state() == "alive"


def test_the_fix_for_an_undrained_pipe_lets_the_child_end(start):
    wrong = 'const child = spawn("sh", ["flood.sh"]);\nchild' + LISTEN
    stuck = start("mjs", wrong, reported="SPW201")
    spawnlint("--isolated", "--fix", "--unsafe-fixes", "program.mjs", cwd=stuck.reach("started").folder)
    fixed = (stuck.folder / "program.mjs").read_text().removeprefix(PRELUDES["mjs"])
    assert start("mjs", fixed, reported=None).finish().child_state() == "gone"
    assert stuck.hangs_after("started")


LINGER = 'child = Popen(["sh", "linger.sh"])\nwait_for_start()\n'
ASYNCIO_LINGER = 'child = await asyncio.create_subprocess_exec("sh", "linger.sh")\nwait_for_start()\n'
EXPIRING_WAITS = {
    "wait": LINGER + "try:\n    child.wait(timeout=0.01)\nexcept TimeoutExpired:\n    HANDLER",
    "communicate": LINGER + "try:\n    child.communicate(timeout=0.01)\nexcept TimeoutExpired:\n    HANDLER",
}


@pytest.mark.parametrize("program", EXPIRING_WAITS.values(), ids=EXPIRING_WAITS)
def test_a_timeout_without_a_kill_leaves_an_orphan(start, program):
    wrong = start("py", program.replace("HANDLER", "pass"), reported="SPW202")
    right = start("py", program.replace("HANDLER", "child.kill(); child.wait()"), reported=None)
    assert wrong.finish().child_lives_on()
    assert right.finish().child_state() == "gone"


def test_a_timer_that_gives_up_leaves_the_child_running(start):
    program = """
const child = spawn("sh", ["linger.sh"], { stdio: "ignore" });
await waitForStart();
await new Promise((resolve, reject) => {
  child.on("error", reject).on("close", resolve);
  setTimeout(() => { HANDLER reject(new Error("too slow")); }, 10).unref();
}).catch(() => writeFileSync("gave-up", ""));
"""
    wrong = start("mjs", program.replace("HANDLER", ""), reported="SPW202")
    right = start("mjs", program.replace("HANDLER", "child.kill();"), reported=None)
    assert wrong.reach("gave-up").child_lives_on()
    assert right.finish().child_state() == "gone"


def test_an_asyncio_timeout_without_a_kill_leaves_the_child_running(start):
    # The program stays, since asyncio may kill the child when it collects the handle.
    program = in_asyncio(
        ASYNCIO_LINGER + "try:\n    await asyncio.wait_for(child.wait(), 0.01)\n"
        'except TimeoutError:\n    HANDLER\nopen("moved-on", "w").close()\nawait asyncio.sleep(300)'
    )
    wrong = start("py", program.replace("HANDLER", "pass"), reported="SPW202")
    right = start("py", program.replace("HANDLER", "child.kill(); await child.wait()"), reported=None)
    assert wrong.reach("moved-on").child_lives_on()
    assert right.reach("moved-on").child_state() == "gone"


MOVE_ON = '\nopen("moved-on", "w").close()\ntime.sleep(300)'


@pytest.mark.parametrize(
    ("wrong", "right"),
    [
        pytest.param(LINGER + "child.kill()", LINGER + "child.kill()\nchild.wait()", id="wait"),
        pytest.param(
            "def stop(child):\n    os.kill(child.pid, 9)\n" + LINGER + "stop(child)",
            "def stop(child):\n    os.kill(child.pid, 9)\n" + LINGER + "stop(child)\nchild.wait()",
            id="helper",
        ),
        pytest.param(
            LINGER + "child.terminate()",
            'with Popen(["sh", "linger.sh"]) as child:\n    wait_for_start()\n    child.terminate()',
            id="with",
        ),
    ],
)
def test_a_kill_without_a_wait_leaves_a_zombie(start, wrong, right):
    unreaped = start("py", wrong + MOVE_ON, reported="SPW204")
    assert start("py", right + MOVE_ON, reported=None).reach("moved-on").child_state() == "gone"
    unreaped.reach("moved-on").wait_for_child_to_end()
    assert unreaped.child_state() == "zombie"


def test_asyncio_reaps_by_itself_so_a_kill_needs_no_wait(start):
    code = in_asyncio(
        ASYNCIO_LINGER + 'child.kill()\nopen("moved-on", "w").close()\nawait asyncio.sleep(300)'
    )
    program = start("py", code, reported=None).reach("moved-on")
    wait_until(lambda: program.child_state() == "gone")
    assert program.process.poll() is None


def test_a_dead_kill_guard_spares_a_child_that_ignores_term(start):
    program = """
const child = spawn("sh", ["ignore-term.sh"], { stdio: "ignore" });
child.on("error", console.error);
await waitForStart();
child.kill();
const timer = setTimeout(() => {
  if (GUARD) child.kill("SIGKILL");
  writeFileSync("guard-passed", "");
}, 10);
child.on("exit", () => clearTimeout(timer));
"""
    wrong = start("mjs", program.replace("GUARD", "!child.killed"), reported="SPW205")
    advised = program.replace("GUARD", "child.exitCode === null && child.signalCode === null")
    assert start("mjs", advised, reported=None).finish().child_state() == "gone"
    assert wrong.reach("guard-passed").child_lives_on()


@pytest.mark.parametrize("remedy", ["timer.unref();", 'child.on("close", () => clearTimeout(timer));'])
def test_an_uncleared_watchdog_keeps_the_parent_after_the_child_has_ended(start, remedy):
    program = """
const child = execFile("true", () => writeFileSync("child-ended", ""));
const timer = setTimeout(() => child.kill(), 300_000);
"""
    wrong = start("mjs", program, reported="SPW206")
    assert start("mjs", program + remedy, reported=None).finish().has("child-ended")
    assert wrong.hangs_after("child-ended")


def test_a_sleep_that_loses_a_race_keeps_the_parent_too(start):
    program = """
const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms)REMEDY);
const child = execFile("true");
await Promise.race([new Promise((resolve) => child.on("close", resolve)), sleep(300_000)]);
child.kill();
writeFileSync("child-ended", "");
"""
    wrong = start("mjs", program.replace("REMEDY", ""), reported="SPW206")
    assert start("mjs", program.replace("REMEDY", ".unref()"), reported=None).finish().has("child-ended")
    assert wrong.hangs_after("child-ended")


@pytest.mark.parametrize(
    ("language", "program", "timeout"),
    [
        (
            "py",
            'with contextlib.suppress(TimeoutExpired): subprocess.run(["sh", "linger.sh"]@)',
            ", timeout=0.1",
        ),
        ("mjs", 'spawnSync("sh", ["linger.sh"]@);', ", { timeout: 100 }"),
    ],
    ids=["run", "spawnSync"],
)
def test_without_a_timeout_a_stuck_child_hangs_its_parent(start, language, program, timeout):
    codes = {*DEFAULT_CODES, "SPW208"}
    wrong = start(language, program.replace("@", ""), reported="SPW208", codes=codes)
    start(language, program.replace("@", timeout), reported=None, codes=codes).finish()
    assert wrong.hangs_after("started")
