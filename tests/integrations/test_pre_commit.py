import os
import re
import shutil

import yaml
from integrations.support import NODE_PROGRAM, PYTHON_PROGRAM, ROOT, findings, run_module

from spawnlint.source.kinds import KINDS
from spawnlint.testing import git_repo, run_script


def test_both_hooks_through_try_repo(tmp_path):
    hooks = git_repo(tmp_path / "hooks")  # the working tree as it is now, committed or not
    shutil.copytree(ROOT / "src", hooks.path / "src", ignore=shutil.ignore_patterns("__pycache__"))
    names = "pyproject.toml", "README.md", ".pre-commit-hooks.yaml"
    hooks.commit({name: (ROOT / name).read_bytes() for name in names})
    files = {
        "spawnlint.toml": 'exclude = ["vendor"]\n',
        "vendor/old.py": PYTHON_PROGRAM,
        "-dash.py": PYTHON_PROGRAM,
        "tool": f"#!/usr/bin/env python3\n{PYTHON_PROGRAM}",
        "main.mjs": NODE_PROGRAM,
        "typed/main.mts": NODE_PROGRAM,
        "LICENSE": "subprocess.run(\n",
    }
    project = git_repo(tmp_path / "project", files)
    # pip needs the caller's index and certificate settings.
    env = {name: value for name, value in os.environ.items() if not name.startswith("GIT_")}
    env |= {**project.env, "PRE_COMMIT_HOME": str(tmp_path / "cache")}

    # One run, since each builds the hooks' environment anew.
    result = run_module("pre_commit", "try-repo", hooks, "--all-files", cwd=project, env=env, timeout=600)

    assert result.returncode == 1, result.stdout + result.stderr
    _, checking, fixing = re.split(r"- hook id: spawnlint(?:-fix)?\s", result.stdout)
    reported = re.findall(r"(?m)^(\S+):\d+:\d+: SPW10[12]", checking)
    assert reported == ["-dash.py", "main.mjs", "tool", "typed/main.mts"]
    assert "skipped" not in checking
    assert "files were modified by this hook" in fixing
    assert project.git("diff", "--name-only").split() == reported
    assert findings(cwd=project) == []
    for program in "main.mjs", "tool":
        assert run_script(project.path / program).stdout.strip() == "hello"


def test_the_hooks_take_every_kind_of_file():
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()):
        wanted = [*(f"a/b{extension}" for extension in KINDS), "tool", "v1.2/tool"]
        offered = [*wanted, "README.md", "data.json", "a.pyc"]
        assert [name for name in offered if re.search(hook["files"], name)] == wanted


def test_our_own_pre_commit_config_is_valid(tmp_path):
    result = run_module(
        "pre_commit",
        "validate-config",
        ".pre-commit-config.yaml",
        cwd=ROOT,
        env={"PRE_COMMIT_HOME": tmp_path},
    )
    assert result.returncode == 0, result.stdout
