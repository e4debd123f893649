"""The helper is found wherever a JavaScript or TypeScript file is built, published or run."""

import json

import pytest
from fixing.projects import cases

CALL = 'console.log(execSync("sink", { input: "x", encoding: "utf8" }));\n'
ESM = 'import { execSync } from "node:child_process";\n' + CALL
CJS = 'const { execSync } = require("node:child_process");\n' + CALL
MODULE = '{ "type": "module" }'
ESBUILD = "esbuild src/*.ts --outdir=dist --format=cjs --log-level=warning"
BUILD = "tsc && node dist/{} && rm -r dist"


def tsconfig(top=None, **options):
    common = {"strict": True, "types": ["node"], "skipLibCheck": True, "lib": ["es2022"]}
    return json.dumps({"compilerOptions": common | options, **(top or {})})


def published(paths, entry):
    pack = f"mkdir ../copy && tar cf - package.json {paths} | tar xf - -C ../copy"
    return f"{pack} && node ../copy/{entry} && rm -r ../copy"


@pytest.mark.parametrize(
    ("files", "command", "helpers"),
    **cases(
        one_helper_for_src=(
            {"package.json": MODULE, "src/a/a.js": ESM, "src/b/b.js": ESM},
            "node src/a/a.js && node src/b/b.js",
            ["src/with-input-file.mjs"],
        ),
        published_glob=(
            {"package.json": '{ "files": ["lib/*.js"] }', "lib/a.js": CJS},
            published("lib/*.js", "lib/a.js"),
            ["lib/with-input-file.js"],
        ),
        copied_by_a_build_script=(
            {"package.json": '{ "scripts": { "build": "mkdir dist && cp src/*.js dist" } }', "src/a.js": CJS},
            "mkdir dist && cp src/*.js dist && node dist/a.js && rm -r dist",
            ["src/with-input-file.js"],
        ),
        published_subfolder=(
            {"package.json": '{ "files": ["./src/cli/"] }', "src/cli/a.js": CJS},
            published("src/cli", "src/cli/a.js"),
            ["src/cli/with-input-file.cjs"],
        ),
        npmignore_allows_only_js=(
            {"package.json": "{}", ".npmignore": "*\n!*.js\n", "a.js": CJS},
            published("*.js", "a.js"),
            ["with-input-file.js"],
        ),
        module_syntax_without_a_type=({"a.js": ESM}, "tsx a.js", ["with-input-file.js"]),
        script_in_a_module_package=(
            {"package.json": MODULE, "bin/tool": "#!/usr/bin/env node\n" + ESM},
            "node bin/tool",
            ["bin/with-input-file.mjs"],
        ),
        dynamic_import=(
            {"package.json": MODULE, "a.js": 'const { execSync } = await import("child_process");\n' + CALL},
            "node a.js",
            ["with-input-file.mjs"],
        ),
        created_require=(
            {
                "a.mjs": 'import { createRequire } from "module";\n'
                "const require = createRequire(import.meta.url);\n" + CJS
            },
            "node a.mjs",
            ["with-input-file.mjs"],
        ),
        import_cycle=(
            {
                "a.mjs": 'import { execSync } from "child_process";\nimport "./b.mjs";\n'
                f"export function go() {{ {CALL} }}",
                "b.mjs": 'import { go } from "./a.mjs";\ngo();',
            },
            "node a.mjs",
            ["with-input-file.mjs"],
        ),
        name_taken=(
            {
                "with-input-file.js": "exports.mine = 1;",
                "a.js": 'console.log(require("./with-input-file"));\n' + CJS,
            },
            "node a.js",
            ["with-input-file-2.cjs"],
        ),
        configured_for_two_kinds=(
            {"spawnlint.toml": 'javascript-helper = "support/feed.mjs"', "a/a.mjs": ESM, "b.cjs": CJS},
            "node a/a.mjs && node b.cjs",
            ["support/feed.cjs", "support/feed.mjs"],
        ),
        extended_config=(
            {
                "package.json": MODULE,
                "config/base.json": "// shared\n"
                + tsconfig(module="nodenext", rootDir="../src/app", outDir="../dist"),
                "tsconfig.json": '{ "extends": "./config/base", /* "x": "//" */ "include": ["src/app"], }',
                "src/app/a.ts": ESM,
                "src/app/b.cts": ESM,
            },
            BUILD.format("a.js && node dist/b.cjs"),
            ["src/app/with-input-file.cts", "src/app/with-input-file.ts"],
        ),
        verbatim_commonjs=(
            {
                "package.json": "{}",
                "tsconfig.json": tsconfig(
                    module="nodenext", verbatimModuleSyntax=True, rootDir="src", outDir="dist"
                ),
                "src/a.ts": 'import cp = require("node:child_process");\nconst { execSync } = cp;\n' + CALL,
            },
            BUILD.format("a.js"),
            ["src/with-input-file.ts"],
        ),
        casts_and_listed_files=(
            {
                "package.json": MODULE,
                "tsconfig.json": tsconfig(
                    {"files": ["a.ts"]}, module="esnext", moduleResolution="bundler", outDir="dist"
                ),
                "a.ts": 'import * as cp from "node:child_process";\n'
                "export function go(deps?: Pick<typeof cp, 'execSync'>): (string | undefined)[] {\n"
                '  return [deps?.execSync("sink", { input: "x", encoding: "utf8" }),\n'
                '    deps!.execSync!("sink", { input: "x", encoding: "utf8" }),\n'
                '    (deps as typeof cp).execSync("sink", { input: "x", encoding: "utf8" })];\n'
                "}\nconsole.log(go(cp));\n",
            },
            BUILD.format("a.js"),
            ["with-input-file.ts"],
        ),
        built_by_a_second_config=(
            {
                "package.json": MODULE,
                "tsconfig.json": tsconfig(module="nodenext", noEmit=True, allowImportingTsExtensions=True),
                "tsconfig.build.json": tsconfig(module="nodenext", rootDir="src/app", outDir="dist"),
                "src/app/a.ts": ESM,
            },
            "tsc -p tsconfig.build.json && node dist/a.js && rm -r dist",
            ["src/app/with-input-file.ts"],
        ),
        built_without_bundling=(
            {"package.json": json.dumps({"scripts": {"build": ESBUILD}}), "src/a.ts": ESM},
            f"{ESBUILD} && node dist/a.js && rm -r dist",
            ["src/with-input-file.ts"],
        ),
        folder_that_is_loaded_whole=(
            {
                "main.js": 'for (const name of require("fs").readdirSync("jobs")) require("./jobs/" + name)();',
                "jobs/a.js": CJS.replace(CALL, f"module.exports = () => {CALL}"),
            },
            "node main.js",
            ["with-input-file.cjs"],
        ),
        helper_that_another_file_brings=(
            {"package.json": '{ "bin": "cli.js", "files": ["lib"] }', "cli.js": CJS, "lib/a.js": CJS},
            published("cli.js lib", "cli.js"),
            ["lib/with-input-file.cjs"],
        ),
        typescript_with_require=(
            {"a.ts": CJS, "b.cts": ESM},
            "tsx a.ts && tsx b.cts",
            ["with-input-file.cts", "with-input-file.ts"],
        ),
    ),
)
def test_the_program_still_runs(sandbox, files, command, helpers):
    sandbox.write(files)
    sandbox.assert_same_after_fix(command)
    assert sandbox.helpers() == helpers


