"""What the analysis knows of JavaScript's and Node's libraries. `dataflow.library` has the behaviours."""

from __future__ import annotations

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
    }
)

functions = {
    **dict.fromkeys(("require", "import", "module.createRequire()", "process.getBuiltinModule"), "import"),
    **dict.fromkeys(("jest.requireActual", "vi.importActual", "vitest.vi.importActual"), "import"),
    **dict.fromkeys(("Object.assign", "util._extend", "lodash.assign", "lodash.merge"), "assign"),
    **dict.fromkeys(("Object.freeze", "Object.seal", "Object.preventExtensions", "Object.create"), "same"),
    **dict.fromkeys(("structuredClone", "String", "Array.from", "Promise.resolve", "Promise.all"), "same"),
    **dict.fromkeys(("Object.entries", "Set"), "same"),
    **dict.fromkeys(("Number", "Boolean", "parseInt", "parseFloat", "Number.parseInt", "Date.now"), "number"),
    **dict.fromkeys(
        ("Math.floor", "Math.round", "Math.ceil", "Math.min", "Math.max", "Math.trunc"), "number"
    ),
    **dict.fromkeys(("path.join", "path.resolve", "path.posix.join"), "path"),
    "Object.fromEntries": "merge",
    "Object.defineProperty": "describe",
    "Reflect.set": "define",
    "Reflect.get": "member",
    "Reflect.apply": "apply",
    "util.format": "printf",
    "util.promisify": "promisify",
}

methods = {
    **dict.fromkeys(("trim", "trimEnd", "trimStart", "toString", "toLowerCase", "slice", "splice"), "same"),
    **dict.fromkeys(("push", "unshift"), "append"),
    **dict.fromkeys(("replace", "replaceAll"), "replace"),
    **dict.fromkeys(("toFixed", "indexOf"), "number"),
    **dict.fromkeys(("forEach", "flatMap", "some", "every"), "each"),
    "map": "map",
    "filter": "filter",
    "then": "then",
    "concat": "concat",
    "join": "join-receiver",
    "split": "words",
    "call": "call",
    "apply": "apply",
    "bind": "bind",
}

# What TypeScript, Babel, SWC, esbuild, Rollup and webpack emit, in lower case and without underscores.
_COMPILER_HELPERS = {
    **dict.fromkeys(("assign", "extends", "objectspread", "spreadvalues", "spreadprops"), "assign"),
    **dict.fromkeys(("objectspreadprops",), "assign"),
    **dict.fromkeys(("rest", "objrest", "objectwithoutproperties", "objectwithoutpropertiesloose"), "omit"),
    **dict.fromkeys(
        ("importstar", "importdefault", "toesm", "tomodule", "toconsumablearray", "read"), "same"
    ),
    **dict.fromkeys(("interoprequiredefault", "interoprequirewildcard", "interopdefault"), "same"),
    **dict.fromkeys(("interopnamespace", "interopnamespacedefault", "interopdefaultlegacy"), "same"),
    **dict.fromkeys(("interopdefaultcompat", "interopnamespacecompat"), "same"),
    **dict.fromkeys(("require", "webpackrequire", "nonwebpackrequire"), "import"),
    "name": "same",
    "defineproperty": "define",
    "spreadarray": "spread-arrays",
}


def compiler_helper(name: str) -> str | None:
    if not name.startswith("_"):
        return None
    return _COMPILER_HELPERS.get(name.replace("_", "").rstrip("0123456789$").lower())


def module_path(specifier: str) -> str:
    return specifier.removeprefix("node:").removeprefix("npm:")
