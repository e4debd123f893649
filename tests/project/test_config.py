import json

import pytest
from support import spawnlint, write_files

PY = 'import subprocess\nsubprocess.run(["jq"], input=b"x")\n'


def found(folder, *flags):
    done = spawnlint("--output-format", "json", *flags, cwd=folder)
    assert done.stderr == ""
    return [f"{finding['path']} {finding['code']}" for finding in json.loads(done.stdout)]


def test_the_nearest_config_applies_and_extends_another(tmp_path):
    write_files(
        tmp_path,
        {
            "pyproject.toml": '\ufeff[tool.spawnlint]\r\nextend-select = ["SPW208"]\r\nexclude = ["b/skipped"]',
            "a/pyproject.toml": "[project]\ndependencies = ['spawnlint']",
            "b/spawnlint.toml": 'extend = "../pyproject.toml"\nignore = ["SPW102"]',
            "c/spawnlint.toml": "",
            **dict.fromkeys(["a/x.py", "b/x.py", "b/skipped/x.py", "c/x.py"], PY),
        },
    )
    assert found(tmp_path) == ["a/x.py SPW102", "a/x.py SPW208", "b/x.py SPW208", "c/x.py SPW102"]
    assert found(tmp_path / "b") == ["x.py SPW208"]
    assert found(tmp_path, "--isolated", "b/x.py") == ["b/x.py SPW102"]
    assert found(tmp_path, "--config", "b/spawnlint.toml", "c") == ["c/x.py SPW208"]
    assert found(tmp_path, "--select", "SPW102", "b") == ["b/x.py SPW102"]


@pytest.mark.parametrize(
    ("pattern", "left"),
    [
        ("tests/*", ["src/test_b.py", "src/tests/c.py"]),
        ("tests", ["src/test_b.py"]),
        ("./src/", ["tests/deep/a.py"]),
        ("test_*.py", ["src/tests/c.py", "tests/deep/a.py"]),
        ("**/tests/**", ["src/test_b.py"]),
    ],
)
@pytest.mark.parametrize("setting", ['exclude = ["{}"]', 'per-file-ignores = {{ "{}" = ["SPW1"] }}'])
def test_globs(tmp_path, setting, pattern, left):
    files = dict.fromkeys(["tests/deep/a.py", "src/test_b.py", "src/tests/c.py"], PY)
    write_files(tmp_path, {"spawnlint.toml": setting.format(pattern), **files})
    expected = [f"{name} SPW102" for name in left]
    assert found(tmp_path) == found(tmp_path, "--force-exclude", *files) == expected


def test_named_files_are_checked_unless_forced_out(tmp_path):
    files = dict.fromkeys(["gen/a.py", "node_modules/b.py", "env/c.py"], PY)
    write_files(tmp_path, {"env/pyvenv.cfg": "", **files})
    assert len(found(tmp_path, "--exclude", "gen", *files)) == 3
    assert found(tmp_path, "--exclude", "gen", "--force-exclude", *files) == []


