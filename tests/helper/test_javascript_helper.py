import json
import sys

import pytest
from helper.support import JS_HELPER, NODES, PROGRAMS, ROOT, mutant, output_of, run_check

GRIDS = ["inputs", "sizes", "options", "endings", "oddities"]
CHECKS = [
    "transport",
    "modes",
    "readOnly",
    "removedBeforeWrite",
    "throwsLeaveNothing",
    "everyFailingStepFallsBack",
    "fallback",
    "fewDescriptors",
    "signals",
    "outputBound",
    "unreadBytes",
    "unreadBytesWithoutProc",
    pytest.param("countingLeavesTheInput", marks=pytest.mark.skipif(sys.platform != "linux", reason="/proc")),
    "assertInputConsumed",
    "faultsAreGone",
    "doubles",
    "patchedModule",
    "wrappedTwice",
]
REMOVAL = "    fs.unlinkSync(path);\n"
EARLY_WRITE = "    fs.writeFileSync(writer, bytes);\n" + REMOVAL
MUTATIONS = [
    ("transport", "options.stdio = [fd, ...outputs];", "return untouched();"),
    ("modes", "0o600", "0o644"),
    ("modes", "const path =", "fs.chmodSync(folder, 0o755); const path ="),
    ("readOnly", 'fs.openSync(path, "r")', 'fs.openSync(path, "r+")'),
    ("removedBeforeWrite", REMOVAL, EARLY_WRITE),
    ("signals", REMOVAL, EARLY_WRITE),
    ("throwsLeaveNothing", "finally {\n    attempt(() => fs.closeSync(fd));", "finally {"),
    ("everyFailingStepFallsBack", "attempt(() => fs.rmdirSync(folder));", ""),
    ("fewDescriptors", "opened.forEach((fd) => attempt(() => fs.closeSync(fd)));", ""),
    ("fallback", "if (!bytes || fd === undefined)", "if (!bytes)"),
    ("outputBound", "const options = { ...", "const options = { maxBuffer: undefined, ..."),
    ("unreadBytes", "unreadBytes(fd, bytes.length)", "0"),
    ("unreadBytesWithoutProc", "unread += count", "unread = count"),
    ("assertInputConsumed", "result.status && (", "result.status !== 0 && ("),
    ("patchedModule", 'isNodesOwn(spawn, "checkExecSyncError")', "spawn === childProcess.execSync"),
    ("options", "process.stderr.write(result.stderr)", ""),
    ("options", "Buffer.from(input, ", "Buffer.from(input, undefined && "),
    ("inputs", "input.byteOffset", "0"),
]


def run_named(node, helper, name, tmp_path):
    return run_check(node, "differential.cjs" if name in GRIDS else "guarantees.cjs", helper, name, tmp_path)


@pytest.mark.parametrize("node", NODES)
@pytest.mark.parametrize("name", [*GRIDS, *CHECKS])
def test_helper_keeps_its_promise(node, name, tmp_path):
    result = run_named(node, JS_HELPER, name, tmp_path)
    assert result.stdout == "ok\n", result.stderr


@pytest.mark.parametrize(("name", "old", "new"), MUTATIONS, ids=[name for name, _, _ in MUTATIONS])
def test_broken_helper_is_caught(name, old, new, tmp_path):
    result = run_named("node", mutant(JS_HELPER, old, new, tmp_path), name, tmp_path)
    assert "AssertionError" in result.stderr


def test_cross_spawn_gets_a_file_and_execa_is_left_alone():
    report = json.loads(output_of("node", PROGRAMS / "packages.mjs", JS_HELPER))
    for outcomes in report.values():
        assert outcomes["native"][0] == ["é", "", 0]
        assert outcomes["wrapped"] == outcomes["native"]
    assert [name for name, outcomes in report.items() if outcomes["getsFile"]] == ["cross-spawn"]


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
