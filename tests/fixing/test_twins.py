"""Each fixture with a fix has a twin, `name.fixed.ext`: the file after its rule's fixes, unsafe ones too.

`SPAWNLINT_WRITE_TWINS=1 pytest tests/fixing/test_twins.py -k RULE` writes the twins. Read the diff.
"""

import os

import pytest
from support import FIXTURES, spawnlint

from spawnlint.rules import RULES

FIXABLE = {rule.name: code for code, rule in RULES.items() if rule.has_fix}


@pytest.mark.parametrize(
    "path",
    [path for path in FIXTURES if path.parent.name in FIXABLE and path.is_file()],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_fixed_fixture_equals_its_twin(path, tmp_path):
    twin, copy = path.with_suffix(f".fixed{path.suffix}"), tmp_path / path.name
    copy.write_bytes(before := path.read_bytes())
    flags = "--isolated", "--fix", "--unsafe-fixes", "--select", FIXABLE[path.parent.name]
    result = spawnlint(*flags, path.name, cwd=tmp_path)
    assert result.returncode in (0, 1), result.stderr
    after = copy.read_bytes()
    if os.environ.get("SPAWNLINT_WRITE_TWINS"):
        twin.unlink(missing_ok=True) if after == before else twin.write_bytes(after)
    assert after.decode() == (twin.read_bytes() if twin.exists() else before).decode()
    assert twin.exists() == (after != before)
