"""Where the helpers are, and how the programs that exercise them are run."""

import builtins
import os
import sys
from pathlib import Path

from spawnlint.fix.helper_text import private_copy
from spawnlint.testing import run_script

ROOT = Path(__file__).parents[2]
PROGRAMS = Path(__file__).parent / "programs"
NODE_MODULES = ROOT / "tests/node/node_modules"
PYTHON_HELPER = ROOT / "src/spawnlint/runtime/_with_input_file.py"
JS_HELPERS = ROOT / "src/spawnlint/runtime/js"
JS_HELPER = JS_HELPERS / "with-input-file.cjs"


def _listed_in(variable):
    return [path for path in os.environ.get(variable, "").split(os.pathsep) if path]


NODES = ["node", *_listed_in("SPAWNLINT_TEST_NODES")]
PYTHONS = [sys.executable, *_listed_in("SPAWNLINT_TEST_PYTHONS")]


def run(*command, **options):
    return run_script(*command, timeout=120, **options)


def output_of(*command, **options):
    result = run(*command, **options)
    assert result.returncode == 0, result.stdout + result.stderr
    return result.stdout


def run_check(interpreter, program, helper, check, tmp_path):
    """Run one check in its own process, with an empty temporary folder."""
    folder = tmp_path / "tmp"
    folder.mkdir()
    env = {"TMPDIR": str(folder), "PYTHONDONTWRITEBYTECODE": "1"}
    return run(interpreter, PROGRAMS / program, helper, check, env=env)


def javascript_copy(folder):
    """A module that shadows what globals it can, and exports its private copy from above it."""
    names = "process, Buffer, Object, Array, Function, Error, Reflect, Uint8Array, String, require, undefined"
    path = folder / "copy.cjs"
    path.write_text(
        f"module.exports = ((...[{names}]) => {{\nreturn {{ withInputFile }};\n"
        f"{private_copy('javascript', 'withInputFile')}}})(...Array(20).fill(0));\n"
    )
    return path


def python_copy(folder):
    """A module that shadows every builtin, and the modules that its private copy needs."""
    names = [name for name in dir(builtins) if name[0] != "_" and name not in ("True", "False", "None")]
    names += ["subprocess", "sp", "os", "io", "tempfile", "typing", "partial"]
    path = folder / "private.py"
    path.write_text(
        f"{' = '.join(names)} = 0\n{private_copy('python', '_with_input_file')}"
        "with_input_file = _with_input_file\n"
    )
    return path


def mutant(helper, old, new, tmp_path):
    source = helper.read_text()
    assert source.count(old) == 1, f"{old!r} must occur once in {helper.name}"
    path = tmp_path / helper.name
    path.write_text(source.replace(old, new))
    return path
