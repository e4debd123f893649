"""What the analysis knows of JavaScript's and Node's libraries."""

from __future__ import annotations

from spawnlint.syntax.behaviour import Behaviour

constructor = "constructor"

builtins = frozenset(
    {
        *(
            "Object",
            "Reflect",
            "Array",
            "Set",
            "Promise",
            "JSON",
            "Math",
            "Date",
            "String",
            "Number",
            "Boolean",
        ),
        *("parseInt", "parseFloat", "structuredClone", "setTimeout", "setInterval", "process", "globalThis"),
        *("require", "import", "jest", "vi", "__dirname", "__filename", "Bun", "Deno"),
        *("AbortSignal", "Map", "RegExp", "encodeURIComponent", "fetch"),
    }
)

functions: dict[str, str] = {
    **dict.fromkeys(
        ("require", "import", "module.createRequire()", "process.getBuiltinModule"), Behaviour.IMPORT
    ),
    **dict.fromkeys(("jest.requireActual", "vi.importActual", "vitest.vi.importActual"), Behaviour.IMPORT),
    **dict.fromkeys(("Object.assign", "util._extend", "lodash.assign", "lodash.merge"), Behaviour.ASSIGN),
    **dict.fromkeys(
        ("Object.freeze", "Object.seal", "Object.preventExtensions", "Object.create"), Behaviour.SAME
    ),
    **dict.fromkeys(
        ("structuredClone", "String", "Array.from", "Promise.resolve", "Promise.all"), Behaviour.SAME
    ),
    **dict.fromkeys(("Object.entries", "Set"), Behaviour.SAME),
    **dict.fromkeys(
        ("Number", "Boolean", "parseInt", "parseFloat", "Number.parseInt", "Date.now"), Behaviour.NUMBER
    ),
    **dict.fromkeys(
        ("Math.floor", "Math.round", "Math.ceil", "Math.min", "Math.max", "Math.trunc"), Behaviour.NUMBER
    ),
    **dict.fromkeys(("path.join", "path.resolve", "path.posix.join"), Behaviour.PATH),
    **dict.fromkeys(("shell-quote.quote", "shell-escape", "shlex.quote", "shlex.join"), Behaviour.QUOTE),
    "RegExp": Behaviour.REGEX,
    "Object.fromEntries": Behaviour.MERGE,
    "Object.defineProperty": Behaviour.DESCRIBE,
    "Reflect.set": Behaviour.DEFINE,
    "Reflect.get": Behaviour.MEMBER,
    "Reflect.apply": Behaviour.APPLY,
    "util.format": Behaviour.PRINTF,
    **dict.fromkeys(("util.promisify", "bluebird.promisify", "q.denodeify", "q.nfbind"), Behaviour.PROMISIFY),
    "q.nfcall": Behaviour.FORWARD,
}

methods: dict[str, str] = {
    **dict.fromkeys(
        ("trim", "trimEnd", "trimStart", "toString", "toLowerCase", "slice", "splice"), Behaviour.SAME
    ),
    **dict.fromkeys(("push", "unshift", "add"), Behaviour.APPEND),
    "replace": Behaviour.REPLACE_FIRST,
    "replaceAll": Behaviour.REPLACE,
    **dict.fromkeys(("toFixed", "indexOf"), Behaviour.NUMBER),
    **dict.fromkeys(("forEach", "flatMap", "some", "every"), Behaviour.EACH),
    "map": Behaviour.MAP,
    "filter": Behaviour.FILTER,
    "then": Behaviour.THEN,
    "concat": Behaviour.CONCAT,
    "join": Behaviour.JOIN_RECEIVER,
    "split": Behaviour.WORDS,
    "call": Behaviour.CALL,
    "apply": Behaviour.APPLY,
    "bind": Behaviour.BIND,
}

# What TypeScript, Babel, SWC, esbuild, Rollup and webpack emit, in lower case and without underscores.
_COMPILER_HELPERS = {
    **dict.fromkeys(("assign", "extends", "objectspread", "spreadvalues", "spreadprops"), Behaviour.ASSIGN),
    **dict.fromkeys(("objectspreadprops",), Behaviour.ASSIGN),
    **dict.fromkeys(
        ("rest", "objrest", "objectwithoutproperties", "objectwithoutpropertiesloose"), Behaviour.OMIT
    ),
    **dict.fromkeys(
        ("importstar", "importdefault", "toesm", "tomodule", "toconsumablearray", "read"), Behaviour.SAME
    ),
    **dict.fromkeys(("interoprequiredefault", "interoprequirewildcard", "interopdefault"), Behaviour.SAME),
    **dict.fromkeys(("interopnamespace", "interopnamespacedefault", "interopdefaultlegacy"), Behaviour.SAME),
    **dict.fromkeys(("interopdefaultcompat", "interopnamespacecompat"), Behaviour.SAME),
    **dict.fromkeys(("require", "webpackrequire", "nonwebpackrequire"), Behaviour.IMPORT),
    "name": Behaviour.SAME,
    "defineproperty": Behaviour.DEFINE,
    "spreadarray": Behaviour.SPREAD_ARRAYS,
}


def compiler_helper(name: str) -> Behaviour | None:
    if not name.startswith("_"):
        return None
    return _COMPILER_HELPERS.get(name.replace("_", "").rstrip("0123456789$").lower())


def module_path(specifier: str) -> str:
    return specifier.removeprefix("node:").removeprefix("npm:")
