"""Fixed programs under other runtimes, and under test doubles that assert on their exact arguments."""

import os
import shutil

import pytest
from fixing.projects import cases

PROGRAM = """import { execFileSync, spawnSync } from "node:child_process";
console.log(execFileSync("sink", [], { input: "é", encoding: "utf8" }));
console.log(spawnSync("sink", [], { input: "b", encoding: "utf8" }).stdout);
"""
PYTHON = 'import subprocess\nprint(subprocess.check_output(["sink"], input="a", text=True))\n'
SEND = 'const cp = require("child_process");\nexports.send = () => cp.execFileSync("sink", [], { input: "x" });\n'
ARGUMENTS = '"sink", [], { input: "x" }'


def listed(variable):
    return [path for path in os.environ.get(variable, "").split(os.pathsep) if path]


@pytest.mark.parametrize(
    "config", ["", 'javascript-helper = "feed.mjs"\npython-helper = "feed.py"'], ids=["copy", "import"]
)
@pytest.mark.parametrize(
    "command",
    [
        *(f"{node} a.mjs" for node in ["node", *listed("SPAWNLINT_TEST_NODES")]),
        *(f"{python} -B a.py" for python in ["python", *listed("SPAWNLINT_TEST_PYTHONS")]),
        "bun a.mjs",
        "deno run -A a.mjs",
    ],
)
def test_the_child_gets_its_input(sandbox, command, config):
    if command.startswith(("bun", "deno")) and not shutil.which(command.split()[0]):
        pytest.skip("the runtime is not installed")
    sandbox.write({"a.mjs": PROGRAM, "a.py": PYTHON, "spawnlint.toml": config})
    (printed, _), _ = sandbox.run(command)
    sandbox.fix_all()
    assert sandbox.run(command)[0][0] == printed and printed.strip()


@pytest.mark.parametrize(
    ("files", "command"),
    **cases(
        jest=(
            {
                "a.test.js": f"""jest.mock("child_process");
const cp = require("child_process");
test("a", () => {{
  require("./send.js").send();
  expect(cp.execFileSync.mock.calls).toStrictEqual([[{ARGUMENTS}]]);
  expect(cp.execFileSync.mock.contexts[0]).toBe(cp);
}});"""
            },
            "jest --no-cache",
        ),
        vitest=(
            {
                "send.mjs": f'import {{ execFileSync }} from "child_process";\nexport const send = () => execFileSync({ARGUMENTS});',
                "a.test.mjs": f"""import {{ execFileSync }} from "child_process";
import {{ send }} from "./send.mjs";
vi.mock("child_process");
test("a", () => {{
  send();
  expect(execFileSync.mock.calls).toStrictEqual([[{ARGUMENTS}]]);
}});""",
            },
            "vitest run --globals --no-cache",
        ),
        node_test=(
            {
                "a.test.js": f"""require("node:test")("a", (t) => {{
  const double = t.mock.method(require("child_process"), "execFileSync", () => "");
  require("./send.js").send();
  require("assert").deepStrictEqual(double.mock.calls[0].arguments, [{ARGUMENTS}]);
}});"""
            },
            "node a.test.js",
        ),
        unittest_mock=(
            {
                "a.py": """import subprocess
from unittest import mock
with mock.patch("subprocess.run", autospec=True) as double:
    subprocess.run(["sink"], input=b"x")
double.assert_called_once_with(["sink"], input=b"x")
"""
            },
            "python a.py",
        ),
    ),
)
def test_a_double_sees_the_call_as_it_was_written(sandbox, files, command):
    sandbox.write({"package.json": "{}", "send.js": SEND, **files})
    sandbox.fix_all()
    assert sandbox.with_copies() and sandbox.run(command)[1] == []
