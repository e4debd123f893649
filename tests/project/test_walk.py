import os
import random

import pytest
from support import write_files

from spawnlint.project.project import Project
from spawnlint.project.walk import walk

NAMES = ["a", "b", "ab", "a b", "[a]", "!a"]
PIECES = [
    "a",
    "b",
    "*",
    "**",
    "?",
    "[ab]",
    "[!a]",
    "[a-b]*",
    "a*",
    "*b",
    "*.py",
    "a.py",
    "a*a",
    "a*.py",
    "*a*b*",
    "\\!a",
    "\\[a]",
    "a\\ b",
]


def walked(folder):
    def fail(path, error):
        raise error

    return sorted(
        os.path.relpath(path, folder).replace(os.sep, "/") for path, _ in walk(str(folder), Project(), fail)
    )


def gitignore(chance):
    def pattern():
        body = "/".join(chance.choices(PIECES, k=chance.choice([1, 1, 2, 3])))
        return chance.choice(["", "", "!", "/", "!/", "#"]) + body + chance.choice(["", "", "/", " "])

    return chance.choice(["\n", "\r\n", "\r\r\n"]).join(pattern() for _ in range(chance.randint(1, 4)))


def test_ignore_files_mean_what_they_mean_to_git(git_repo):
    chance, sizes = random.Random(1), set()
    paths = {"/".join(chance.choices(NAMES, k=chance.randint(1, 4))) + ".py" for _ in range(150)}
    write_files(git_repo.path, dict.fromkeys(paths, ""))
    for _ in range(int(os.environ.get("SPAWNLINT_FUZZ_ROUNDS", "120"))):
        ignores = {name: gitignore(chance) for name in (".gitignore", "a/.gitignore", ".git/info/exclude")}
        write_files(git_repo.path, ignores)
        listed = git_repo.git("ls-files", "-z", "--others", "--exclude-standard").split("\0")
        expected = sorted(name for name in listed if name.endswith(".py"))
        assert walked(git_repo.path) == expected, ignores
        sizes.add(len(expected))
    assert len(sizes) > 20


def test_what_a_walk_skips(tmp_path):
    kept = [".github/a.js", "BUILD.PY", "bin/tool", "venv/not_one.py"]
    skipped = [
        "node_modules/a.js",
        "x/pyvenv.cfg",
        "x/a.py",
        "y/conda-meta/a",
        "y/a.py",
        "build/a.py",
        "notes.md",
    ]
    write_files(tmp_path, {".gitignore": "build/", **dict.fromkeys(kept + skipped, "")})
    assert walked(tmp_path) == kept


@pytest.mark.parametrize("start", [".", "src"])
def test_tracked_files_are_not_ignored(git_repo, start):
    git_repo.commit(dict.fromkeys(["src/gen/tracked.py", "src/node_modules/a.js"], ""))
    write_files(git_repo.path, {".gitignore": "gen\nnode_modules", "src/gen/untracked.py": ""})
    assert [name.removeprefix("src/") for name in walked(git_repo.path / start)] == ["gen/tracked.py"]


@pytest.mark.parametrize("index", ["--index-version=2", "--index-version=4", "--split-index"])
def test_tracked_files_are_found_in_every_form_of_index(git_repo, index):
    git_repo.commit(dict.fromkeys(["a/first.py", "a/gen/tracked.py", "a/one.py"], ""))
    write_files(git_repo.path, {".gitignore": "gen\none.py", "gen/untracked.py": ""})
    git_repo.git("update-index", index)
    assert walked(git_repo.path) == ["a/first.py", "a/gen/tracked.py", "a/one.py"]


def test_only_a_line_feed_ends_a_line_of_gitignore(tmp_path):
    write_files(tmp_path, {".gitignore": "Icon\r\r\nout\r\n", "src/Icon/a.js": "", "out/b.js": ""})
    assert walked(tmp_path) == ["src/Icon/a.js"]
