import pytest
from fixing.projects import Sandbox


@pytest.fixture
def sandbox(tmp_path, monkeypatch):
    box = Sandbox(tmp_path.resolve())
    monkeypatch.chdir(box.root)
    return box
