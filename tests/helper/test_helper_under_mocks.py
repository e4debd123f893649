"""Real Vitest and Jest runs, in which a mocked command must never start."""

import json
import shutil

import pytest
from helper.support import JS_HELPERS, NODE_MODULES, output_of

CALL = 'withInputFile(execSync)("touch ran", { input: "x" })'
NO_FS = 'expect(withInputFile(execSync)("test -f /dev/stdin && cat", { input: "x" }).toString()).toBe("x");'

# Each scenario is what comes before the imports, and the body of its test. MOCK is `vi` or `jest`.
SCENARIOS = {
    "factory-with-one-export": (
        'MOCK.mock("node:child_process", () => ({ execSync: MOCK.fn(() => "double") }));',
        f'expect({CALL}).toBe("double"); expect(execSync.mock.calls[0][1].input).toBe("x");',
    ),
    "factory-without-prefix": (
        'MOCK.mock("child_process", () => ({ execSync: () => "a", spawnSync: () => "b" }));',
        f'expect({CALL}).toBe("a");expect(spawnWithInputFile("touch", ["ran"], {{ input: "x" }})).toBe("b");',
    ),
    "automock": (
        'MOCK.mock("node:child_process");',
        f'{CALL}; spawnWithInputFile("touch", ["ran"], {{ input: "x" }});'
        "expect(execSync).toHaveBeenCalledTimes(1); expect(cp.spawnSync).toHaveBeenCalledTimes(1);",
    ),
    "spy": (
        "",
        'const real = REAL("node:child_process");'
        'const spy = MOCK.spyOn(real, "execFileSync").mockReturnValue("double");'
        'expect(withInputFile(real.execFileSync, real)("touch", ["ran"], { input: "x" })).toBe("double");'
        "spy.mockRestore();",
    ),
    "only-spawn-mocked": (
        'MOCK.mock("node:child_process", () => ({ execSync: REAL("node:child_process").execSync }));',
        'expect(withInputFile(execSync)("cat", { input: "x" }).toString()).toBe("x");',
    ),
    "fs-automock": ('MOCK.mock("node:fs");', NO_FS),
    "fs-empty-factory": ('MOCK.mock("node:fs", () => ({}));', NO_FS),
    "fs-spy": (
        "",
        f'const spy = MOCK.spyOn(REAL("node:fs"), "writeFileSync").mockReturnValue(); {NO_FS}'
        "expect(spy).not.toHaveBeenCalled(); spy.mockRestore();",
    ),
    "os-empty-factory": (
        'MOCK.mock("node:os", () => ({}));',
        'expect(withInputFile(execSync)("cat", { input: "x" }).toString()).toBe("x");',
    ),
}
RUNNERS = {
    "vitest": {
        "extension": "mjs",
        "words": {"MOCK": "vi", "REAL": "process.getBuiltinModule"},
        "first": 'import { expect, test, vi } from "vitest";',
        "imports": 'import * as cp from "node:child_process"; import { execSync } from "node:child_process";'
        'import { spawnWithInputFile, withInputFile } from "./with-input-file.mjs";',
        "command": ["vitest/vitest.mjs", "run", "--reporter=json", "--pool=threads", "--maxWorkers=1"],
    },
    "jest": {
        "extension": "cjs",
        "words": {"MOCK": "jest", "REAL": "jest.requireActual"},
        "first": "",
        "imports": 'const cp = require("node:child_process"); const { execSync } = cp;'
        'const { spawnWithInputFile, withInputFile } = require("./with-input-file.cjs");',
        "command": ["jest/bin/jest.js", "--json", "--runInBand", "--no-cache", "--transform={}"],
    },
}


@pytest.mark.parametrize("runner", RUNNERS.values(), ids=RUNNERS)
def test_mocked_command_never_runs(runner, tmp_path):
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/vitest").symlink_to(NODE_MODULES / "vitest")
    shutil.copy(JS_HELPERS / f"with-input-file.{runner['extension']}", tmp_path)
    for name, (mocks, body) in SCENARIOS.items():
        text = "\n".join([runner["first"], mocks, runner["imports"], f'test("{name}", () => {{ {body} }});'])
        for placeholder, word in runner["words"].items():
            text = text.replace(placeholder, word)
        (tmp_path / f"{name}.test.{runner['extension']}").write_text(text)

    program, *arguments = runner["command"]
    report = json.loads(output_of("node", NODE_MODULES / program, *arguments, cwd=tmp_path))

    assert report["numPassedTests"] == len(SCENARIOS)
    assert not (tmp_path / "ran").exists()