@pytest.mark.parametrize(
    ("config", "other_import", "specifier"),
    **cases(
        no_config=(None, "", "./with-input-file.ts"),
        bundled=(tsconfig(moduleResolution="bundler", noEmit=True), "", "./with-input-file"),
        bundled_and_erasable=(
            tsconfig(moduleResolution="bundler", noEmit=True, erasableSyntaxOnly=True),
            "",
            "./with-input-file",
        ),
        rewritten=(
            tsconfig(module="nodenext", rewriteRelativeImportExtensions=True),
            "",
            "./with-input-file.ts",
        ),
        like_the_others=(tsconfig(module="commonjs"), 'import "./b.js";\n', "./with-input-file.js"),
        data_says_nothing=(tsconfig(module="nodenext"), 'import "./b.json";\n', "./with-input-file.js"),
    ),
)
def test_the_typescript_specifier(sandbox, config, other_import, specifier):
    sandbox.write(
        {"package.json": MODULE, "a.ts": other_import + ESM} | ({"tsconfig.json": config} if config else {})
    )
    sandbox.fix_all()
    assert f'from "{specifier}";' in sandbox.read("a.ts")


def test_a_helper_elsewhere_in_the_package_is_reused(sandbox):
    sandbox.write({"package.json": MODULE, "tools/a.js": ESM})
    assert sandbox.spawnlint("--write-helper src/util/with-input-file.mjs").returncode == 0
    sandbox.assert_same_after_fix("node tools/a.js")
    assert sandbox.helpers() == ["src/util/with-input-file.mjs"]


