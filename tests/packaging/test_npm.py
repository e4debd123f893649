"""The npm package, installed from its tarball by the real npm."""

import json
import os
import shutil
import signal
import subprocess
import sys
import tarfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

import psutil
import pytest
from runtime.children import wait_until
from support import ROOT

from spawnlint import __version__
from spawnlint.testing import git_repo

VERSION_LINE = f"spawnlint {__version__}\n"
NODES = ["node", *filter(None, os.environ.get("SPAWNLINT_TEST_NODES", "").split(os.pathsep))]
needs_uv = pytest.mark.skipif(not shutil.which("uv"), reason="`uv` is not on PATH")


@pytest.fixture
def project(tmp_path, tarball, run, programs):
    repo = git_repo(
        tmp_path / "my project", {"package.json": "{}", ".gitignore": "node_modules\n", **programs}
    )
    run("npm", "install", "--save-dev", tarball, cwd=repo)
    return repo


@pytest.fixture(scope="module")
def launcher(tmp_path_factory, tarball, run):
    """The command, with its environment set up in the session's cache."""
    folder = tmp_path_factory.mktemp("installed")
    run("npm", "install", "--prefix", folder, tarball, cwd=folder)
    command = folder / "node_modules/.bin/spawnlint"
    run(command, "--version", cwd=folder)
    return command


@pytest.fixture
def first_run(tmp_path):
    """Variables for a run with an empty cache."""
    return {"XDG_CACHE_HOME": tmp_path / "cache"}


def environments(env):
    return sorted(env["XDG_CACHE_HOME"].glob("spawnlint-npm/environment-*"))


def path_with(folder, **links):
    folder.mkdir()
    for name, target in {"node": shutil.which("node"), **links}.items():
        (folder / name).symlink_to(os.path.realpath(target))
    return folder


@contextmanager
def started(*command, env, cwd):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    # A background job inherits SIGINT ignored, and only a handler is reset by exec.
    previous = signal.signal(signal.SIGINT, signal.default_int_handler)
    with subprocess.Popen(command, env=env, cwd=cwd, start_new_session=True, **pipes) as process:
        signal.signal(signal.SIGINT, previous)
        try:
            yield process
        finally:
            if process.poll() is None:
                os.killpg(process.pid, signal.SIGKILL)


def test_the_tarball_has_our_version_and_no_install_script(tarball):
    with tarfile.open(tarball) as archive:
        manifest = json.load(archive.extractfile("package/package.json"))
    assert manifest["version"] == __version__
    assert (list(manifest["scripts"]), manifest.get("dependencies")) == (["prepack"], None)


def test_the_main_job(project, run):
    found = json.loads(run("npx", "spawnlint", "--output-format=json", cwd=project, status=1).stdout)
    assert [(each["path"], each["code"]) for each in found] == [("main.mjs", "SPW101"), ("main.py", "SPW102")]
    run("npx", "spawnlint", "--fix", "main.mjs", cwd=project)
    assert run("node", "main.mjs", cwd=project).stdout == "file\nhello"


@pytest.mark.parametrize("node", NODES)
def test_arguments_input_and_status_pass_through(launcher, run, programs, tmp_path, node):
    arguments = "-", "--stdin-filename", "a b$c.py", "--output-format=concise"
    result = run(node, launcher, *arguments, input=programs["main.py"], cwd=tmp_path, status=1)
    assert result.stdout.startswith("a b$c.py:3:1: SPW102")
    assert "first run" not in result.stderr
    run(node, launcher, "--no-such-flag", cwd=tmp_path, status=2)


def test_a_first_run_as_a_language_server_keeps_the_connection_clean(launcher, run, first_run, tmp_path):
    start = {"processId": None, "rootUri": None, "capabilities": {}}
    messages = [
        {"id": 1, "method": "initialize", "params": start},
        {"id": 2, "method": "shutdown"},
        {"method": "exit"},
    ]
    bodies = [json.dumps({"jsonrpc": "2.0", **message}) for message in messages]
    session = "".join(f"Content-Length: {len(body)}\r\n\r\n{body}" for body in bodies)
    result = run(launcher, "--lsp", input=session, env=first_run, cwd=tmp_path)
    assert result.stdout.startswith("Content-Length:")
    assert "codeActionProvider" in result.stdout


@pytest.mark.parametrize(
    ("number", "status"),
    [(signal.SIGTERM, -signal.SIGTERM), (signal.SIGHUP, -signal.SIGHUP), (signal.SIGINT, 130)],
)
def test_signals_pass_through(launcher, user_env, tmp_path, number, status):
    with started(launcher, "-", "--stdin-filename=a.py", env=user_env, cwd=tmp_path) as process:
        process.stdin.write(b"#" * (1 << 20))  # more than a pipe holds, so Python is reading by now
        [python] = psutil.Process(process.pid).children()
        process.send_signal(number)
        assert process.wait(30) == status
        assert not python.is_running()


def test_a_first_run_with_python_alone(launcher, run, first_run, tmp_path):
    path = path_with(tmp_path / "bin", python3=sys.executable, **{"python3.14": shutil.which("false")})
    assert run(launcher, "--version", env=first_run | {"PATH": path}, cwd=tmp_path).stdout == VERSION_LINE


