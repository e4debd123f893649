"""Each way to export a wrapper, to pass it on and to import it."""

import pytest
from imports.tables import assert_gives_marked_findings

ESM, CJS = 'import cp from "node:child_process";\n', 'const cp = require("child_process");\n'
BODY = "(text, options) { return cp.execSync(text, options); }"
ARROW = "(text, options) => cp.execSync(text, options)"

NAMED = {
    "function": ESM + f"export function run{BODY}",
    "async": ESM + f"export async function run{BODY}",
    "arrow": ESM + f"export const run = {ARROW};",
    "second-declarator": ESM + f"export const one = 1, run = {ARROW};",
    "let": ESM + f"export let run;\nrun = {ARROW};",
    "list": ESM + f"function run{BODY}\nexport {{ run }};",
    "list-first": ESM + f"export {{\n  run, // the one\n}};\nfunction run{BODY}",
    "renamed": ESM + f"function own{BODY}\nexport {{ own as run }};",
    "renamed-with-comment": ESM + f"function own{BODY}\nexport {{ own /* ours */ as run }};",
    "string-name": ESM + f'function own{BODY}\nexport {{ own as "run" }};',
    "alias": ESM + f"function own{BODY}\nexport const run = own;",
    "destructured": ESM + f"const tools = {{ run{BODY} }};\nexport const {{ run }} = tools;",
    "api": ESM + "export const run = cp.execSync;",
    "api-destructured": ESM + "export const { execSync: run } = cp;",
    "api-passed-on": 'export { execSync as run } from "child_process";',
    "api-imported": 'import { execSync as run } from "child_process";\nexport { run };',
    "bound": ESM + f"function own{BODY}\nexport const run = own.bind(null);",
    "rest": ESM + "export const run = (...all) => cp.execSync(...all);",
    "made": ESM + f"const make = () => {ARROW};\nexport const run = make();",
    "decorated": ESM
    + "const logged = (f) => (...all) => f(...all);\nexport const run = logged(cp.execSync);",
    "overloads": ESM + f"export function run(a: string): Buffer;\nexport function run{BODY}",
    "typed": ESM + f"export const run: Run = ({ARROW}) satisfies Run;",
    "exports-member": CJS + f"exports.run = {ARROW};",
    "exports-subscript": CJS + f'exports["run"] = {ARROW};',
    "module-exports-member": CJS + f"module.exports.run = function {BODY};",
    "chained": CJS + f"const run = exports.run = {ARROW};",
    "shorthand": CJS + f"function run{BODY}\nmodule.exports = {{ run }};",
    "pair": CJS + f"function own{BODY}\nmodule.exports = {{ run: own }};",
    "method": CJS + f"module.exports = {{ run{BODY} }};",
    "object-by-name": CJS + f"const tools = {{ run{BODY} }};\nmodule.exports = tools;",
    "object-filled": CJS + f"const tools = {{}};\ntools.run = {ARROW};\nmodule.exports = tools;",
    "exports-alias": CJS + f"const tools = module.exports;\ntools.run = {ARROW};",
    "exports-alias-assigned": CJS + f"const tools = module.exports = {{}};\ntools.run = {ARROW};",
    "both-exports": CJS + f"function run{BODY}\nexports = module.exports = {{ run }};",
    "frozen": CJS + f"function run{BODY}\nmodule.exports = Object.freeze({{ run }});",
    "assigned": CJS + f"function run{BODY}\nObject.assign(exports, {{ run }});",
    "assigned-to-module": CJS + f"function run{BODY}\nObject.assign(module.exports, {{ run }});",
    "compiled": CJS + f"exports.run = void 0;\nconst run = {ARROW};\nexports.run = run;",
    "instance": CJS + f"class Shell {{ run{BODY} }}\nmodule.exports = new Shell();",
    "static": CJS + f"module.exports = class {{ static run{BODY} }};",
    "on-a-function": CJS + f"function main() {{}}\nmain.run = {ARROW};\nmodule.exports = main;",
    "guarded": CJS + f'function run{BODY}\nif (typeof module !== "undefined") module.exports = {{ run }};',
    "export-equals": ESM + f"function run{BODY}\nexport = {{ run }};",
}
WHOLE = {
    "function": ESM + f"export default function own{BODY}",
    "anonymous": ESM + f"export default function {BODY}",
    "arrow": ESM + f"export default {ARROW};",
    "name": ESM + f"const own = {ARROW};\nexport default own;",
    "list": ESM + f"function own{BODY}\nexport {{ own as default }};",
    "api": ESM + "export default cp.execSync;",
    "api-passed-on": 'export { execSync as default } from "child_process";',
    "commonjs": CJS + f"module.exports = function own{BODY};",
    "commonjs-name": CJS + f"module.exports = own;\nfunction own{BODY}",
    "commonjs-api": 'module.exports = require("child_process").execSync;',
    "compiled": CJS + f"exports.default = own;\nfunction own{BODY}",
    "export-equals": ESM + f"function own{BODY}\nexport = own;",
}
# Each makes `run` of ./proc a name of its own. `GO` is where an importer calls it.
RE_EXPORTS = {
    "named": 'export { run } from "./proc";',
    "star": 'export * from "./other";\nexport * from "./proc";',
    "star-with-comment": 'export * /* all */ from "./proc";',
    "imported": 'import { run } from "./proc";\nexport { run };',
    "renamed-twice": 'import { run as go } from "./proc";\nexport { go as run };',
    "constant": 'import * as proc from "./proc";\nexport const run = proc.run;',
    "destructured": 'import * as proc from "./proc";\nexport const { run } = proc;',
    "wrapped": 'import * as proc from "./proc";\nexport const run = (a, b) => proc.run(a, { cwd: ".", ...b });',
    "whole": 'module.exports = require("./proc");',
    "whole-by-name": 'const proc = require("./proc");\nmodule.exports = proc;',
    "spread": 'module.exports = { ...require("./proc"), ...require("./other") };',
    "spread-by-name": 'const proc = require("./proc");\nmodule.exports = { ...proc, more: 1 };',
    "assigned": 'Object.assign(exports, require("./other"), require("./proc"));',
    "merged": 'module.exports = Object.assign({}, require("./proc"));',
    "member": 'exports.run = require("./proc").run;',
    "shorthand": 'const { run } = require("./proc");\nmodule.exports = { run };',
}
IMPORTS = {
    "named": 'import { run } from "./proc";\nrun(GO',
    "renamed": 'import { run as go } from "./proc";\ngo(GO',
    "one-a-line": 'import {\n  type Options,\n  run\n    as go,\n} from "./proc";\ngo(GO',
    "namespace": 'import * as proc from "./proc";\nproc.run(GO',
    "namespace-subscript": 'import * as proc from "./proc";\nproc["run"](GO',
    "namespace-optional": 'import * as proc from "./proc";\nproc?.run?.(GO',
    "namespace-destructured": 'import * as proc from "./proc";\nconst { run: go } = proc;\ngo(GO',
    "type-arguments": 'import { run } from "./proc";\nrun<string>(GO',
    "dynamic": 'const { run } = await import("./proc");\nrun(GO',
    "dynamic-namespace": 'const proc = await import("./proc");\nproc.run(GO',
    "dynamic-inline": '(await import("./proc")).run(GO',
    "dynamic-commented": 'const { run } = await import(/* lazily */ "./proc");\nrun(GO',
    "dynamic-then": 'import("./proc").then(({ run }) =>\nrun(GO\n);',
    "dynamic-all": 'const [{ run }] = await Promise.all([import("./proc")]);\nrun(GO',
    "require": 'const proc = require("./proc");\nproc.run(GO',
    "require-destructured": 'const { run: go } = require("./proc");\ngo(GO',
    "require-member": 'const go = require("./proc").run;\ngo(GO',
    "require-inline": 'require("./proc").run(GO',
    "require-late": 'function main() {\n  const { run } = require("./proc");\n  run(GO\n}',
    "require-made": 'import { createRequire } from "module";\nconst require = createRequire(import.meta.url);\n'
    'require("./proc").run(GO',
    "import-equals": 'import proc = require("./proc");\nproc.run(GO',
    "compiled": 'const proc_1 = require("./proc");\n(0, proc_1.run)(GO',
    "call": 'import { run } from "./proc";\nrun.call(null, GO',
    "in-an-object": 'import { run } from "./proc";\nconst tools = { go: run };\ntools.go(GO',
    "default-parameter": 'import { run } from "./proc";\nexport function main(go = run) {\n  go(GO\n}',
    "field": 'import { run } from "./proc";\nexport class A {\n  go = run;\n  main() {\n    this.go(GO\n  }\n}',
    "callback": 'import { run } from "./proc";\ntest("it", async () => {\n  await run(GO\n});',
}

