import json
import os

import pytest
from support import spawnlint, write_files

from spawnlint.testing import git_repo

PY = 'import subprocess\nsubprocess.run(["jq"], input=b"x")\n'


def changed(repo, *paths):
    done = spawnlint("--output-format=json", "--changed-since", "start", *paths, cwd=repo, env=repo.env)
    return [os.path.basename(finding["path"]) for finding in json.loads(done.stdout)]


@pytest.mark.skipif(os.name != "posix", reason="needs links")
def test_a_path_through_a_link(tmp_path):
    repo = git_repo(tmp_path / "real", {"old.py": PY})
    repo.git("tag", "start")
    repo.commit({"src/new.py": PY})
    (tmp_path / "link").symlink_to("real")
    assert changed(repo, tmp_path / "link") == changed(repo, tmp_path / "link/src/new.py") == ["new.py"]


def test_submodules(tmp_path):
    library, repo = (
        git_repo(tmp_path / "library", {"edited.py": "", "old.py": PY}),
        git_repo(tmp_path / "app"),
    )
    add = "-c", "protocol.file.allow=always", "submodule", "add", library.path
    repo.git(*add, "one")
    repo.commit()
    repo.git("tag", "start")
    assert changed(repo) == []
    write_files(repo.path, {"one/committed.py": PY})
    repo.git("-C", "one", "add", ".")
    repo.git("-C", "one", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "Add a file")
    write_files(repo.path, {"one/edited.py": PY, "one/untracked.py": PY})
    repo.git(*add, "two")
    assert changed(repo) == ["committed.py", "edited.py", "untracked.py", "old.py"]
