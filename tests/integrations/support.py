"""Sample programs, and running the commands under test."""

import json
import shutil
import sys
from pathlib import Path

import pytest

from spawnlint.testing import run_script

ROOT = Path(__file__).parents[2]
PYTHON_CALL = 'subprocess.run([sys.executable, "-c", "print(input())"], input=b"hello")'
PYTHON_PROGRAM = f"import subprocess\nimport sys\n\n{PYTHON_CALL}\n"
NODE_IMPORT = 'import { spawnSync } from "node:child_process";\n'
NODE_CALL = 'spawnSync(process.execPath, ["-p", "fs.readFileSync(0, `utf8`)"], { input: "hello" })'
NODE_PROGRAM = f"{NODE_IMPORT}\nconst result = {NODE_CALL};\nprocess.stdout.write(result.stdout);\n"


def run_module(module, *arguments, cwd, env=None, **options):
    env = {"PYTHONUTF8": "1", **(env or {})}
    return run_script(sys.executable, "-m", module, *arguments, cwd=cwd, env=env, **options)


def report(output_format, *arguments, cwd, **options):
    result = run_module("spawnlint", "--output-format", output_format, *arguments, cwd=cwd, **options)
    assert (result.returncode in (0, 1), result.stderr) == (True, "")
    return result.stdout


def findings(*arguments, cwd):
    return json.loads(report("json", *arguments, cwd=cwd))


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def needs(program):
    return pytest.mark.skipif(not shutil.which(program), reason=f"`{program}` is not on PATH")


def documented(language):
    """The manual's code blocks in one language, so that what it shows is what is tested."""
    blocks = (ROOT / "docs/integrations.md").read_text(encoding="utf-8").split(f"```{language}\n")[1:]
    return [block.partition("```")[0] for block in blocks]
