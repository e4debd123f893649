"""The functions that start a child process, and how each behaves."""

from __future__ import annotations

from typing import Literal, NamedTuple


class Api(NamedTuple):
    path: str
    blocking: bool
    shell: Literal["always", "option", "never"] = "option"
    # What `input` does: goes over a socket or a pipe, is dropped, or is not an option at all.
    input: Literal["socket", "pipe", "dropped"] | None = None
    # "process" is a Popen or ChildProcess; "buffered" is a ChildProcess whose output Node collects.
    gives: Literal["process", "asyncio", "buffered", "result", "output", "status", "wait-status", "other"] = (
        "other"
    )
    # Where the arguments are: one list with the program, a list after it, or one parameter each.
    arguments: Literal["with-program", "after-program", "spread", "none"] = "none"
    has_timeout: bool = True
    can_wrap: bool = True  # the helper is tested with it

    @property
    def name(self) -> str:
        return self.path.rpartition(".")[2]


def _table(*apis: Api) -> dict[str, Api]:
    return {api.path: api for api in apis}


APIS = {
    "python": _table(
        Api("subprocess.run", True, input="pipe", gives="result", arguments="with-program"),
        Api("subprocess.check_output", True, input="pipe", gives="output", arguments="with-program"),
        Api("subprocess.call", True, gives="status", arguments="with-program"),
        Api("subprocess.check_call", True, gives="status", arguments="with-program"),
        Api("subprocess.Popen", False, gives="process", arguments="with-program", has_timeout=False),
        Api("subprocess.getoutput", True, "always", has_timeout=False),
        Api("subprocess.getstatusoutput", True, "always", has_timeout=False),
        Api("os.system", True, "always", gives="wait-status", has_timeout=False),
        Api("os.popen", False, "always", has_timeout=False),
        Api("asyncio.create_subprocess_shell", False, "always", gives="asyncio", has_timeout=False),
        Api("asyncio.create_subprocess_exec", False, "never", None, "asyncio", "spread", has_timeout=False),
    ),
    "javascript": _table(
        Api("child_process.spawnSync", True, input="socket", gives="result", arguments="after-program"),
        Api("child_process.execFileSync", True, input="socket", gives="output", arguments="after-program"),
        Api("child_process.execSync", True, "always", input="socket", gives="output"),
        Api("child_process.spawn", False, input="dropped", gives="process", arguments="after-program"),
        Api("child_process.fork", False, "never", "dropped", "process", "after-program"),
        Api("child_process.execFile", False, input="dropped", gives="buffered", arguments="after-program"),
        Api("child_process.exec", False, "always", input="dropped", gives="buffered"),
        Api("cross-spawn.sync", True, input="socket", gives="result", arguments="after-program"),
        Api("cross-spawn.spawn", False, input="dropped", gives="process", arguments="after-program"),
        # Given a descriptor beside `input`, execa sends the input twice.
        Api("execa.execaSync", True, input="socket", arguments="after-program", can_wrap=False),
        Api("execa.execaCommandSync", True, input="socket", can_wrap=False),
    ),
}

# Other names for the same functions.
SYNONYMS = {
    "python": {
        "asyncio.subprocess.create_subprocess_exec": "asyncio.create_subprocess_exec",
        "asyncio.subprocess.create_subprocess_shell": "asyncio.create_subprocess_shell",
    },
    "javascript": {
        "cross-spawn": "cross-spawn.spawn",
        "execa.sync": "execa.execaSync",
        "execa.commandSync": "execa.execaCommandSync",
    },
}

# The members of a module, or of a function, that can lead to a call of one.
MEMBERS = {
    language: frozenset({"default", "call", "apply", "bind"}).union(
        *(path.split(".")[1:] for path in (*apis, *SYNONYMS[language]))
    )
    for language, apis in APIS.items()
}

# These names are so particular that they count unless the file shows them to be something else.
TELLING_NAMES = {
    "python": {},
    "javascript": {name: f"child_process.{name}" for name in ("spawnSync", "execFileSync", "execSync")},
}

JAVASCRIPT_HELPER_EXTENSIONS = (".mjs", ".cjs", ".js", ".ts", ".mts", ".cts")

# The helper's wrapper, and its ready-made function with the API that it wraps.
HELPER_WRAPPERS = {"python": "with_input_file", "javascript": "withInputFile"}
HELPER_READY_MADE = {
    "python": ("run_with_input_file", "subprocess.run"),
    "javascript": ("spawnWithInputFile", "child_process.spawnSync"),
}
HELPER_MARK = b"spawnlint helper, format "


def is_helper(data: bytes) -> bool:
    """Whether a file is the helper that `--fix` writes, which says so in its first lines."""
    return any(HELPER_MARK in line for line in data[:1000].splitlines()[:3])
