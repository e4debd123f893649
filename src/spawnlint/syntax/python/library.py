"""What the analysis knows of Python's standard library. `dataflow.library` has the behaviours."""

from __future__ import annotations

constructor = "__init__"

builtins = frozenset(
    {
        *("dict", "list", "tuple", "sorted", "str", "int", "float", "len", "round", "bool", "map", "range"),
        *("getattr", "super", "staticmethod", "open", "exit", "quit", "SystemExit", "iter"),
        *("__import__", "__file__"),
    }
)

functions = {
    **dict.fromkeys(("__import__", "importlib.import_module", "pytest.importorskip"), "import"),
    **dict.fromkeys(("dict", "collections.OrderedDict", "types.SimpleNamespace"), "merge"),
    **dict.fromkeys(("copy.copy", "copy.deepcopy", "types.MappingProxyType", "staticmethod"), "same"),
    **dict.fromkeys(("list", "tuple", "sorted", "str", "textwrap.dedent", "os.fspath"), "same"),
    **dict.fromkeys(("int", "float", "len", "round", "bool", "os.getpid", "os.cpu_count"), "number"),
    **dict.fromkeys(("os.getuid", "os.getgid", "os.geteuid", "os.getppid", "time.time"), "number"),
    **dict.fromkeys(("shlex.quote", "shlex.join", "pipes.quote", "subprocess.list2cmdline"), "quoted"),
    **dict.fromkeys(("functools.partial", "functools.partialmethod"), "partial"),
    **dict.fromkeys(("asyncio.to_thread", "anyio.to_thread.run_sync", "trio.to_thread.run_sync"), "forward"),
    **dict.fromkeys(("atexit.register", "starlette.concurrency.run_in_threadpool"), "forward"),
    **dict.fromkeys(("threading.Thread", "multiprocessing.Process"), "thread"),
    "typing.cast": "last",
    "typing_extensions.cast": "last",
    "range": "numbers",
    "string.Template": "same",
    "getattr": "member",
    "super": "super",
    "map": "map",
    "shlex.split": "words",
    "os.path.join": "path",
}

methods = {
    **dict.fromkeys(("copy", "strip", "lstrip", "rstrip", "encode", "decode", "lower", "upper"), "same"),
    **dict.fromkeys(("append", "insert", "add"), "append"),
    "extend": "extend",
    "get": "get",
    "pop": "pop",
    "setdefault": "setdefault",
    "update": "update",
    "clear": "clear",
    "__setitem__": "set",
    "format": "format",
    **dict.fromkeys(("substitute", "safe_substitute"), "substitute"),
    "join": "join-argument",
    "split": "words",
    "replace": "replace",
    "submit": "forward",
    "run_in_executor": "forward-second",
}

# Drop-in replacements, by the module that they stand for.
_STAND_INS = {"subprocess32": "subprocess", "gevent.subprocess": "subprocess"}


def module_path(specifier: str) -> str:
    for stand_in, module in _STAND_INS.items():
        if specifier == stand_in or specifier.startswith(stand_in + "."):
            return module + specifier.removeprefix(stand_in)
    return specifier


def compiler_helper(name: str) -> str | None:
    return None
