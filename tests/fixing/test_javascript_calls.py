"""Ways to write a call, and the top of a file, in JavaScript."""

import re

import pytest
from fixing.projects import cases

CP = 'const cp = require("child_process");\n'
ARGS = '("sink", { input: "x", encoding: "utf8" })'
# In a file of its own, where the linter cannot see that the method needs its `this`.
DEPS = CP + "module.exports = { cp, execSync(...all) { return this.cp.execSync(...all); } };"
LICENCE = "/**\n * Copyright someone.\n" + " * Many more words of the licence.\n" * 10 + " */\n"


def injected(expression):
    """A function of `deps`, called with an object whose method needs its `this`."""
    return f'exports.go = (deps) => {expression};\nconsole.log(exports.go(require("./deps.cjs")));\n'


@pytest.mark.parametrize(
    "code",
    **cases(
        sequence=CP + f"console.log((0, cp.execSync){ARGS});",
        minified='"use strict";var c=require("child_process");'
        f"function f(){{return(0,c.execSync){ARGS}}}console.log(f())",
        keyword_then_bracket=CP + f"function f(){{return(cp).execSync{ARGS}}}console.log(f())",
        computed=CP + f'console.log(cp["execSync"]{ARGS});',
        choice=CP + f"console.log((process.env.NO ? cp.execFileSync : cp.execSync){ARGS});",
        call=CP + 'console.log(cp.execSync.call(null, "sink", { input: "x" }));',
        apply=CP + 'console.log(cp.execSync.apply(cp, ["sink", { input: "x" }]));',
        reflect=CP + 'console.log(Reflect.apply(cp.execSync, cp, ["sink", { input: "x" }]));',
        template=CP + f"console.log(`${{cp.execSync{ARGS}}}`);",
        replaced_on_the_module=CP + f"const go = () => cp.execSync{ARGS};\ngo();\n"
        "cp.execSync = function () { return this === cp; };\nconsole.log(go());",
        private_field=CP + f"class A {{ #cp = cp; go() {{ return this.#cp.execSync{ARGS}; }} }}\n"
        "console.log(new A().go());",
        bracket_first=f'(function () {{ console.log(require("child_process").execSync{ARGS}) }})()\n',
        semicolon_on_next_line="const cp = require('child_process')\n"
        f";[1].map(() => console.log(cp.execSync{ARGS}))\n",
        directive_without_semicolon=f"'use strict'\nrequire('child_process').execSync{ARGS}\n"
        "console.log((function () { return this })())\n",
        comment_after_require=CP[:-1] + f" /* two\nlines */ console.log(cp.execSync{ARGS});",
        long_licence=LICENCE
        + f'function go() {{ return require("child_process").execSync{ARGS}; }}\nconsole.log(go());',
        hoisted_function="console.log(go());\n"
        f'function go() {{ return require("child_process").execSync{ARGS}; }}',
        lone_cr=CP.replace("\n", "\r") + f"console.log(cp.execSync{ARGS});\r",
        comment_at_the_end=CP + f"console.log(cp.execSync{ARGS}) // the end",
        early_return=CP + f"console.log(cp.execSync{ARGS});\nreturn;\n",
        globals_shadowed=CP + f"const process = 1, Buffer = 2, Object = 3;\nconsole.log(cp.execSync{ARGS});",
        two_names_taken=CP + f"const withInputFile = 1, withInputFile2 = 2;\nconsole.log(cp.execSync{ARGS});",
    ),
)
def test_the_call_means_the_same(sandbox, code):
    sandbox.write({"main.cjs": code})
    sandbox.assert_same_after_fix("node main.cjs")


@pytest.mark.parametrize(
    "code",
    **cases(
        receiver=injected(f"deps.execSync{ARGS}"),
        receiver_in_brackets=injected(f"(deps.execSync){ARGS}"),
        receiver_over_lines=injected(f"deps\n  .execSync{ARGS}"),
        optional_call=injected(f"deps.execSync?.{ARGS}") + "console.log(exports.go({}));",
        optional_chain=injected(f"deps?.execSync{ARGS}.length") + "console.log(exports.go());",
        optional_chain_without_the_method=injected(f"deps?.execSync{ARGS}")
        + "try { exports.go({}); } catch (error) { console.log(error.name); }",
        optional_twice=injected(f"deps?.execSync?.{ARGS}") + "console.log(exports.go());",
        optional_early=injected(f"deps?.cp.execSync{ARGS}") + "console.log(exports.go());",
        default_module=CP + f"exports.go = (deps = cp) => deps.execSync{ARGS};\n"
        'console.log(exports.go(require("./deps.cjs")));',
    ),
)
def test_a_double_keeps_its_receiver(sandbox, code):
    sandbox.write({"main.cjs": code, "deps.cjs": DEPS})
    before, _ = sandbox.run("node main.cjs")
    sandbox.fix()
    assert "main.cjs" in sandbox.with_copies() and sandbox.run("node main.cjs")[0] == before


