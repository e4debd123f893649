"""Each project in projects/ gives the findings that its `expect:` comments mark, however it is checked."""

import pytest
from imports.tables import assert_gives_marked_findings, read_tables

PROJECTS = read_tables()


@pytest.mark.parametrize("name", PROJECTS)
def test_findings_are_those_marked(tmp_path, name):
    assert_gives_marked_findings(tmp_path, PROJECTS[name])
