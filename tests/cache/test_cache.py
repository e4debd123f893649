"""The cache never changes a result, and trouble with it costs only time."""

import json
import marshal
import os
import pickle
import random
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from support import spawnlint, write_files

from spawnlint.check import batches, cache_file, scan
from spawnlint.check.cache import Cache
from spawnlint.check.cache_file import CacheFile
from spawnlint.check.outcome import Skipped
from spawnlint.modules import stamps
from spawnlint.project.project import Project
from spawnlint.project.walk import walk

WRAPPER = 'import { spawnSync } from "node:child_process";\nexport const run = (options) => spawnSync("cat", [], options);\n'
HARMLESS = WRAPPER.replace("[], options", "[], {     }")
CALLER = 'import { run } from "./proc.js";\nrun({ input: "x" });\n'

NAMES = ["a", "b", "c", "lib/index", "lib/d", "lib"]
JAVASCRIPT = [
    WRAPPER,
    HARMLESS,
    "\n\n" + WRAPPER,
    'export * from "{}";\n',
    'export { run, options } from "{}";\n',
    'import { run as inner } from "{}";\nexport function run(options) {\n  return inner({ ...options });\n}\n',
    'import { run } from "{}";\nrun({ input: "x" });\n',
    'import { run, options } from "{}";\nrun(options);\n',
    'import { options } from "{}";\nimport { execSync } from "child_process";\nexecSync("node hook.js", options);\n',
    'export const options = { input: "x" };\n' + WRAPPER,
    'export const options = { cwd: "xyz" };\n' + WRAPPER,
    WRAPPER + 'run({ input: "own" });\n',
    "// @generated\n" + WRAPPER,
    "export const run = (;\n",
]
PYTHON_WRAPPER = "import subprocess\n\n\ndef run(*argv, **options):\n    subprocess.run(argv, **options)\n"
PYTHON = [
    PYTHON_WRAPPER,
    PYTHON_WRAPPER.replace("argv, **options)\n", "argv)\n"),
    PYTHON_WRAPPER + "\n\nOPTIONS = {'input': b'x'}\n",
    "from {} import *\n",
    "from {} import run\nrun('cat', input=b'x')\n",
    "from {} import run\nrun('cat')\n",
    "import {} as other\n\n\ndef run(*argv, **options):\n    other.run(*argv, **options)\n",
    "import subprocess\nfrom {} import OPTIONS\nsubprocess.run(['cat'], **OPTIONS)\n",
    "import lib\nlib.d.run('cat', input=b'x')\n",
]
OTHER_FILES = {
    "tsconfig.json": [
        *(json.dumps({"compilerOptions": {"paths": {"@x": [f"./{name}"]}}}) for name in NAMES),
        "{",
    ],
    "spawnlint.toml": ['ignore = ["SPW102"]', 'extend-select = ["SPW208"]', "tests = ['a.*']", ""],
    "hook.js": ["process.stdin.unref();", "process.stdin.resume();"],
    ".gitattributes": ["b.* linguist-generated", ""],
}


@pytest.fixture
def project(tmp_path, monkeypatch):
    (tmp_path / "project/.git").mkdir(parents=True)
    monkeypatch.chdir(tmp_path / "project")
    return tmp_path / "project"


@pytest.fixture
def checked(monkeypatch):
    """The names of the files that were not answered from the cache."""
    names, check_batch = [], batches.check_batch

    def noting(jobs):
        names.extend(os.path.basename(path) for path, _ in jobs)
        return check_batch(jobs)

    monkeypatch.setattr(batches, "check_batch", noting)
    monkeypatch.setattr(scan, "_cores", lambda: 1)
    return names


def run(project, *, cached=True, only=None):
    time.sleep(stamps._CLOCK_TICK / 1e9)  # a file that has only just changed is not trusted
    jobs = [
        job for job in walk(str(project), Project(), None, lambda _: None) if only is None or only(job[0])
    ]
    file = CacheFile(str(project.parent / "cache"), "key") if cached else None
    outcomes = scan.scan(jobs, lambda _: None, Cache(file))
    return sorted(each for outcome in outcomes if not isinstance(outcome, Skipped) for each in outcome), sum(
        isinstance(outcome, Skipped) for outcome in outcomes
    )


def codes(result):
    return [finding.code for finding in result[0]]


