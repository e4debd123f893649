import os
import sys

import pytest

from spawnlint.testing import run_script


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("a.py", "#!/no/such/python\nimport sys, spawnlint; print(sys.argv[1])"),
        ("a.mjs", "console.log(process.argv[2])"),
        ("a.sh", 'echo "$1"'),
        ("bashism.sh", '#!/usr/bin/env bash\nwords=("$@"); echo "${words[0]}"'),
        ("tool", "#!/usr/bin/env python3\nimport sys, spawnlint; print(sys.argv[1])"),
        ("tool", '#! /bin/sh -e\r\necho "$1"; false; echo not reached'),
    ],
)
def test_picks_the_interpreter_without_an_executable_bit(tmp_path, name, source):
    (tmp_path / name).write_text(source)
    result = run_script(tmp_path / name, "a 'b'")
    assert (result.stdout, result.stderr) == ("a 'b'\n", "")


def test_a_relative_script_is_found_in_cwd_but_does_not_shadow_a_program(tmp_path):
    (tmp_path / "a.sh").write_text("echo script")
    (tmp_path / "echo").write_text("#!/bin/sh\necho local")
    outputs = [run_script(name, "program", cwd=tmp_path).stdout for name in ("a.sh", "./echo", "echo")]
    assert outputs == ["script\n", "local\n", "program\n"]


def test_a_failure_is_a_result():
    result = run_script("sh", "-c", "cat; echo bad >&2; exit 3", input="é\r\n")
    assert (result.returncode, result.stdout, result.stderr, result.timed_out) == (3, "é\r\n", "bad\n", False)


def test_output_need_not_be_text():
    result = run_script("cat", input=b"\xff")
    assert (result.stdout, result.stdout_bytes) == ("\ufffd", b"\xff")


@pytest.mark.parametrize(("name", "status"), [("no-such-program", 127), ("./gone.py", 127), ("./data", 126)])
def test_a_failed_launch_is_a_result(tmp_path, name, status):
    (tmp_path / "data").touch()
    result = run_script(name, cwd=tmp_path)
    assert result.returncode == status
    assert os.path.basename(name) in result.stderr


def test_a_timeout_is_a_result():
    assert run_script("sleep", "60", timeout=0.1).timed_out


def test_the_environment_is_allow_listed(tmp_path, monkeypatch):
    monkeypatch.setenv("SECRET", "1")
    monkeypatch.setenv("HOME", "/home/someone")
    lines = run_script("env", env={"EXTRA": tmp_path, "HOME": None}).stdout.splitlines()
    env = dict(line.split("=", 1) for line in lines)
    assert (env["EXTRA"], env["PATH"]) == (str(tmp_path), os.environ["PATH"])
    assert env.keys().isdisjoint({"SECRET", "HOME"})


def test_a_mistake_in_the_test_raises(tmp_path):
    with pytest.raises(NotADirectoryError, match="gone"):
        run_script("true", cwd=tmp_path / "gone")
    with pytest.raises(TypeError, match="separately"):
        run_script(["echo", "a"])
    with pytest.raises(TypeError, match="separately"):
        run_script("echo", ["a"])
    with pytest.raises(TypeError, match="stub_dirs must be a list"):
        run_script("true", stub_dirs=str(tmp_path))


def test_the_plain_functions_do_not_need_pytest():
    result = run_script(sys.executable, "-c", "import sys, spawnlint.testing; print('pytest' in sys.modules)")
    assert result.stdout == "False\n"