PYTHON_BODY = "(argv, **options):\n    return subprocess.run(argv, **options)\n"
PYTHON_EXPORTS = {
    "function": f"def run{PYTHON_BODY}",
    "async": f"async def run{PYTHON_BODY}",
    "decorated": f"@retry(3)\ndef run{PYTHON_BODY}",
    "overloads": f"@overload\ndef run(argv: str) -> str: ...\ndef run{PYTHON_BODY}",
    "alias": f"def _own{PYTHON_BODY}run = _own",
    "lambda": "run = lambda argv, **options: subprocess.run(argv, **options)",
    "api": "run = subprocess.run",
    "api-imported": "from subprocess import check_output as run",
    "api-by-star": "from subprocess import *\nquiet = call",
    "partial": f"from functools import partial\ndef own{PYTHON_BODY}run = partial(own, check=True)",
    "made": "def make():\n    def own(*args, **options):\n        return subprocess.run(*args, **options)\n"
    "    return own\nrun = make()",
    "api-decorated": "def logged(f):\n    def own(*args, **options):\n        return f(*args, **options)\n"
    "    return own\nrun = logged(subprocess.run)",
    "bound-method": "class Shell:\n    def go(self, argv, **options):\n        subprocess.run(argv, **options)\n"
    "run = Shell().go",
    "by-platform": "if POSIX:\n    def run(argv, **options):\n        subprocess.run(argv, **options)\n"
    "else:\n    def run(argv, **options):\n        pass",
    "fallback": "try:\n    from subprocess import run\nexcept ImportError:\n    run = None",
    "used-here": f"def run{PYTHON_BODY}if __name__ == '__main__':\n    run(['ls'])",
}
PYTHON_RE_EXPORTS = {
    "named": "from .proc import run",
    "absolute": "from app.proc import run as run",
    "star": "from .other import *\nfrom .proc import *",
    "star-overrides": "from .decoy import *\nfrom .proc import *",
    "assigned": "from . import proc\nrun = proc.run",
    "guarded": "try:\n    from .proc import run\nexcept ImportError:\n    pass",
    "wrapped": "from . import proc\ndef run(*args, **options):\n    return proc.run(*args, **options)",
}
PYTHON_IMPORTS = {
    "absolute": "from app.proc import run\nrun(GO",
    "renamed": "from app.proc import run as go\ngo(GO",
    "parenthesised": "from app.proc import (  # tools (some)\n    PIPE,\n    run  as  go,\n)\ngo(GO",
    "continued": "from app.proc \\\n    import \\\n    run\nrun(GO",
    "module": "import app.proc\napp.proc.run(GO",
    "module-renamed": "import os, app.proc as tools\ntools.run(GO",
    "from-package": "from app import proc\nproc.run(GO",
    "from-package-renamed": "from app import proc as tools\ntools.run(GO",
    "relative": "from .proc import run\nrun(GO",
    "relative-tight": "from.proc import(run)\nrun(GO",
    "relative-module": "from . import proc\nproc.run(GO",
    "star": "from app.proc import *\nrun(GO",
    "late": "def main():\n    from app.proc import run\n    run(GO",
    "one-line": "from app.proc import run; run(GO",
    "fallback": "try:\n    from .proc import run\nexcept ImportError:\n    from proc import run\nrun(GO",
    "import-module": "import importlib\nimportlib.import_module('app.proc').run(GO",
    "getattr": "from app import proc\ngetattr(proc, 'run')(GO",
    "alias": "from app import proc\ngo = proc.run\ngo(GO",
    "partial": "from functools import partial\nfrom app.proc import run\ngo = partial(run, cwd=HOME)\ngo(GO",
    "thread": "import asyncio\nfrom app.proc import run\nasyncio.to_thread(run, GO",
    "field": "from app.proc import run\nclass A:\n    def __init__(self, go=run):\n        self.go = go\n"
    "    def main(self):\n        self.go(GO",
}


