"""Releases built from the working tree, and projects that install them. These tests reach PyPI."""

import os
import re
import shutil
import sys
from pathlib import Path

import pytest
from support import ROOT

from spawnlint.testing import git_repo, run_script

collect_ignore_glob = ["test_*.py"] if sys.platform == "win32" else []  # the tests use sh and signals

NODE_PROGRAM = """\
import { spawnSync } from "node:child_process";

const child = "if (fs.fstatSync(0).isFile()) console.log('file'); process.stdin.pipe(process.stdout)";
const result = spawnSync(process.execPath, ["-e", child], { input: "hello" });
process.stdout.write(result.stdout);
"""
PYTHON_PROGRAM = 'import subprocess\n\nsubprocess.run(["cat"], input=b"hello", check=True)\n'


@pytest.fixture(scope="session")
def programs():
    """One finding of the main job in each language. The first says whether its child got a file."""
    return {"main.mjs": NODE_PROGRAM, "main.py": PYTHON_PROGRAM}


@pytest.fixture(scope="session")
def user_env(tmp_path_factory):
    """The caller's index and certificate settings, without its repository, environment or spawnlint caches."""
    hidden = ("GIT_DIR", "GIT_INDEX_FILE", "GIT_WORK_TREE", "VIRTUAL_ENV", "PYTHONPATH", "GITHUB_WORKSPACE")
    env = {name: value for name, value in os.environ.items() if name not in hidden}
    usual_cache = Path(env.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return {
        "UV_CACHE_DIR": usual_cache / "uv",
        "PIP_CACHE_DIR": usual_cache / "pip",
        **env,
        "XDG_CACHE_HOME": tmp_path_factory.mktemp("cache"),
        "UV_PYTHON_DOWNLOADS": "never",
        "GIT_CONFIG_GLOBAL": os.devnull,
        "npm_config_offline": "true",
        "npm_config_audit": "false",
        "npm_config_update_notifier": "false",
    }


@pytest.fixture(scope="session")
def run(user_env):
    """Run a command as a user would, and check its exit status."""

    def run(*command, cwd, status=0, env=None, **options):
        result = run_script(*command, cwd=cwd, env=user_env | (env or {}), timeout=600, **options)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def clone(tmp_path_factory):
    """A repository of what is released, as it is in the working tree, committed or not."""
    repo = git_repo(tmp_path_factory.mktemp("clone"))
    for folder in "src", "npm":
        shutil.copytree(
            ROOT / folder, repo.path / folder, ignore=shutil.ignore_patterns("__pycache__", "dist")
        )
    for file in ROOT.iterdir():
        if file.is_file() and file.name != ".git":
            shutil.copy(file, repo)
    repo.commit()
    return repo


@pytest.fixture(scope="session")
def tarball(clone, run):
    return clone.path / run("npm", "pack", "--silent", cwd=clone).stdout.strip()


@pytest.fixture(scope="session")
def wheel(clone, tarball):
    [wheel] = clone.path.glob("npm/dist/*.whl")
    return wheel


@pytest.fixture(scope="session")
def documented():
    """The one code block of docs/installing.md with this text, so that what it shows is what is tested."""

    def documented(text):
        blocks = re.findall(r"(?ms)^```\w+\n(.*?)^```", (ROOT / "docs/installing.md").read_text("utf-8"))
        [block] = [block for block in blocks if text in block]
        return block

    return documented


@pytest.fixture
def output_in_fresh_clone(run, tmp_path):
    def output(project, program):
        run("git", "clone", project, "fresh", cwd=tmp_path)
        return run("node", program, cwd=tmp_path / "fresh").stdout

    return output