def test_with_neither_uv_nor_python_it_says_what_to_install(launcher, run, first_run, tmp_path):
    result = run(launcher, env=first_run | {"PATH": path_with(tmp_path / "bin")}, cwd=tmp_path, status=2)
    assert "needs uv, or Python 3.11 or later" in result.stderr
    assert environments(first_run) == []


def test_a_cache_that_cannot_be_made_is_explained(launcher, run, first_run, tmp_path):
    first_run["XDG_CACHE_HOME"].touch()
    assert "Set XDG_CACHE_HOME" in run(launcher, env=first_run, cwd=tmp_path, status=2).stderr


@needs_uv
def test_concurrent_first_runs(launcher, run, first_run, tmp_path):
    with ThreadPoolExecutor() as pool:
        results = list(pool.map(lambda _: run(launcher, "--version", env=first_run, cwd=tmp_path), range(3)))
    assert [result.stdout for result in results] == [VERSION_LINE] * 3
    assert run(launcher, "--version", env=first_run, cwd=tmp_path).stderr == ""


@needs_uv
@pytest.mark.parametrize(("number", "left"), [(signal.SIGINT, 0), (signal.SIGKILL, 1)])
def test_an_interrupted_first_run(launcher, run, user_env, first_run, tmp_path, number, left):
    path = path_with(tmp_path / "bin")
    # The real uv makes the environment, and the install then stalls.
    (path / "uv").write_text(
        f'#!/bin/sh\n[ "$1" = venv ] && exec "{shutil.which("uv")}" "$@"\n: >"$0.stalled"; exec sleep 60\n'
    )
    (path / "uv").chmod(0o755)
    env = user_env | first_run | {"PATH": f"{path}:{user_env['PATH']}"}
    with started(launcher, "--version", env=env, cwd=tmp_path) as process:
        wait_until((path / "uv.stalled").exists)
        os.killpg(process.pid, number)
        assert process.wait(30) == -number
    abandoned = environments(first_run)
    assert len(abandoned) == left
    for folder in abandoned:
        os.utime(folder, (0, 0))

    assert run(launcher, "--version", env=first_run, cwd=tmp_path).stdout == VERSION_LINE
    assert len(environments(first_run)) == 1


@needs_uv
def test_an_environment_whose_python_was_replaced_is_made_again(launcher, run, first_run, tmp_path):
    run(launcher, "--version", env=first_run, cwd=tmp_path)
    python = environments(first_run)[0] / "venv/bin/python"
    python.unlink()
    python.symlink_to(shutil.which("false"))
    assert run(launcher, "--version", env=first_run, cwd=tmp_path).stdout == VERSION_LINE


def test_nothing_in_the_project_is_run(project, run, user_env, first_run, tmp_path):
    log = tmp_path / "ran"
    modules = "spawnlint/__init__.py", "venv.py", "pip.py", "sitecustomize.py", "argparse.py"
    project.write(dict.fromkeys(modules, f"open({str(log)!r}, 'a').write(__file__)\n"))
    project.write(
        {"uv.toml": "not toml", ".python-version": "2.7\n", ".venv/pyvenv.cfg": "home = /usr/bin\n"}
    )
    for folder in "node_modules/.bin", ".venv/bin", ".":
        for name in "uv", "python", "python3", "python3.14", "git":
            project.write({f"{folder}/{name}": f'#!/bin/sh\necho "$0" >>"{log}"\n'})
            (project.path / folder / name).chmod(0o755)
    venv = project.path / ".venv"
    env = first_run | {"PATH": f"{venv}/bin:.:{user_env['PATH']}", "VIRTUAL_ENV": venv, "PYTHONPATH": project}
    result = run("npx", "spawnlint", "--changed-since=HEAD~", env=env, cwd=project, status=1)
    assert "SPW101" in result.stdout
    assert not log.exists(), log.read_text()


def test_the_launcher_passes_spawnlint(launcher, run):
    run(launcher, "--isolated", "npm", cwd=ROOT)


def test_a_commit_through_husky_and_lint_staged(project, run, documented, programs, output_in_fresh_clone):
    tools = ROOT / "tests/node/node_modules"
    for name in "husky", "lint-staged":
        (project.path / "node_modules/.bin" / name).symlink_to(Path(tools, ".bin", name).resolve())
    manifest = json.loads((project.path / "package.json").read_text()) | json.loads(
        documented('"lint-staged":')
    )
    project.write({"package.json": json.dumps(manifest), "bin/new tool.mjs": programs["main.mjs"]})
    _install, *set_up = documented("husky init").splitlines()
    run("sh", "-ec", "\n".join(set_up), cwd=project)

    project.git("add", "--all")
    run("git", "commit", "--message=Add a tool", cwd=project)

    assert project.git("status", "--porcelain") == ""
    assert output_in_fresh_clone(project, "bin/new tool.mjs") == "file\nhello"
    project.write({"unfixable.py": programs["main.py"]})
    project.git("add", "--all")
    assert "SPW102" in run("git", "commit", "--message=Refused", cwd=project, status=1).stderr
