from integrations.support import ROOT, documented, needs

from spawnlint.testing import run_script

pytestmark = needs("actionlint")


def test_our_workflows():
    workflows = list((ROOT / ".github/workflows").glob("*.yml"))
    result = run_script("actionlint", *workflows, cwd=ROOT)
    assert workflows
    assert (result.returncode, result.stdout) == (0, "")


def test_the_workflow_in_the_manual():
    [workflow] = [block for block in documented("yaml") if "runs-on:" in block]
    result = run_script("actionlint", "-", input=workflow)
    assert (result.returncode, result.stdout) == (0, "")
