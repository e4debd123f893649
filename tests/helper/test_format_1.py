"""Helper files that release 0.1.0 wrote, kept in programs/format-1, work on until they are refreshed."""

import shutil
import sys
from pathlib import Path

import pytest
from helper.support import PROGRAMS as PROGRAM_FOLDER
from support import spawnlint

from spawnlint.fix.helper_text import HELPER_FORMAT, helper_format

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the children are POSIX programs")

PROGRAMS = {
    "with-input-file.mjs": """import { spawnSync } from "node:child_process";
import { assertInputConsumed, spawnWithInputFile, withInputFile } from "./with-input-file.mjs";
const command = "test -f /dev/stdin && cat", options = { shell: true, stdio: ["pipe", 1, 2] };
withInputFile(spawnSync)(command, { input: "a", ...options });
assertInputConsumed(spawnWithInputFile(command, { input: "b", ...options }));
spawnSync(command, { input: "c", ...options });
""",
    "_with_input_file.py": """import subprocess
from _with_input_file import assert_input_consumed, run_with_input_file, with_input_file
command = "test -f /dev/stdin && cat"
with_input_file(subprocess.run)(command, shell=True, input=b"a")
assert_input_consumed(run_with_input_file(command, shell=True, input=b"b"))
subprocess.run(command, shell=True, input=b"c")
""",
}


@pytest.mark.parametrize("name", PROGRAMS)
def test_an_old_helper_serves_new_fixes_and_is_then_refreshed(name, tmp_path, run_script):
    helper = Path(shutil.copy(PROGRAM_FOLDER / "format-1" / name, tmp_path))
    program = tmp_path / f"main{helper.suffix}"
    program.write_text(PROGRAMS[name])
    assert run_script(program).stdout == "ab"

    for arguments, wanted_format in [(["--ignore=SPW003"], 1), ([], HELPER_FORMAT)]:
        result = spawnlint("--fix", "--unsafe-fixes", *arguments, cwd=tmp_path)
        assert result.returncode == 0, result.stdout + result.stderr
        assert helper_format(helper.read_bytes()) == wanted_format
        assert "private copy" not in program.read_text()
        assert run_script(program).stdout == "abc"
