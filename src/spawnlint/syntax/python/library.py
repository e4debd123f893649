"""What the analysis knows of Python's standard library."""

from __future__ import annotations

from spawnlint.syntax.behaviour import Behaviour

constructor = "__init__"

builtins = frozenset(
    {
        *("dict", "list", "tuple", "sorted", "str", "int", "float", "len", "round", "bool", "map", "range"),
        *("getattr", "super", "staticmethod", "open", "exit", "quit", "SystemExit", "iter"),
        *("__import__", "__file__", "input", "isinstance", "set", "frozenset"),
    }
)

functions: dict[str, str] = {
    **dict.fromkeys(("__import__", "importlib.import_module", "pytest.importorskip"), Behaviour.IMPORT),
    **dict.fromkeys(("dict", "collections.OrderedDict", "types.SimpleNamespace"), Behaviour.MERGE),
    **dict.fromkeys(("copy.copy", "copy.deepcopy", "types.MappingProxyType", "staticmethod"), Behaviour.SAME),
    **dict.fromkeys(
        ("list", "tuple", "set", "frozenset", "sorted", "str", "textwrap.dedent", "os.fspath"), Behaviour.SAME
    ),
    **dict.fromkeys(("int", "float", "len", "round", "bool", "os.getpid", "os.cpu_count"), Behaviour.NUMBER),
    **dict.fromkeys(("os.getuid", "os.getgid", "os.geteuid", "os.getppid", "time.time"), Behaviour.NUMBER),
    **dict.fromkeys(("shlex.quote", "shlex.join", "pipes.quote", "oslex.quote"), Behaviour.QUOTE),
    **dict.fromkeys(("functools.partial", "functools.partialmethod"), Behaviour.PARTIAL),
    **dict.fromkeys(
        ("asyncio.to_thread", "anyio.to_thread.run_sync", "trio.to_thread.run_sync"), Behaviour.FORWARD
    ),
    **dict.fromkeys(("atexit.register", "starlette.concurrency.run_in_threadpool"), Behaviour.FORWARD),
    **dict.fromkeys(("threading.Thread", "multiprocessing.Process"), Behaviour.THREAD),
    "typing.cast": Behaviour.LAST,
    "typing_extensions.cast": Behaviour.LAST,
    "range": Behaviour.NUMBERS,
    "string.Template": Behaviour.SAME,
    "getattr": Behaviour.MEMBER,
    "super": Behaviour.SUPER,
    "map": Behaviour.MAP,
    "shlex.split": Behaviour.WORDS,
    "re.compile": Behaviour.REGEX,
    "re.sub": Behaviour.REGEX_REPLACE,
    "os.path.join": Behaviour.PATH,
}

methods: dict[str, str] = {
    **dict.fromkeys(
        ("copy", "strip", "lstrip", "rstrip", "encode", "decode", "lower", "upper"), Behaviour.SAME
    ),
    **dict.fromkeys(("append", "insert", "add"), Behaviour.APPEND),
    "extend": Behaviour.EXTEND,
    "get": Behaviour.GET,
    "pop": Behaviour.POP,
    "setdefault": Behaviour.SETDEFAULT,
    "update": Behaviour.UPDATE,
    "clear": Behaviour.CLEAR,
    "__setitem__": Behaviour.SET,
    "format": Behaviour.FORMAT,
    **dict.fromkeys(("substitute", "safe_substitute"), Behaviour.SUBSTITUTE),
    "join": Behaviour.JOIN_ARGUMENT,
    "split": Behaviour.WORDS,
    "replace": Behaviour.REPLACE,
    "sub": Behaviour.REGEX_REPLACE,
    "submit": Behaviour.FORWARD,
    "run_in_executor": Behaviour.FORWARD_SECOND,
}

# Drop-in replacements, by the module that they stand for.
_STAND_INS = {"subprocess32": "subprocess", "gevent.subprocess": "subprocess"}


def module_path(specifier: str) -> str:
    for stand_in, module in _STAND_INS.items():
        if specifier == stand_in or specifier.startswith(stand_in + "."):
            return module + specifier.removeprefix(stand_in)
    return specifier


def compiler_helper(name: str) -> Behaviour | None:
    return None
