"""The steps of action.yml, run as GitHub's runner runs them. This Python stands for setup-python's."""

import re
import sys

import pytest
import yaml
from support import ROOT, write_files

ACTION = yaml.safe_load((ROOT / "action.yml").read_text())
_SET_UP_PYTHON, INSTALL, CHECK = ACTION["runs"]["steps"]


@pytest.fixture(scope="module")
def run_action(run, clone, tmp_path_factory):
    temporary = tmp_path_factory.mktemp("runner temp")
    outputs = temporary / "outputs"
    context = {"github.action_path": str(clone.path), "steps.python.outputs.python-path": sys.executable}
    context |= {f"inputs.{name}": fields["default"] for name, fields in ACTION["inputs"].items()}

    def run_step(step, workspace, inputs, status):
        values = context | {f"inputs.{name}": value for name, value in inputs.items()}

        def expand(text):
            return re.sub(r"\$\{\{ (\S+) }}", lambda match: values[match[1]], text)

        env = {name: expand(value) for name, value in step["env"].items()}
        env |= {
            "RUNNER_TEMP": temporary,
            "RUNNER_OS": "Linux",
            "GITHUB_OUTPUT": outputs,
            "GITHUB_WORKSPACE": workspace,
        }
        shell = step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c"
        return run(
            *shell,
            expand(step["run"]),
            cwd=workspace / expand(step["working-directory"]),
            env=env,
            status=status,
        )

    run_step(INSTALL, temporary, {}, 0)
    for line in outputs.read_text().splitlines():
        name, _, value = line.partition("=")
        context[f"steps.{INSTALL['id']}.outputs.{name}"] = value
    return lambda workspace, inputs, status: run_step(CHECK, workspace, inputs, status)


def test_findings_become_annotations_and_fail_the_job(run_action, programs, tmp_path):
    write_files(tmp_path / "app", programs | {"shlex.py": "raise SystemExit(9)\n"})
    result = run_action(tmp_path, {"working-directory": "app"}, status=1)
    assert re.findall(r"(?m)^::\w+ .*?file=([^,]+)", result.stdout) == ["app/main.mjs", "app/main.py"]


def test_args_are_words_and_never_shell_text(run_action, programs, tmp_path):
    write_files(tmp_path, {"$(touch x) *.py": programs["main.py"], **programs})
    result = run_action(
        tmp_path, {"args": '--exit-zero\n--output-format concise "$(touch x) *.py"'}, status=0
    )
    assert re.findall(r"(?m)^(.*?):\d+:\d+: SPW", result.stdout) == ["$(touch x) *.py"]
    assert "No closing quotation" in run_action(tmp_path, {"args": "it's"}, status=2).stderr
