import shutil
import sys

import pytest
from helper.support import (
    JS_HELPER,
    NODE_MODULES,
    NODES,
    PROGRAMS,
    ROOT,
    javascript_copy,
    mutant,
    output_of,
    run_check,
)

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the helper does nothing there")

GRIDS = ["inputs", "sizes", "options", "endings", "oddities"]
WRAPPER_CHECKS = [
    *GRIDS,
    *(
        "transport",
        "mode",
        "readOnly",
        "removedBeforeWrite",
        "throwsLeaveNothing",
        "everyFailingStepFallsBack",
    ),
    *("fallback", "fewDescriptors", "signals", "outputBound", "faultsAreGone", "doubles", "optionalCalls"),
    *("windowsIsLeftAlone", "patchedModule", "wrappedTwice"),
]
FILE_CHECKS = [
    "unreadBytes",
    "unreadBytesWithoutProc",
    pytest.param("countingLeavesTheInput", marks=pytest.mark.skipif(sys.platform != "linux", reason="/proc")),
    "assertInputConsumed",
]
FORMS = {"file": lambda folder: JS_HELPER, "copy": javascript_copy}
REMOVAL = "fs.unlinkSync(path); // Before"
EARLY_WRITE = "fs.writeSync(fds[0], bytes); " + REMOVAL
MUTATIONS = [
    ("transport", "const piped = input &&", "const piped = false &&"),
    ("mode", "0o600", "0o644"),
    ("readOnly", 'fs.openSync(path, "r")', 'fs.openSync(path, "r+")'),
    ("removedBeforeWrite", REMOVAL, EARLY_WRITE),
    ("signals", REMOVAL, EARLY_WRITE),
    ("throwsLeaveNothing", "for (const fd of fds) fs.closeSync(fd);", ""),
    ("fewDescriptors", "if (fds.length === 1) fs.unlinkSync(path);", ""),
    ("fallback", "=== bytes.byteLength", ""),
    ("outputBound", "{ ...args[at] }", "{ maxBuffer: undefined, ...args[at] }"),
    ("unreadBytes", "unreadBytes(options.stdio[0])", "0"),
    ("unreadBytesWithoutProc", "unread += count", "unread = count"),
    ("assertInputConsumed", "result.status && (", "result.status !== 0 && ("),
    ("doubles", "!fs || !isReal(spawn)", "!fs"),
    ("patchedModule", " && isReal(cp.spawnSync)", ""),
    ("options", "process.stderr.write(result.stderr)", ""),
    ("options", "Buffer.from(input, ", "Buffer.from(input, undefined && "),
]
# Node 18 cannot load a module in the middle of a function, and there the helper does nothing.
ACTIVE_NODES = [node for node in NODES if output_of(node, "-p", "!!process.getBuiltinModule") == "true\n"]
IDLE_RUNTIMES = [
    *([node] for node in NODES if node not in ACTIVE_NODES),
    ["bun"],
    ["deno", "run", "--allow-all", "--no-config"],
]


def run_named(node, helper, name, tmp_path):
    return run_check(node, "differential.cjs" if name in GRIDS else "guarantees.cjs", helper, name, tmp_path)


@pytest.mark.parametrize("node", ACTIVE_NODES)
@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("name", WRAPPER_CHECKS)
def test_wrapper_keeps_its_promise(node, form, name, tmp_path):
    result = run_named(node, FORMS[form](tmp_path), name, tmp_path)
    assert result.stdout == "ok\n", result.stderr


@pytest.mark.parametrize("node", ACTIVE_NODES)
@pytest.mark.parametrize("name", FILE_CHECKS)
def test_helper_file_counts_unread_input(node, name, tmp_path):
    result = run_named(node, JS_HELPER, name, tmp_path)
    assert result.stdout == "ok\n", result.stderr


@pytest.mark.parametrize("runtime", IDLE_RUNTIMES, ids=lambda command: command[0])
@pytest.mark.parametrize("form", FORMS)
def test_other_runtimes_get_the_call_untouched(runtime, form, tmp_path):
    if not shutil.which(runtime[0]):
        pytest.skip(f"needs {runtime[0]}")
    env = {"DENO_DIR": str(tmp_path), "DENO_NO_UPDATE_CHECK": "1"}
    program = PROGRAMS / "guarantees.cjs"
    assert output_of(*runtime, program, FORMS[form](tmp_path), "doesNothing", env=env) == "ok\n"


@pytest.mark.parametrize(("name", "old", "new"), MUTATIONS, ids=[name for name, _, _ in MUTATIONS])
def test_broken_helper_is_caught(name, old, new, tmp_path):
    result = run_named("node", mutant(JS_HELPER, old, new, tmp_path), name, tmp_path)
    assert "AssertionError" in result.stderr


def test_libraries_get_the_call_untouched():
    program = """
    const { withInputFile } = require(process.argv[1]);
    import("execa").then(({ execaSync }) =>
      console.log([execaSync, require("cross-spawn").sync].every((spawn) => withInputFile(spawn) === spawn)));
    """
    assert output_of("node", "-e", program, JS_HELPER, cwd=NODE_MODULES.parent) == "true\n"


def test_stall_counter_counts_calls_that_time_out():
    script = ROOT / "scripts/count_stalls.mjs"
    quiet = output_of("node", script, "--calls", "3", "--", "wc", "-c")
    assert "native input:   0 stalls in 3 calls" in quiet
    assert "withInputFile:  0 stalls in 3 calls" in quiet
    stalls_on_socket = "test -f /dev/stdin || exec sleep 9; wc -c"
    stalled = output_of(
        "node", script, "--calls", "1", "--timeout", "1000", "--", "sh", "-c", stalls_on_socket
    )
    assert "native input:   1 stalls in 1 calls" in stalled
    assert "withInputFile:  0 stalls in 1 calls" in stalled
