import shutil

from spawnlint.testing import can_deny_read, can_symlink, run_script, shells


def test_shells_tells_installed_from_absent(tmp_path, monkeypatch):
    shutil.copy(shutil.which("sh"), tmp_path / "ksh")
    monkeypatch.setenv("PATH", str(tmp_path))
    found = shells()
    assert found.installed == {"ksh": [str(tmp_path / "ksh")]}
    assert {"sh", "bash", "dash"} <= set(found.absent)


def test_can_deny_read_agrees_with_another_program(tmp_path):
    answer = can_deny_read(tmp_path)
    assert list(tmp_path.iterdir()) == []
    (tmp_path / "secret").touch(mode=0)
    assert answer == (run_script("cat", tmp_path / "secret").returncode != 0)


def test_can_symlink_agrees_with_another_program(tmp_path):
    answer = can_symlink(tmp_path)
    assert list(tmp_path.iterdir()) == []
    assert answer == (run_script("ln", "-s", "target", tmp_path / "link").returncode == 0)