def javascript(importer, **modules):
    def called(options, mark=""):
        return importer.replace("GO", f'"cat", {options}){mark}')

    return {
        "main.ts": called('{ input: "x" }', " // expect: SPW101"),
        "harmless.ts": called('{ cwd: "x" }'),
        **{f"{name}.ts": text for name, text in modules.items()},
    }


def python(importer, **modules):
    return {
        "app/__init__.py": "",
        "app/main.py": importer.replace("GO", "['cat'], input=b'x')  # expect: SPW102"),
        "app/harmless.py": importer.replace("GO", "['cat'], cwd='x')"),
        **{f"app/{name}.py": f"import subprocess\n{text}\n" for name, text in modules.items()},
    }


@pytest.mark.parametrize("way", ["named", "require"])
@pytest.mark.parametrize("form", NAMED)
def test_named_export(tmp_path, form, way):
    assert_gives_marked_findings(tmp_path, javascript(IMPORTS[way], proc=NAMED[form]))


@pytest.mark.parametrize("form", WHOLE)
def test_default_export(tmp_path, form):
    assert_gives_marked_findings(tmp_path, javascript('import go from "./proc";\ngo(GO', proc=WHOLE[form]))


@pytest.mark.parametrize("way", IMPORTS)
def test_import(tmp_path, way):
    assert_gives_marked_findings(tmp_path, javascript(IMPORTS[way], proc=NAMED["function"]))