def test_wrappers(tmp_path):
    write_files(
        tmp_path,
        {
            "spawnlint.toml": '[wrappers]\n"shop.process.run" = "subprocess.run"\n"lib/exec.start" = "spawnSync"',
            "src/shop/a.py": "from .process import run as go\ngo([], input=x)\ngo([])",
            "src/shop/deep/b.py": "from .. import process\nprocess.run([], input=x)",
            "c.py": "import shop.process\nshop.process.run([], input=x)",
            "d.py": "from other.process import run\nrun([], input=x)",
            "lib/e.mjs": 'import { start } from "./exec.js";\nstart("jq", { input });',
            "f.cjs": 'require("./lib/exec").start("jq", [], { input });\nrequire("./exec").start({ input });',
        },
    )
    assert found(tmp_path) == [
        "c.py SPW102",
        "f.cjs SPW101",
        "lib/e.mjs SPW101",
        "src/shop/a.py SPW102",
        "src/shop/deep/b.py SPW102",
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("extend_select = []", "unknown key 'extend_select'; did you mean 'extend-select'?"),
        ('ignore = ["SPW110"]', "`ignore`: unknown rule 'SPW110'; did you mean"),
        ('select = "SPW101"', '`select` must be a list of strings; did you mean ["SPW101"]?'),
        ('per-file-ignores = { "a" = "SPW1" }', 'per-file-ignores."a"` must be a list'),
        ('wrappers = { "a.b" = "subprocess.rn" }', "did you mean 'subprocess.run'?"),
        ('wrappers = { a.b = "subprocess.run" }', "in quotes"),
        ('python-helper = "helpers"', "ending in .py"),
        ('extend = "spawnlint.toml"', "leads in a circle"),
        ('extend = "gone.toml"', "gone.toml: No such file"),
        ("select = [", "not valid TOML"),
        ("select = []".encode("utf-16"), "UTF-8"),
    ],
)
def test_broken_config_names_the_file_and_the_cause(tmp_path, text, cause):
    write_files(tmp_path, {"sub/spawnlint.toml": text, "sub/a.py": PY})
    done = spawnlint(cwd=tmp_path)
    assert done.returncode == 2
    assert "spawnlint.toml: " in done.stderr
    assert cause in done.stderr


def test_settings_in_package_json_come_after_the_toml_files(tmp_path):
    manifest = '\ufeff{"name": "a",\r\n"spawnlint": {"select": ["SPW208"], "exclude": ["skipped"]}}'
    files = {
        "package.json": manifest,
        "uses/package.json": '{"devDependencies": {"spawnlint": "1"}}',
        "both/package.json": manifest,
        "both/pyproject.toml": "[tool.spawnlint]",
        "child/spawnlint.toml": 'extend = "../package.json"',
    }
    write_files(tmp_path, files | {f"{folder}/a.py": PY for folder in ("uses", "both", "child", "skipped")})
    assert found(tmp_path) == ["both/a.py SPW102", "child/a.py SPW208", "uses/a.py SPW208"]


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        ('{"extendSelect": []}', "did you mean 'extend-select'?"),
        ('{"tests": "e2e"}', 'did you mean ["e2e"]?'),
        ('{"baseline": null}', "`baseline` must be a path"),
        ('["SPW101"]', "`spawnlint` must be a table"),
        ("{,}", "not valid JSON"),
    ],
)
def test_broken_settings_in_package_json(tmp_path, value, cause):
    write_files(tmp_path, {"package.json": f'{{"spawnlint": {value}}}'})
    done = spawnlint(cwd=tmp_path)
    assert (done.returncode, "package.json: " in done.stderr, cause in done.stderr) == (2, True, True)


def test_a_wrapper_that_matches_nothing_warns_in_a_run_on_the_whole_tree(tmp_path):
    config = "".join(f'"{name}" = "subprocess.run"\n' for name in ("shop.process.run", "shop.proces.run"))
    write_files(
        tmp_path, {"spawnlint.toml": "[wrappers]\n" + config, "shop/a.py": "from .process import run"}
    )
    done = spawnlint(cwd=tmp_path)
    assert done.returncode == 0
    assert (
        done.stderr
        == "spawnlint: warning: spawnlint.toml: `wrappers` names `shop.proces.run`, which matched nothing\n"
    )
    assert spawnlint("shop", cwd=tmp_path).stderr == spawnlint("shop/a.py", cwd=tmp_path).stderr == ""


def test_each_file_has_the_baseline_of_its_config(tmp_path):
    write_files(tmp_path, {"old/spawnlint.toml": 'baseline = "known.json"', "old/a.py": PY, "b.py": PY})
    assert "`--write-baseline` creates" in spawnlint(cwd=tmp_path).stderr
    assert spawnlint("--write-baseline", "old/known.json", cwd=tmp_path).returncode == 0
    assert found(tmp_path) == ["b.py SPW102"]
    assert found(tmp_path, "--no-baseline") == ["b.py SPW102", "old/a.py SPW102"]
