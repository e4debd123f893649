"""The helper files land in other people's projects, so they must suit other people's tools."""

import json
import shutil
import sys

import pytest
from helper.support import JS_HELPERS, NODE_MODULES, NODES, PROGRAMS, PYTHON_HELPER, ROOT, output_of, run
from support import write_files

from spawnlint.fix.helper_text import HELPER_FORMAT, helper_format, private_copy

STRICTEST = {
    "strict": True,
    "noUnusedLocals": True,
    "noUnusedParameters": True,
    "noImplicitReturns": True,
    "noUncheckedIndexedAccess": True,
    "noPropertyAccessFromIndexSignature": True,
    "exactOptionalPropertyTypes": True,
    "types": ["node"],
    "typeRoots": [str(NODE_MODULES / "@types")],
    "lib": ["es2020"],
    "skipLibCheck": True,
    "outDir": "dist",
}
VERBATIM = {"module": "nodenext", "verbatimModuleSyntax": True, "erasableSyntaxOnly": True}
NO_INTEROP = {"module": "commonjs", "esModuleInterop": False, "target": "es2015", "ignoreDeprecations": "6.0"}
CHECK_JS = {"module": "nodenext", "allowJs": True, "checkJs": True}
IMPORTS = 'import * as cp from "node:child_process"; import * as helper from "./with-input-file.{}";'
REQUIRES = 'import cp = require("node:child_process"); import helper = require("./with-input-file.{}");'
USE = """
const text: string = helper.withInputFile(cp.execSync)("cat", { input: "a", encoding: "utf8" });
const bytes: Buffer = helper.withInputFile(cp.execFileSync, cp)("cat", { input: "b" });
const maybe = cp as typeof cp | undefined;
const optional: Buffer | undefined = helper.withInputFile(maybe?.execSync, maybe)?.("cat", { input: "c" });
const result = helper.spawnWithInputFile("cat", { input: "d", encoding: "utf8" });
helper.assertInputConsumed(result);
// @ts-expect-error The overloads are kept, so this is no `any`.
const wrong: number = helper.withInputFile(cp.spawnSync)("cat", { input: "e", encoding: "utf8" }).stdout;
console.log(text + bytes + optional + result.stdout.trim() + wrong);
"""
UNREAD = "const unread: number | undefined = result.stdinUnreadBytes; void unread;"

# name: the helper's form, its extension in the project, options, and the program that uses it
PROJECTS = {
    "esm": (".ts", ".mts", VERBATIM, "main.mts", IMPORTS.format("mjs") + USE + UNREAD),
    "commonjs": (".ts", ".ts", NO_INTEROP, "main.ts", IMPORTS.format("js") + USE + UNREAD),
    "cts": (".cts", ".cts", {"module": "nodenext"}, "main.cts", IMPORTS.format("cjs") + USE + UNREAD),
    "cts-required": (".cts", ".cts", NO_INTEROP, "main.cts", REQUIRES.format("cjs") + USE + UNREAD),
    "cts-verbatim": (".cts", ".cts", VERBATIM, "main.mts", IMPORTS.format("cjs") + USE + UNREAD),
    "checked-mjs": (".mjs", ".mjs", CHECK_JS, "main.mts", IMPORTS.format("mjs") + USE),
    "checked-cjs": (".cjs", ".cjs", CHECK_JS, "main.mts", IMPORTS.format("cjs") + USE),
}
COPY_USE = """import { execSync } from "node:child_process";

const cat = withInputFile(execSync);
console.log(cat("cat", { input: "abcde", encoding: "utf8" }).trim());

"""
WRONG_USE = "// @ts-expect-error The overloads are kept.\nvoid (() => withInputFile(execSync)(1));\n"
COPIES = {
    f"copy.{extension}": COPY_USE + private_copy(dialect, "withInputFile")
    for extension, dialect in [("mjs", "javascript"), ("mts", "typescript")]
}
PYTHON_COPY = f"""import subprocess

JQ = ["jq", "."]

{private_copy("python", "_with_input_file")}

def tidy(text: str) -> str:
    check_output = _with_input_file(subprocess.check_output)
    return check_output(JQ, input=text, text=True)
"""
ESLINT_CONFIG = """
import js from "@eslint/js";
import tseslint from "typescript-eslint";
export default [
  js.configs.recommended,
  { files: ["copy.*"], languageOptions: { globals: { console: "readonly" } } },
  ...tseslint.configs.recommended.map((config) => ({ ...config, files: ["*.ts", "*.[cm]ts", "*.mjs"] })),
];
"""


