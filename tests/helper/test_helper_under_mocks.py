"""Real Vitest, Jest and node:test runs, whose doubles assert on their exact arguments."""

import json
import shutil

import pytest
from helper.support import JS_HELPERS, NODE_MODULES, NODES, output_of

from spawnlint.fix.helper_text import private_copy

CALL = 'withInputFile(execSync)("touch ran", { input: "x" })'
SAW_IT = 'expect(execSync.mock.calls).toStrictEqual([["touch ran", { input: "x" }]]);'
GETS_FILE = 'expect(`${withInputFile(execSync)("test -f /dev/stdin && cat", { input: "x" })}`).toBe("x");'
DELIVERS = 'expect(`${withInputFile(execSync)("cat", { input: "x" })}`).toBe("x");'

# Each scenario is what comes before the imports, and the body of its test. MOCK is `vi` or `jest`.
SCENARIOS = {
    "no-mock": ("", GETS_FILE),
    "factory": (
        'MOCK.mock("node:child_process", () => ({ execSync: MOCK.fn(() => "double") }));',
        f'expect({CALL}).toBe("double"); {SAW_IT}',
    ),
    "factory-without-prefix": (
        'MOCK.mock("child_process", () => ({ execSync: function execSync(...args) { return args; } }));',
        f'expect({CALL}).toStrictEqual(["touch ran", {{ input: "x" }}]);',
    ),
    "automock": ('MOCK.mock("node:child_process");', f"{CALL}; {SAW_IT}"),
    "spy-that-calls-through": (
        "",
        'const real = REAL("node:child_process"); const spy = MOCK.spyOn(real, "execFileSync");'
        'expect(`${withInputFile(real.execFileSync, real)("cat", [], { input: "x" })}`).toBe("x");'
        'expect(spy.mock.calls).toStrictEqual([["cat", [], { input: "x" }]]);'
        "expect(spy.mock.contexts[0]).toBe(real); spy.mockRestore();",
    ),
    "spy-on-another-member": (
        "",
        f'const spy = MOCK.spyOn(REAL("node:child_process"), "spawnSync"); {DELIVERS}'
        "expect(spy).not.toHaveBeenCalled(); spy.mockRestore();",
    ),
    "other-members-missing": (
        'MOCK.mock("node:child_process", () => ({ execSync: REAL("node:child_process").execSync }));',
        DELIVERS,
    ),
    "fs-automock": ('MOCK.mock("node:fs");', GETS_FILE),
    "fs-empty-factory": ('MOCK.mock("node:fs", () => ({}));', GETS_FILE),
    **{
        f"spy-on-{name}": (
            "",
            f'const spy = MOCK.spyOn(REAL("node:fs"), "{name}").mockReturnValue();'
            f'const output = withInputFile(cp.spawnSync)("cat", {{ input: "x" }}).stdout;'
            'const { length } = spy.mock.calls; spy.mockRestore(); expect([length, `${output}`]).toEqual([0, "x"]);',
        )
        for name in ("openSync", "unlinkSync", "writeSync", "writeFileSync", "readFileSync")
    },
}
RUNNERS = {
    "vitest": {
        "extension": "mjs",
        "words": {"MOCK": "vi", "REAL": "process.getBuiltinModule"},
        "first": 'import { expect, test, vi } from "vitest";',
        "imports": 'import * as cp from "node:child_process"; import { execSync } from "node:child_process";',
        "file": 'import { withInputFile } from "./with-input-file.mjs";',
        "command": ["vitest/vitest.mjs", "run", "--reporter=json", "--pool=threads", "--maxWorkers=1"],
    },
    "jest": {
        "extension": "cjs",
        "words": {"MOCK": "jest", "REAL": "jest.requireActual"},
        "first": "",
        "imports": 'const cp = require("node:child_process"); const { execSync } = cp;',
        "file": 'const { withInputFile } = require("./with-input-file.cjs");',
        "command": ["jest/bin/jest.js", "--json", "--runInBand", "--no-cache", "--transform={}"],
    },
}
COPY = private_copy("javascript", "withInputFile")
NODE_TEST = """
const assert = require("node:assert/strict");
const cp = require("node:child_process");
require("node:test")("a spy that calls through", ({ mock }) => {
  const spy = mock.method(cp, "spawnSync");
  assert.equal(`${withInputFile(cp.spawnSync, cp)("cat", [], { input: "x" }).stdout}`, "x");
  assert.deepEqual(spy.mock.calls.map((call) => [call.this, ...call.arguments]), [[cp, "cat", [], { input: "x" }]]);
});
"""
each_form = pytest.mark.parametrize("form", ["file", "copy"])


@each_form
@pytest.mark.parametrize("runner", RUNNERS.values(), ids=RUNNERS)
def test_doubles_see_the_call_as_written(runner, form, tmp_path):
    (tmp_path / "package.json").write_text("{}")
    (tmp_path / "node_modules").mkdir()
    (tmp_path / "node_modules/vitest").symlink_to(NODE_MODULES / "vitest")
    shutil.copy(JS_HELPERS / f"with-input-file.{runner['extension']}", tmp_path)
    helper = runner["file"] if form == "file" else COPY
    for name, (mocks, body) in SCENARIOS.items():
        test = f'test("{name}", () => {{ {body} }});'
        text = "\n".join([runner["first"], mocks, runner["imports"], helper, test])
        for placeholder, word in runner["words"].items():
            text = text.replace(placeholder, word)
        (tmp_path / f"{name}.test.{runner['extension']}").write_text(text)

    program, *arguments = runner["command"]
    report = json.loads(output_of("node", NODE_MODULES / program, *arguments, cwd=tmp_path))

    assert report["numPassedTests"] == len(SCENARIOS)
    assert not (tmp_path / "ran").exists()


@each_form
@pytest.mark.parametrize("node", NODES)
def test_a_node_test_spy_sees_the_call_as_written(node, form, tmp_path):
    shutil.copy(JS_HELPERS / "with-input-file.cjs", tmp_path)
    (tmp_path / "a.cjs").write_text((RUNNERS["jest"]["file"] if form == "file" else COPY) + NODE_TEST)
    assert "pass 1" in output_of(node, "a.cjs", cwd=tmp_path)