def change_something(project, chance, language):
    extension, texts = (
        (".py", PYTHON) if language == "python" else (chance.choice([".ts", ".ts", ".js"]), JAVASCRIPT)
    )
    name = chance.choice(NAMES).replace("index", "__init__" if language == "python" else "index") + extension
    present = sorted(path for path in project.rglob("*") if path.is_file())
    match chance.choice(["write"] * 6 + ["rename", "delete", "other"]):
        case "rename" if present:
            (project / name).parent.mkdir(exist_ok=True)
            sources = [path for path in project.rglob("*" + extension) if path.name not in OTHER_FILES]
            if sources:
                chance.choice(sorted(sources)).rename(project / name)
        case "delete" if present:
            chance.choice(present).unlink()
        case "other":
            name = chance.choice(sorted(OTHER_FILES))
            write_files(project, {name: chance.choice(OTHER_FILES[name])})
        case _:
            target = chance.choice(NAMES).removesuffix("/index")
            up = "../" if "/" in name else "./"
            specifier = (
                target.replace("/", ".")
                if language == "python"
                else chance.choice([up + target] * 3 + ["@x"])
            )
            write_files(project, {name: chance.choice(texts).replace("{}", specifier)})


@pytest.mark.parametrize("language", ["javascript", "python"])
@pytest.mark.parametrize("seed", range(int(os.environ.get("SPAWNLINT_CACHE_SEEDS", "2"))))
def test_random_changes_give_the_same_results_with_and_without(project, checked, monkeypatch, language, seed):
    monkeypatch.setattr(stamps, "_CLOCK_TICK", 10_000_000)
    chance, across_files, reused = random.Random(seed), 0, 0
    for step in range(60):
        if step % 15 == 0:  # so that there is often something to find
            js, py = (
                {"a.ts": WRAPPER, "b.ts": JAVASCRIPT[6].replace("{}", "./a")},
                PYTHON[4].replace("{}", "a"),
            )
            write_files(project, {"a.py": PYTHON_WRAPPER, "b.py": py} if language == "python" else js)
        for _ in range(chance.choice([1, 1, 2])):
            change_something(project, chance, language)
        # As a hook does, some runs look at only a part of the project.
        only = (lambda path: "lib" not in os.path.relpath(path)) if chance.random() < 0.3 else None
        checked.clear()
        cached = run(project, only=only)
        reused -= len(checked)
        checked.clear()
        assert cached == run(project, cached=False, only=only), f"step {step}"
        reused += len(checked)
        across_files += any(label.path != each.path for each in cached[0] for label in each.labels)
    assert across_files >= 1
    assert reused >= 30


def test_only_what_a_change_can_reach_is_checked_again(project, checked):
    write_files(
        project,
        {
            "proc.js": WRAPPER,
            "main.js": CALLER,
            "other.js": "1;\n",
            "top.js": 'import { x } from "./other.js";',
        },
    )
    first = run(project)
    assert (codes(first), len(checked)) == (["SPW101"], 4)
    checked.clear()
    assert (run(project), checked) == (first, [])
    write_files(project, {"other.js": "2;\n"})
    assert (run(project), checked) == (first, ["other.js"])


