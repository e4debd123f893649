import pytest

from spawnlint.testing import git_repo


def test_the_same_history_has_the_same_id_and_copies_are_independent(tmp_path):
    one, two = (git_repo(tmp_path / name, {"src/a.txt": "a"}) for name in ("one", "two"))
    assert one.git("rev-parse", "main") == two.git("rev-parse", "main")
    one.commit({"b.bin": b"\0"}, "Add b")
    assert one.git("log", "--format=%s").splitlines() == ["Add b", "Add files", "Start"]
    assert (two.git("ls-files"), two.git("status", "--porcelain")) == ("src/a.txt", "")
    assert one.git("fsck", "--strict") == ""


def test_is_blind_to_the_users_config_and_git_variables(tmp_path, monkeypatch):
    other = git_repo(tmp_path / "other")
    home = tmp_path / "home"
    (home / ".config/git").mkdir(parents=True)
    (home / ".config/git/ignore").write_text("*.txt\n")
    (home / ".gitconfig").write_text("not a valid config")
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.setenv("GIT_DIR", str(other.path / ".git"))
    monkeypatch.setenv("GIT_AUTHOR_NAME", "Someone Else")
    repo = git_repo(tmp_path / "repo", {"a.txt": "a"})
    assert repo.git("ls-files") == "a.txt"
    assert repo.git("log", "-1", "--format=%an %at %ct") == "Test Author 946684800 946684800"
    assert other.git("rev-list", "--count", "HEAD") == "1"


def test_a_failed_git_command_raises_with_gits_words(tmp_path):
    with pytest.raises(RuntimeError, match="no-such-branch"):
        git_repo(tmp_path).git("switch", "no-such-branch")


def test_an_existing_repository_is_not_overwritten(tmp_path):
    git_repo(tmp_path)
    with pytest.raises(FileExistsError):
        git_repo(tmp_path)
