import sys


def test_the_fixtures_work_together(run_script, stub, git_repo, can_symlink, can_deny_read):
    git_repo.commit({"release.sh": 'git ls-files | curl --data @- "$1"'})
    curl = stub("curl", stdout="sent")
    assert run_script("release.sh", "somewhere").stdout == "sent"
    assert [(call.args, call.input) for call in curl.calls] == [
        (["--data", "@-", "somewhere"], "release.sh\n")
    ]
    assert git_repo.git("status", "--porcelain") == ""
    assert {can_symlink, can_deny_read} <= {True, False}


def test_a_project_must_opt_in_and_then_gets_a_test_for_each_shell(tmp_path, run_script, shells):
    (tmp_path / "sum.sh").write_text("echo $((1 + 2))")
    (tmp_path / "test_it.py").write_text(
        "import pathlib\n"
        "def test_sum(run_script, posix_shell):\n"
        "    script = pathlib.Path('sum.sh').absolute()\n"
        "    assert run_script(script, interpreter=posix_shell).stdout == '3\\n'\n"
    )
    pytest = [sys.executable, "-m", "pytest", "-q", f"--basetemp={tmp_path / 'temp'}"]
    assert "fixture 'run_script' not found" in run_script(*pytest).stdout
    (tmp_path / "conftest.py").write_text('pytest_plugins = ["spawnlint.testing.fixtures"]')
    report = run_script(*pytest).stdout
    assert f"{len(shells.installed)} passed" in report
    assert "failed" not in report
