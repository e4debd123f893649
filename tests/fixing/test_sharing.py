"""Which files get a private copy, and which import a helper file."""

import json

import pytest
from fixing.projects import cases

CALL = 'console.log(execSync("sink", { input: "x", encoding: "utf8" }));\n'
CJS = 'const { execSync } = require("child_process");\n' + CALL
ESM = 'import { execSync } from "node:child_process";\n' + CALL
PYTHON = 'import subprocess\n\n\ndef go():\n    subprocess.run(["sink"], input=b"x")\n\n\ngo()\n'
TSCONFIG = {"strict": True, "module": "nodenext", "types": ["node"], "skipLibCheck": True}


def body(pattern, text=CJS, count=4):
    return {pattern.format(number): text for number in range(count)}


def package(**fields):
    return {"package.json": json.dumps(fields)}


def tsconfig(**options):
    return {"tsconfig.json": json.dumps({"compilerOptions": TSCONFIG | options})}


@pytest.mark.parametrize(
    ("files", "helpers"),
    **cases(
        four_tests=(body("tests/hooks/{}.test.js"), ["tests/hooks/with-input-file.js"]),
        three_tests=(body("tests/{}.test.js", count=3), []),
        sources=(body("lib/{}.js"), []),
        common_folder=(body("tests/{0}/a.test.cjs"), ["tests/with-input-file.cjs"]),
        two_top_folders=(body("tests/{}.test.js", count=2) | body("src/{}.test.js", count=2), []),
        two_kinds=(body("tests/{}.test.cjs", count=2) | body("tests/{}.test.mjs", ESM, count=2), []),
        two_packages=(body("tests/{}/a.test.js") | body("tests/{}/package.json", "{}"), []),
        node_loads_all_of_test=(body("test/unit/{}.test.js"), ["with-input-file.js"]),
        jest_loads_all_of_its_folder=(body("src/__tests__/{}.test.js"), ["src/with-input-file.js"]),
        a_glob_loads_all=(
            body("tests/{}.test.js") | package(scripts={"test": "node --test tests/*.js"}),
            ["with-input-file.js"],
        ),
        a_glob_picks_by_name=(
            body("tests/{}.test.js") | package(scripts={"test": "node --test tests/*.test.js"}),
            ["tests/with-input-file.js"],
        ),
        a_setting_loads_all=(
            body("tests/{}.test.js") | package(ava={"files": ["tests/**"]}),
            ["with-input-file.js"],
        ),
        an_unknown_runner_loads_all=(
            body("tests/{}.test.js") | package(scripts={"test": "lab tests/*"}),
            ["with-input-file.js"],
        ),
        globs_for_other_tools=(
            body("tests/{}.test.js")
            | {"vitest.config.js": "export default { test: { coverage: { exclude: ['a', 'tests/**'] } } };"}
            | package(
                files=["tests/*"],
                jest={"collectCoverageFrom": ["!tests/**"]},
                scripts={"test": "c8 -x 'tests/**' node run.js", "lint": "eslint tests/*.js"},
            ),
            ["tests/with-input-file.js"],
        ),
        fixtures=(body("tests/fixtures/{}.test.js"), []),
        scripts_among_tests=(body("tests/bin/{}.js"), []),
        automock=(body("tests/{}.test.js") | package(jest={"automock": True}), []),
        name_taken=(body("tests/{}.test.js") | {"tests/with-input-file.js": "// mine"}, []),
        ignored_by_git=(body("tests/{}.test.js") | {".gitignore": "tests/*\n!*.test.js\n"}, []),
    ),
)
def test_a_body_of_tests_shares_one_helper(sandbox, files, helpers):
    sandbox.write(package() | files)
    sandbox.run("git init -q")
    programs = [name for name, text in files.items() if CALL in text]
    sandbox.assert_same_after_fix(" && ".join(f"node {name}" for name in programs))
    assert (sandbox.helpers(), sandbox.with_copies()) == (helpers, [] if helpers else sorted(programs))


