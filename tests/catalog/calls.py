"""A program that calls any function of the catalog, written from its record."""

import json

from spawnlint.catalog import LANGUAGES, catalog_of
from spawnlint.catalog.records import Shape

PATHS = [(language, path) for language in LANGUAGES for path in catalog_of(language).apis]
_AWAITED = ("asyncio.", "anyio.", "trio.", "spawnlint.runtime.run_bounded_async")


def program(language, path, words, options):
    """`words` are expressions. `options` has keys that may be dotted, and plain values."""
    api = catalog_of(language).apis[path]
    return (_python if language == "python" else _javascript)(api, path, words, options)


def _arguments(api, words):
    first, *others = words
    return {
        Shape.LINE: [' + " " + '.join(words)],
        Shape.ARGV: [f"[{', '.join(words)}]"],
        Shape.PROGRAM_THEN_LIST: [first, f"[{', '.join(others)}]"],
        Shape.SPREAD: words,
        Shape.PROGRAM_THEN_OPTIONS: [first],
    }[api.shape]


def _python(api, path, words, options):
    arguments = _arguments(api, words)
    if path.startswith("os.") and api.skipped:
        arguments = [*["os.P_WAIT", words[0]][-api.skipped :], *arguments]
        arguments += ["os.environ"] * (api.name.endswith("e") or "posix" in api.name)
    elif api.skipped:
        arguments.insert(0, "asyncio.SubprocessProtocol")
    elif api.name.startswith("run_bounded"):
        arguments.append("timeout=60")
    arguments += (f"{key}={value!r}" for key, value in options.items())
    module = path.partition("()")[0].removesuffix(".__init__").rpartition(".")[0]
    if path.endswith(".__init__"):
        arguments.insert(0, "object.__new__(subprocess.Popen)")
    call = f"{'await ' * path.startswith(_AWAITED)}{path}({', '.join(arguments)})"
    runner = "trio.run(main)" if path.startswith("trio.") else "asyncio.run(main())"
    return f"import asyncio, os, sys, time, {module}\nasync def main():\n    child = {call}\n    AFTER\n{runner}\n"


def _javascript(api, path, words, options):
    nested = {}
    for key, value in options.items():
        outer, _, inner = key.partition(".")
        nested[outer] = {**nested.get(outer, {}), inner: value} if inner else value
    given = json.dumps(nested)
    if api.shape is Shape.PROGRAM_THEN_OPTIONS:
        given = f"{{ args: [{', '.join(words[1:])}], ...{given} }}"
    arguments = [*_arguments(api, words), given]
    if path == "Deno.run":
        arguments = [f"{{ cmd: {arguments[0]}, ...{given} }}"]
    module, dot, members = path.partition(".")
    catalog = catalog_of("javascript")
    if module in catalog.globals:
        header, callee = "", path
    elif module in catalog.installers:
        header, callee = f'import "{module}";', members
    else:
        binding = "library" if module in ("shelljs", "cross-spawn") or not dot else "* as library"
        header, callee = f'import {binding} from "{module}";', f"library{dot}{members}"
    if "$" in path:
        template = " ".join(f"${{{word}}}" for word in words)
        call = f"{callee}{f'({given})' * api.binds_options}`{template}`"
    else:
        call = f"{'new ' * api.name[0].isupper()}{callee}({', '.join(arguments)})"
    return f"{header}\nconst child = {call};\nAFTER\n"