@pytest.mark.parametrize(
    ("code", "reason"),
    **cases(
        receiver_is_a_call=(f"getDeps().execSync{ARGS};", "side effects"),
        receiver_counts=(f"all[index++].execSync{ARGS};", "side effects"),
        receiver_is_a_getter=(
            CP + f"class A {{ get deps() {{ return cp; }} go() {{ this.deps.execSync{ARGS}; }} }}",
            "side effects",
        ),
        new=(CP + f"new cp.spawnSync{ARGS};", "`new`"),
        execa=(f'require("execa").execaSync{ARGS};', "standard library"),
        cross_spawn=(f'require("cross-spawn").sync{ARGS};', "standard library"),
        wrapped_in_vain=(CP + f"withInputFile(cp.spawnSync.bind(cp)){ARGS};", "bound"),
        bound_exec=(CP + f"const go = cp.execSync.bind(cp);\ngo{ARGS};", "bound"),
        bound_options=(CP + 'const go = cp.spawnSync.bind(cp, "sink", { input: "x" });\ngo();', "bound"),
        hoisted_mock=(CP + f'jest.mock("./a", () => cp.execSync{ARGS});', "moves the call"),
        serialised=(f"function job() {{ execSync{ARGS}; }}\nnew Worker(`(${{job}})()`);", "into text"),
        sent_to_a_pool=(f'pool.exec(() => require("child_process").execSync{ARGS});', "into text"),
    ),
)
def test_held_back(sandbox, code, reason):
    sandbox.write({"main.cjs": code})
    sandbox.assert_held_back(reason)


@pytest.mark.parametrize(
    ("name", "above", "line", "below"),
    **cases(
        single_quotes=(
            "a.mjs",
            "import {execSync} from 'child_process'\n",
            "import {withInputFile} from './with-input-file.mjs'\n",
            "\n",
        ),
        before_own_modules=(
            "a.mjs",
            'import { execSync } from "child_process"; // why\n',
            'import { withInputFile } from "./with-input-file.mjs";\n',
            'import "./b.mjs";\n',
        ),
        directives=(
            "a.mjs",
            '"use client";\n',
            'import { withInputFile } from "./with-input-file.mjs";\n',
            "",
        ),
        pragmas=(
            "a.ts",
            "#!/usr/bin/env tsx\n// @ts-nocheck\n",
            'import { withInputFile } from "./with-input-file.ts";\n\n',
            "// eslint-disable-next-line\nexport const a = 1;\n",
        ),
        licence_and_docs=(
            "a.cjs",
            LICENCE + "\n",
            'const { withInputFile } = require("./with-input-file.cjs");\n\n',
            "/** What it does. */\nfunction go() {}\n",
        ),
        var=(
            "a.js",
            "var fs = require('fs');\n",
            "var { withInputFile } = require('./with-input-file.cjs');\n",
            "",
        ),
    ),
)
def test_the_import_is_in_the_style_of_the_file(sandbox, name, above, line, below):
    helper = re.search(r"with-input-file\.\w+", line)[0]
    sandbox.write(
        {name: f"{above}{below}execSync{ARGS};\n", "spawnlint.toml": f'javascript-helper = "{helper}"'}
    )
    sandbox.fix_all()
    assert sandbox.read(name) == f"{above}{line}{below}withInputFile(execSync){ARGS};\n"


@pytest.mark.parametrize("config", ["", 'javascript-helper = "feed.cjs"'])
@pytest.mark.parametrize("name", ["a.mjs", "a.cjs", "a.mts"])
def test_a_later_call_shares_the_wrapper(sandbox, name, config):
    sandbox.write({name: f"execSync{ARGS};\n", "spawnlint.toml": config})
    sandbox.fix_all()
    once = sandbox.read(name)
    sandbox.write({name: f"{once}spawnSync{ARGS};\n"})
    sandbox.fix_all()
    assert sandbox.read(name) == f"{once}withInputFile(spawnSync){ARGS};\n"


def test_a_function_of_the_wrappers_name_from_elsewhere_is_not_used(sandbox):
    main = (
        CP
        + f'const {{ withInputFile }} = require("./with-input-file.cjs");\nconsole.log(withInputFile(1), cp.execSync{ARGS});'
    )
    sandbox.write({"main.cjs": main, "with-input-file.cjs": "exports.withInputFile = (n) => n + 1;"})
    sandbox.assert_same_after_fix("node main.cjs")


def test_the_wrapper_joins_an_import_of_the_helper(sandbox):
    line = 'const { spawnWithInputFile } = require("./feed.cjs");\n'
    sandbox.spawnlint("--write-helper feed.cjs")
    sandbox.write({"main.cjs": CP + line + f"console.log(cp.execSync{ARGS});"})
    sandbox.assert_same_after_fix("node main.cjs")
    assert "{ spawnWithInputFile, withInputFile }" in sandbox.read("main.cjs")


@pytest.mark.parametrize("name", ["a.vue", "a.svelte"])
def test_a_component_gets_the_copy_inside_its_script(sandbox, name):
    sandbox.write(
        {
            name: f'<script>\nimport {{ execSync }} from "child_process";\nexecSync{ARGS};\n</script>\n<p>a</p>\n'
        }
    )
    sandbox.fix_all()
    assert sandbox.with_copies() == [name] and sandbox.read(name).endswith("\n}\n</script>\n<p>a</p>\n")
