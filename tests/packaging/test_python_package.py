"""Installing with Python's tools, outside the checkout."""

import shutil
import sys
import tomllib

import pytest
from support import ROOT, write_files

pytestmark = pytest.mark.skipif(not shutil.which("uv"), reason="`uv` is not on PATH")


@pytest.fixture
def install(run, tmp_path, programs):
    """Install in a new environment, and return its folder of commands."""

    def install(*requirements):
        write_files(tmp_path, programs)
        run("uv", "venv", "--python", sys.executable, cwd=tmp_path)
        run("uv", "pip", "install", "--python=.venv", *requirements, cwd=tmp_path)
        return tmp_path / ".venv/bin"

    return install


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_main_job(install, run, tmp_path, wheel, clone, source):
    spawnlint = install(wheel if source == "wheel" else f"git+{clone.path.as_uri()}") / "spawnlint"
    report = run(spawnlint, cwd=tmp_path, status=1).stdout
    assert "SPW101" in report
    assert "SPW102" in report
    run(spawnlint, "--fix", "--unsafe-fixes", cwd=tmp_path)
    assert run("node", "main.mjs", cwd=tmp_path).stdout == "file\nhello"
    assert run("main.py", cwd=tmp_path).stdout == "hello"


def test_it_does_not_break_an_old_flake8(install, run, tmp_path, wheel):
    result = run(install(wheel, "flake8==4.0.1") / "flake8", "main.py", cwd=tmp_path, status=1)
    assert result.stdout.startswith("main.py:3:1: SPW102"), result.stderr


@pytest.mark.parametrize(
    "platform",
    [
        "x86_64-manylinux_2_28",
        "aarch64-manylinux_2_28",
        "x86_64-unknown-linux-musl",
        "x86_64-apple-darwin",
        "aarch64-apple-darwin",
        "x86_64-pc-windows-msvc",
    ],
)
@pytest.mark.parametrize("python", ["3.11", "3.14"])
def test_no_compiler_is_needed(run, tmp_path, platform, python):
    dependencies = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    target = f"--python-platform={platform}", f"--python-version={python}", "--only-binary=:all:"
    locked = f"--constraint={ROOT / 'requirements.lock'}"
    result = run("uv", "pip", "compile", "-", *target, locked, input="\n".join(dependencies), cwd=tmp_path)
    assert "tree-sitter-typescript==" in result.stdout