@pytest.mark.parametrize("form", RE_EXPORTS)
def test_re_export(tmp_path, form):
    modules = {"proc": NAMED["function"], "other": "export const one = 1;", "index": RE_EXPORTS[form]}
    assert_gives_marked_findings(tmp_path, javascript('import { run } from ".";\nrun(GO', **modules))


@pytest.mark.parametrize("way", ["absolute", "from-package", "star"])
@pytest.mark.parametrize("form", PYTHON_EXPORTS)
def test_python_export(tmp_path, form, way):
    assert_gives_marked_findings(tmp_path, python(PYTHON_IMPORTS[way], proc=PYTHON_EXPORTS[form]))


@pytest.mark.parametrize("way", PYTHON_IMPORTS)
def test_python_import(tmp_path, way):
    assert_gives_marked_findings(tmp_path, python(PYTHON_IMPORTS[way], proc=PYTHON_EXPORTS["function"]))


@pytest.mark.parametrize(("barrel", "name"), [("__init__", "app"), ("tools", "app.tools")])
@pytest.mark.parametrize("form", PYTHON_RE_EXPORTS)
def test_python_re_export(tmp_path, form, barrel, name):
    modules = {"proc": PYTHON_EXPORTS["function"], "other": "ONE = 1", "decoy": "def run(*a, **b): pass"}
    files = python(f"from {name} import run\nrun(GO", **modules, **{barrel: PYTHON_RE_EXPORTS[form]})
    assert_gives_marked_findings(tmp_path, files)
