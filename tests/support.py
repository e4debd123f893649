"""What the tests of the linter share."""

import re
import sys
from collections import Counter
from pathlib import Path

from spawnlint.check.files import check_bytes
from spawnlint.rules import DEFAULT_CODES, RULES
from spawnlint.settings import Settings
from spawnlint.source.kinds import kind_of
from spawnlint.testing import run_script

ROOT = Path(__file__).parent.parent
FIXTURES = sorted(path for path in (ROOT / "fixtures").glob("*/*") if ".fixed." not in path.name)
ALL_CODES = frozenset(RULES)


def lint(name, source, codes=DEFAULT_CODES, **settings):
    raw = source.encode() if isinstance(source, str) else source
    path = str(ROOT / "no-such-folder" / name)
    return check_bytes(path, kind_of(name, raw), raw, Settings(frozenset(codes), **settings))


def places(findings):
    return [(finding.location.line, finding.code) for finding in findings]


def expected_in(text):
    return Counter(
        (number, code)
        for number, line in enumerate(text.split("\n"), 1)
        for codes in re.findall(r"expect: ((?:SPW\d{3} ?)+)", line)
        for code in codes.split()
    )


def spawnlint(*arguments, cwd, env=None, **options):
    """Nothing is left in the user's cache, unless the test sets variables that say where that is."""
    env = dict(env or {})
    if "--cache-dir" not in arguments and not any("CACHE" in name or name == "HOME" for name in env):
        env["SPAWNLINT_NO_CACHE"] = "1"
    return run_script(sys.executable, "-m", "spawnlint", *arguments, cwd=cwd, env=env, **options)


def write_files(folder, files):
    for name, content in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