@pytest.mark.parametrize(
    ("files", "command", "specifier"),
    **cases(
        compiled=(
            package(type="module") | tsconfig(rootDir="src", outDir="../dist"),
            "tsc && node ../dist/__tests__/0.test.js",
            "../with-input-file.js",
        ),
        run_as_it_is=(package(type="module"), "tsx src/__tests__/0.test.ts", "../with-input-file.ts"),
        commonjs=(package() | tsconfig(noEmit=True), "tsx src/__tests__/0.test.ts", "../with-input-file"),
        above_the_root_of_the_build=(
            package(type="module") | tsconfig(rootDir="src/__tests__", outDir="../dist"),
            "tsx src/__tests__/0.test.ts",
            None,
        ),
    ),
)
def test_typescript_names_the_helper_as_its_tools_need(sandbox, files, command, specifier):
    sandbox.write(files | body("src/__tests__/{}.test.ts", ESM))
    sandbox.assert_same_after_fix(command)
    assert (f'from "{specifier}"' if specifier else "private copy") in sandbox.read("src/__tests__/0.test.ts")


def test_a_run_on_named_files_creates_nothing(sandbox):
    tests = body("tests/{}.test.js")
    sandbox.write(tests | {"a.cjs": CJS, "spawnlint.toml": 'javascript-helper = "feed.cjs"'})
    assert sandbox.spawnlint(f"--fix a.cjs {' '.join(tests)}").returncode == 0
    assert (sandbox.helpers(), sandbox.with_copies()) == ([], ["a.cjs", *tests])


def test_a_named_test_imports_the_helper_above_it_and_a_source_does_not(sandbox):
    sandbox.write(package() | {"tests/deep/a.test.js": CJS, "tests/deep/tool.js": CJS})
    sandbox.spawnlint("--write-helper tests/with-input-file.cjs")
    sandbox.spawnlint("--fix tests/deep/a.test.js tests/deep/tool.js")
    assert sandbox.with_copies() == ["tests/deep/tool.js"]
    assert sandbox.run("node tests/deep/a.test.js")[1] == ["file"]


def test_a_file_that_cannot_load_the_configured_helper_gets_a_copy(sandbox):
    sandbox.write({"a.cjs": CJS, "b.mjs": ESM, "spawnlint.toml": 'javascript-helper = "feed.mjs"'})
    sandbox.assert_same_after_fix("node a.cjs && node b.mjs")
    assert (sandbox.helpers(), sandbox.with_copies()) == (["feed.mjs"], ["a.cjs"])


@pytest.mark.parametrize(
    "text",
    [
        'const { execSync } = await import("child_process");\n' + CALL,
        "const require = createRequire();" + CALL,
    ],
)
def test_a_file_without_a_way_to_import_keeps_its_copy(sandbox, text):
    sandbox.write({"a.js": text, "spawnlint.toml": 'javascript-helper = "feed.cjs"'})
    assert [sandbox.spawnlint("--fix").returncode for _ in range(2)] == [0, 0]
    assert (sandbox.helpers(), sandbox.with_copies()) == ([], ["a.js"])


def test_the_output_names_what_is_created_and_says_how_to_share(sandbox):
    sandbox.write(package() | body("tests/{}.test.js") | body("lib/{}.js"))
    notes = sandbox.spawnlint("--fix").stderr
    assert "Created tests/with-input-file.js" in notes
    assert "4 files got a private copy" in notes and "javascript-helper = " in notes


@pytest.mark.parametrize(
    ("name", "text", "config"),
    [("a.mjs", ESM, 'javascript-helper = "feed.mjs"'), ("a.py", PYTHON, 'python-helper = "feed.py"')],
)
def test_configuring_a_helper_replaces_unedited_copies(sandbox, name, text, config):
    sandbox.write({name: text, "spawnlint.toml": config})
    sandbox.spawnlint("--fix --unsafe-fixes")
    as_if_configured_first = sandbox.files()
    sandbox.run("rm feed.* spawnlint.toml")
    sandbox.write({name: text})
    sandbox.spawnlint("--fix --unsafe-fixes")
    edited = sandbox.read(name).replace("0o600", "0o400").replace('"wb"', '"w+b"')
    sandbox.write({"spawnlint.toml": config, f"edited_{name}": edited})
    assert sandbox.spawnlint("--fix").returncode == 0
    assert sandbox.files() == as_if_configured_first | {f"edited_{name}": edited.encode()}


@pytest.mark.parametrize("name", ["feed.mjs", "feed.cjs", "feed.js", "feed.ts", "feed.py"])
def test_an_outdated_helper_is_refreshed_in_its_own_form(sandbox, name):
    sandbox.spawnlint(f"--write-helper {name}")
    fresh = sandbox.read(name)
    sandbox.write(package(type="module") | {name: fresh.replace("format 2", "format 1") + "\n"})
    assert "SPW003" in sandbox.spawnlint("").stdout
    assert (sandbox.spawnlint("--fix").returncode, sandbox.read(name)) == (0, fresh)