@pytest.mark.parametrize("file", [PYTHON_HELPER, *sorted(JS_HELPERS.iterdir())], ids=lambda file: file.name)
def test_header_marks_the_file_as_ours(file):
    assert helper_format(file.read_bytes()) == HELPER_FORMAT
    assert "MIT-0" in file.read_text().splitlines()[1]


def test_generated_forms_are_current_and_formatted():
    assert output_of("node", ROOT / "scripts/generate_helpers.mjs", "--check") == ""


def test_types_hold_under_common_configurations(tmp_path):
    for name, (form, extension, options, main, text) in PROJECTS.items():
        project = tmp_path / name
        project.mkdir()
        shutil.copy(JS_HELPERS / f"with-input-file{form}", project / f"with-input-file{extension}")
        (project / main).write_text(text)
        (project / "tsconfig.json").write_text(json.dumps({"compilerOptions": STRICTEST | options}))

    for name, text in COPIES.items():
        options = STRICTEST | (CHECK_JS if name.endswith("js") else VERBATIM)
        files = {
            name.replace("copy", "main"): text + WRONG_USE,
            "tsconfig.json": json.dumps({"compilerOptions": options}),
        }
        write_files(tmp_path / name, files)

    assert output_of("node", PROGRAMS / "typecheck.cjs", cwd=tmp_path) == ""
    for name in [*PROJECTS, *COPIES]:
        assert output_of("node", *(tmp_path / name).glob("dist/main.*")) == "abcde\n"


@pytest.mark.parametrize("node", NODES)
@pytest.mark.parametrize(("form", "extension"), [(".ts", ".mts"), (".cts", ".cts")])
def test_typescript_forms_run_uncompiled(node, form, extension, tmp_path):
    shutil.copy(JS_HELPERS / f"with-input-file{form}", tmp_path / f"helper{extension}")
    imports = {
        ".mts": 'import { spawnWithInputFile } from "./helper.mts";',
        ".cts": 'const { spawnWithInputFile } = require("./helper.cts");',
    }
    main = tmp_path / f"main{extension}"
    main.write_text(
        imports[extension] + 'console.log(`${spawnWithInputFile("cat", { input: "x" }).stdout}`);'
    )
    strips_types = output_of(node, "-p", "!!process.features.typescript") == "true\n"
    loader = [] if strips_types else [NODE_MODULES / "tsx/dist/cli.mjs"]
    assert output_of(node, *loader, main) == "x\n"


@pytest.mark.parametrize(
    "command",
    [
        "eslint --max-warnings=0",
        "prettier --check",
        "biome check --error-on-warnings --indent-style=space",
    ],
)
def test_javascript_tools_find_nothing(command, tmp_path):
    shutil.copytree(JS_HELPERS, tmp_path, dirs_exist_ok=True)
    write_files(tmp_path, COPIES)
    files = [file.name for file in tmp_path.iterdir()]
    (tmp_path / "node_modules").symlink_to(NODE_MODULES)
    (tmp_path / "eslint.config.mjs").write_text(ESLINT_CONFIG)
    program, *arguments = command.split()
    result = run(shutil.which(program, path=NODE_MODULES / ".bin"), *arguments, *files, cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr


@pytest.mark.parametrize(
    "command",
    ["ruff check --isolated", "ruff format --check --isolated", "flake8 --isolated", "mypy --strict"],
)
def test_python_tools_find_nothing(command, tmp_path):
    shutil.copy(PYTHON_HELPER, tmp_path)
    (tmp_path / "private.py").write_text(PYTHON_COPY)
    result = run(sys.executable, "-m", *command.split(), PYTHON_HELPER.name, "private.py", cwd=tmp_path)
    assert result.returncode == 0, result.stdout + result.stderr


def test_python_overloads_hold_under_strict_mypy(tmp_path):
    shutil.copy(PYTHON_HELPER, tmp_path)
    (tmp_path / "main.py").write_text(
        "import subprocess\n"
        "from typing import assert_type\n"
        "from _with_input_file import run_with_input_file, with_input_file\n"
        "assert_type(with_input_file(subprocess.run)(['a'], input='x', text=True).stdout, str)\n"
        "assert_type(with_input_file(subprocess.check_output)(['a'], input=b'x'), bytes)\n"
        "assert_type(run_with_input_file(['a'], input=b'x').stdout, bytes)\n"
    )
    assert "Success" in output_of(sys.executable, "-m", "mypy", "--strict", "main.py", cwd=tmp_path)
