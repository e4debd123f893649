import re
import sys

import yaml
from support import ROOT

from spawnlint.source.kinds import KINDS
from spawnlint.testing import git_repo


def test_commits_through_both_hooks(tmp_path, clone, run, documented, programs, output_in_fresh_clone):
    config = yaml.safe_load(documented("id: spawnlint"))
    config["repos"][0] |= {"repo": clone.path.as_uri(), "rev": clone.git("rev-parse", "HEAD")}
    config["repos"][0]["hooks"].append({"id": "spawnlint-fix"})
    config["default_language_version"] = {"python": "python3.8"}  # the project's, and too old for us
    project = git_repo(tmp_path / "project", {".pre-commit-config.yaml": yaml.safe_dump(config)})
    env = {"PRE_COMMIT_HOME": tmp_path / "cache"}
    run(sys.executable, "-m", "pre_commit", "install", cwd=project, env=env)
    node, python = programs["main.mjs"], programs["main.py"]
    scripts = {
        "bun-tool": f"#!/usr/bin/env bun\n{node}",
        "deno-tool": f"#!/usr/bin/env -S deno run -A\n{node}",
    }
    scripts = {name: f"{text}process.exit(result.status);\n" for name, text in scripts.items()}
    scripts["python-tool"] = f"#!/usr/bin/env python3\n{python}"
    fixable = {"-dash.mjs": node, "main.mjs": node, "typed/main.mts": node}
    ignored = {
        "spawnlint.toml": 'exclude = ["vendor"]\n',
        "vendor/old.py": python,
        "LICENSE": "subprocess.run(\n",
    }
    project.write(scripts | fixable | ignored)
    project.git("add", "--all")

    output = run("git", "commit", "--message=Refused", cwd=project, env=env, status=1).stderr

    _, checking, fixing = re.split(r"- hook id: spawnlint(?:-fix)?\s", output)
    assert set(re.findall(r"(?m)^(\S+):\d+:\d+: SPW", checking)) == {*scripts, *fixable}
    assert "files were modified by this hook" in fixing
    assert "??" not in project.git("status", "--porcelain")

    project.git("rm", "--force", *scripts)
    run("git", "commit", "--all", "--message=Fixed", cwd=project, env=env)
    assert output_in_fresh_clone(project, "main.mjs") == "file\nhello"


def test_the_hooks_take_every_kind_of_file():
    for hook in yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text()):
        wanted = [*(f"a/b{extension}" for extension in KINDS), "tool", "v1.2/tool"]
        offered = [*wanted, "README.md", "data.json", "a.pyc"]
        assert [name for name in offered if re.search(hook["files"], name)] == wanted


def test_our_own_pre_commit_config_is_valid(run, tmp_path):
    command = sys.executable, "-m", "pre_commit", "validate-config", ".pre-commit-config.yaml"
    run(*command, cwd=ROOT, env={"PRE_COMMIT_HOME": tmp_path})
