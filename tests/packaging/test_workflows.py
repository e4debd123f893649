import re
import shutil

import pytest
import yaml
from support import ROOT

pytestmark = pytest.mark.skipif(not shutil.which("actionlint"), reason="`actionlint` is not on PATH")


def test_our_workflows(run):
    workflows = list((ROOT / ".github/workflows").glob("*.yml"))
    assert workflows
    run("actionlint", *workflows, cwd=ROOT)


def test_the_workflows_in_the_manual(run, git_repo):
    """With our action as a local one, actionlint checks action.yml and the inputs that it is given."""
    pages = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md"))
    workflows = [block for block in re.findall(r"(?ms)^```yaml\n(.*?)^```", pages) if "runs-on:" in block]
    git_repo.write({"action.yml": (ROOT / "action.yml").read_bytes()})
    for number, workflow in enumerate(workflows):
        git_repo.write({f".github/workflows/{number}.yml": re.sub(r"\S+/spawnlint@\S+", "./", workflow)})
    run("actionlint", cwd=git_repo)  # it fails if there is no workflow


def test_the_steps_of_the_action(run, tmp_path):
    """actionlint reads steps only in a workflow."""
    action = yaml.safe_load((ROOT / "action.yml").read_text())
    workflow = {
        "on": {"workflow_call": {"inputs": {name: {"type": "string"} for name in action["inputs"]}}},
        "jobs": {"action": {"runs-on": "ubuntu-latest", "steps": action["runs"]["steps"]}},
    }
    run("actionlint", "-", input=yaml.safe_dump(workflow), cwd=tmp_path)
