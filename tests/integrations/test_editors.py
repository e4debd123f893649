"""Real editors, set up with the snippets in the manual."""

import json
import sysconfig
from pathlib import Path

import pytest
from integrations.support import NODE_PROGRAM, PYTHON_PROGRAM, documented, findings, needs, write

from spawnlint.testing import run_script

HERE = Path(__file__).parent
programs = pytest.mark.parametrize(
    ("name", "text"),
    [
        ("main.py", PYTHON_PROGRAM.replace("subprocess.run", "'😀'; subprocess.run")),
        ("main.js", NODE_PROGRAM.replace("result =", "result = /* 😀 */").replace("\n", "\r\n")),
    ],
    ids=["python", "javascript"],
)


@pytest.fixture
def fix_in_editor(tmp_path, git_repo, name, text):
    def fix(*command):
        write(tmp_path, {name: text, "package.json": '{"type": "module"}'})
        [finding] = findings(cwd=tmp_path)
        env = {"HOME": tmp_path / ".git", "LANG": "C.UTF-8"}
        result = run_script(*command, cwd=tmp_path, env=env, stub_dirs=[sysconfig.get_path("scripts")])
        assert result.returncode == 0, result.stderr
        shown = json.loads(result.stdout)
        assert (shown["line"], shown["column"]) == (finding["line"], finding["column"])
        assert finding["message"] in shown["message"]
        assert findings(cwd=tmp_path) == []
        assert "spawnlint private copy" in (tmp_path / name).read_text("utf-8")
        assert run_script(tmp_path / name).stdout.strip() == "hello"

    return fix


@needs("nvim")
@programs
def test_neovim_shows_the_finding_and_fixes_it(fix_in_editor, name, tmp_path):
    write(tmp_path, {"init.lua": documented("lua")[0]})
    fix_in_editor(
        "nvim", "--headless", "-n", "-i", "NONE", "-u", "init.lua", "-l", HERE / "fix_in_neovim.lua", name
    )


@needs("emacs")
@programs
def test_emacs_shows_the_finding_and_fixes_it(fix_in_editor, name, tmp_path):
    write(tmp_path, {"init.el": documented("elisp")[0]})
    fix_in_editor("emacs", "--batch", "-l", tmp_path / "init.el", name, "-l", HERE / "fix_in_emacs.el")