@pytest.mark.parametrize("name", ["proc.js", "main.js"])
def test_an_edit_that_keeps_size_and_modification_time_is_noticed(project, name):
    write_files(project, {"proc.js": WRAPPER, "main.js": CALLER})
    assert codes(run(project)) == ["SPW101"]
    before = (project / name).stat()
    write_files(project, {name: HARMLESS if name == "proc.js" else CALLER.replace("input", "shell")})
    os.utime(project / name, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert (project / name).stat().st_size == before.st_size
    assert codes(run(project)) == []


def test_a_new_spawnlint_does_not_trust_the_old_one(project, checked, monkeypatch, tmp_path):
    write_files(tmp_path, {"package/rules/rule.py": "1"})
    monkeypatch.setattr(cache_file, "_PACKAGE", str(tmp_path / "package"))
    write_files(project, {"main.js": CALLER})
    run(project), run(project)
    assert checked == ["main.js"]
    write_files(tmp_path, {"package/rules/rule.py": "2"})
    run(project)
    assert checked == ["main.js"] * 2


@pytest.mark.skipif(sys.platform != "linux", reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
@pytest.mark.parametrize("method", ["fork", "spawn"])
def test_what_workers_learn_is_kept(project, monkeypatch, method):
    write_files(project, {"proc.js": WRAPPER, **{f"main{number}.js": CALLER for number in range(12)}})
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    monkeypatch.setattr(scan, "START_METHOD", method)
    monkeypatch.setattr(scan, "_WORKERS_PAY_FROM", {method: (2, 0)})
    monkeypatch.setattr(scan, "_cores", lambda: 2)
    assert codes(run(project)) == ["SPW101"] * 12
    write_files(project, {"proc.js": HARMLESS})
    assert codes(run(project)) == []


class Runs:
    def __reduce__(self):
        return os.mkdir, ("ran",)


DAMAGE = {
    "empty": lambda raw: b"",
    "cut short": lambda raw: raw[: len(raw) // 2],
    "one byte changed": lambda raw: raw.replace(b"SPW101", b"SPW102"),
    "a pickle": lambda raw: pickle.dumps(Runs()),
    "code": lambda raw: marshal.dumps(compile("import os; os.mkdir('ran')", "", "exec")),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_passed_over(project, damage):
    write_files(project, {"proc.js": WRAPPER, "main.js": CALLER})
    expected = run(project)
    [file] = (project.parent / "cache").iterdir()
    file.write_bytes(DAMAGE[damage](file.read_bytes()))
    assert run(project) == expected
    assert not (project / "ran").exists()


@pytest.mark.skipif(not hasattr(os, "getuid") or os.getuid() != 0, reason="only root can give a file away")
def test_the_file_of_another_user_is_not_read(project, checked):
    write_files(project, {"main.js": CALLER})
    run(project)
    os.chown(next((project.parent / "cache").iterdir()), 12345, 12345)
    run(project)
    assert checked == ["main.js"] * 2


def command(project, *flags, **env):
    result = spawnlint("--output-format", "json", *flags, cwd=project, env=env)
    assert (result.returncode, result.stderr) == (1, "")
    return json.loads(result.stdout)


@pytest.mark.skipif(sys.platform != "linux", reason="uses Linux's folders")
def test_where_the_command_keeps_it(project, tmp_path):
    write_files(project, {"proc.js": WRAPPER, "main.js": CALLER})
    home, named = tmp_path / "home", tmp_path / "named"
    default = {"HOME": home, "SPAWNLINT_CACHE_DIR": None, "SPAWNLINT_NO_CACHE": None}
    expected = command(project, "--no-cache", **default)
    assert command(project, **default | {"SPAWNLINT_NO_CACHE": "1"}) == expected
    assert not home.exists()
    assert command(project, **default) == command(project, **default) == expected
    assert command(project, "--cache-dir", named / "flag", **default) == expected
    assert command(project, **default | {"SPAWNLINT_CACHE_DIR": named / "variable"}) == expected
    folders = {path.parent for path in tmp_path.rglob("*.spawnlint-cache")}
    assert folders == {home / ".cache/spawnlint", named / "flag", named / "variable"}
    for unusable in (project / "main.js", "/proc/none", "/sys"):
        assert command(project, "--cache-dir", unusable) == expected


@pytest.mark.skipif(sys.platform == "win32", reason="limits the size of files")
def test_a_full_disk_leaves_nothing_behind(project):
    import resource

    write_files(project, {"proc.js": WRAPPER, "main.js": CALLER})
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (100, limits[1]))
    try:
        result = run(project)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert (codes(result), list((project.parent / "cache").iterdir())) == (["SPW101"], [])


def test_runs_at_once_agree(project, tmp_path):
    write_files(project, {"proc.js": WRAPPER, "main.js": CALLER})
    with ThreadPoolExecutor(4) as pool:
        results = list(pool.map(lambda _: command(project, "--cache-dir", tmp_path / "cache"), range(6)))
    assert results == [command(project, "--no-cache")] * 6


def test_the_oldest_projects_go_when_the_folder_is_full(tmp_path, monkeypatch):
    monkeypatch.setattr(cache_file, "LARGEST_CACHE", 1_000_000)
    write_files(tmp_path, {"not-ours": "x" * 2_000_000})
    files = [CacheFile(str(tmp_path), str(number)) for number in range(5)]
    for file in files:
        file.save("x" * 400_000)
        time.sleep(0.01)
    assert [file.load() is not None for file in files] == [False, False, False, True, True]
    assert (tmp_path / "not-ours").exists()
