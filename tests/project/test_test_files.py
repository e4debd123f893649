import pytest
from support import write_files

from spawnlint.project.project import Project
from spawnlint.project.walk import walk

TESTS = [
    *(
        "tests/a.py",
        "src/test/deep/a.js",
        "integration-tests/a.ts",
        "e2e/a.ts",
        "a/__tests__/a.js",
        "__mocks__/fs.js",
    ),
    *("conftest.py", "test_a.py", "a_test.py", "app/tests.py", "a.test.tsx", "a.spec.mjs", "a.e2e-spec.ts"),
]
OTHERS = [
    "latest.py",
    "contests/a.py",
    "testing/a.py",
    "scripts/test.js",
    "scripts/test-all.js",
    "inspect.js",
]


def those_taken_for_tests(top):
    jobs = dict(walk(str(top), Project(), print))
    assert jobs == {path: Project().settings_for(path) for path in jobs}, "a named file gets the same answer"
    return {path.removeprefix(f"{top}/") for path, settings in jobs.items() if settings.is_test}


@pytest.mark.parametrize("mark", [".git/HEAD", "package.json", "pyproject.toml", None])
def test_the_usual_names_count_only_within_the_project(tmp_path, monkeypatch, mark):
    top = tmp_path / "tests/checkout"
    write_files(top, dict.fromkeys([*TESTS, *OTHERS, *([mark, "e2e/package.json"] if mark else [])], ""))
    monkeypatch.chdir(tmp_path if mark else top)
    assert those_taken_for_tests(top) == set(TESTS)


@pytest.mark.parametrize(
    ("globs", "expected"),
    [("[]", set()), ('["/checks", "*.it.js", "!checks/tools"]', {"checks/deep/a.py", "src/a.it.js"})],
)
def test_the_setting_replaces_the_usual_names(tmp_path, globs, expected):
    files = [*TESTS, "checks/deep/a.py", "checks/tools/a.py", "src/a.it.js", "src/checks/a.py"]
    write_files(tmp_path, {"spawnlint.toml": f"tests = {globs}", **dict.fromkeys(files, "")})
    assert those_taken_for_tests(tmp_path) == expected