def test_a_helper_that_is_not_published_is_not_reused(sandbox):
    sandbox.write({"package.json": '{ "files": ["lib"] }', "lib/a.js": CJS})
    assert sandbox.spawnlint("--write-helper with-input-file.cjs").returncode == 0
    sandbox.assert_same_after_fix(published("lib", "lib/a.js"))


@pytest.mark.parametrize(
    ("files", "reason"),
    **cases(
        listed_singly=({"package.json": '{ "files": ["a.js"] }', "a.js": CJS}, "published"),
        only_as_bin=(
            {"package.json": '{ "files": ["lib"], "bin": { "a": "./a.js" } }', "a.js": CJS},
            "published",
        ),
        compiled_file_listed_singly=(
            {
                "package.json": '{ "files": ["dist/a.js"] }',
                "tsconfig.json": tsconfig(rootDir="src", outDir="dist"),
                "src/a.ts": ESM,
            },
            "published",
        ),
        ignored_by_git=({".gitignore": "with-*\n", "a.cjs": CJS}, "committed"),
        component=({"a.vue": f"<script>\n{ESM}</script>\n"}, "component"),
        copied_alone=({"a.cjs": CJS, "Dockerfile": 'COPY ["a.cjs", "/app/"]'}, "built"),
        no_node_types=(
            {"tsconfig.json": tsconfig(types=[]), "a.ts": f"export const go = (deps) => deps.{CALL[12:-3]};"},
            "@types/node",
        ),
        piped_to_node=({"package.json": '{ "scripts": { "a": "node - < a.js" } }', "a.js": CJS}, "built"),
        git_hook=({"hooks/pre-commit": "#!/usr/bin/env node\n" + CJS}, "built"),
        transpiled_alone=(
            {"package.json": '{ "scripts": { "build": "esbuild a.ts --outdir=dist" } }', "a.ts": ESM},
            "built",
        ),
        automock=({"package.json": '{ "jest": { "automock": true } }', "a.js": CJS}, "automock"),
        configured_name_taken=(
            {"spawnlint.toml": 'javascript-helper = "b.cjs"', "b.cjs": "", "a.cjs": CJS},
            "another file",
        ),
    ),
)
def test_held_back(sandbox, files, reason):
    sandbox.write(files)
    sandbox.assert_held_back(reason)


def test_a_component_uses_the_configured_helper(sandbox):
    page = f"<template><p>é</p></template>\n<script setup>\n{ESM}</script>\n"
    sandbox.write({"spawnlint.toml": 'javascript-helper = "feed.mjs"', "a.vue": page})
    sandbox.fix_all()
    sandbox.write({"script.mjs": sandbox.read("a.vue").split("setup>")[1].split("</script>")[0]})
    assert sandbox.run("node script.mjs") == (("x\n", ""), ["file"])


MOCKED_TEST = """
test("the mock is what runs", () => {
  execSync.mockReturnValue("mocked");
  expect(go()).toBe("mocked");
  expect(execSync).toHaveBeenCalledWith("sink", expect.objectContaining({ input: "x" }));
  expect(execSync("sink", { input: "y" })).toBe("mocked");
});
"""
GO = 'const go = () => execSync("sink", { input: "x" });\n'


@pytest.mark.parametrize(
    ("files", "command"),
    **cases(
        jest=(
            {
                "package.json": '{ "jest": {} }',
                "src/go.js": CJS.replace(CALL, GO) + "module.exports = { go };\n",
                "src/__tests__/go.js": 'jest.mock("node:child_process");\n'
                + CJS.replace(CALL, 'const { go } = require("../go");')
                + MOCKED_TEST,
            },
            "jest -i --no-cache",
        ),
        vitest=(
            {
                "package.json": MODULE,
                "src/go.ts": ESM.replace(CALL, "export " + GO),
                "test/go.test.ts": ESM.replace(CALL, 'import { go } from "../src/go";\n')
                + 'vi.mock("node:child_process", () => ({ execSync: vi.fn() }));'
                + MOCKED_TEST,
            },
            "vitest run --globals --no-cache",
        ),
    ),
)
def test_a_mocked_command_never_really_runs(sandbox, files, command):
    sandbox.write(files)
    sandbox.fix_all()
    assert sandbox.run(command)[1] == []
