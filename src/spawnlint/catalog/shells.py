"""Shells, and the programs that hand one of their arguments to a shell."""

from __future__ import annotations

import re
from enum import Enum, auto

from stringzilla import contains


def words(listed: str) -> frozenset[str]:
    return frozenset(listed.split())


class Dialect(Enum):
    POSIX = auto()
    POWERSHELL = auto()
    CMD = auto()


class ShellProgram:
    """With a `flag`, the argument after it is shell text. With none, the operands are joined into some.

    `flag`, `valued` (the options that take a value) and `inert` (those with which no text is run) are
    patterns. `operands` is how many other operands may come before the text.
    """

    def __init__(
        self,
        names: str,
        flag: str | None = None,
        *,
        valued: str = "",
        inert: str = "",
        operands: int = 0,
        dialect: Dialect = Dialect.POSIX,
        is_remote: bool = False,
    ) -> None:
        self.names, self.flag, self.valued, self.inert = names.split(), flag, valued, inert
        self.operands, self.dialect, self.is_remote = operands, dialect, is_remote


_PROGRAMS = (
    ShellProgram(
        "sh bash dash ash zsh ksh mksh csh tcsh fish",
        r"-[a-zA-Z]*c[a-zA-Z]*|--command",
        valued=r"[-+][a-z]*[oO]|--rcfile|--init-file",
        inert=r"-[a-z]*n[a-z]*|--no-execute",
    ),
    ShellProgram("su runuser", r"-[a-z]*c|--command", valued=r"-[sgGw]|--shell|--group", operands=1),
    ShellProgram("flock", r"-c|--command", valued=r"-[wE]|--timeout", operands=1),
    ShellProgram("script", r"-[a-z]*c|--command", operands=1),
    ShellProgram("nix-shell", r"--run|--command", operands=100),
    ShellProgram("ssh", valued=r"-[a-zA-Z46]*[BbcDEeFIiJLlmOoPpQRSWw]", operands=1, is_remote=True),
    ShellProgram("watch", valued=r"-[nq]|--interval", inert=r"-[a-z]*x|--exec"),
    ShellProgram(
        "powershell pwsh",
        r"-(?i:c|command)",
        valued=r"-(?i:ex\w*|ep|w\w*|(?:in|out)putformat|version)",
        dialect=Dialect.POWERSHELL,
    ),
    ShellProgram("cmd", r"/[cCkK]", dialect=Dialect.CMD),
)
SHELL_PROGRAMS = {name: program for program in _PROGRAMS for name in program.names}

# The environment variables that name a shell.
SHELL_VARIABLES = {"SHELL": "sh", "COMSPEC": "cmd", "ComSpec": "cmd", "comspec": "cmd"}

# They run the program that their arguments name.
LAUNCHERS = words(
    """sudo doas pkexec env nice ionice nohup setsid stdbuf time timeout xargs chroot unshare nsenter busybox
    fakeroot sshpass wsl caffeinate xvfb-run systemd-run docker podman kubectl"""
)

# Without a shell, these are missing or do something else. The last line is cmd's.
BUILTINS = words(
    """. : [ alias bg cd command echo eval exec exit export fg hash jobs kill read set source time trap type
    ulimit umask unset wait if for while until case function test
    call cls copy del dir erase md mklink move rd ren rename start ver"""
)

# On Windows these are `.cmd` files, which only a shell can start.
WINDOWS_SCRIPTS = words(
    """npm npx yarn pnpm pnpx corepack tsc tsx ts-node eslint prettier biome jest vitest mocha playwright vite
    webpack rollup esbuild babel next turbo nx lerna gulp grunt vsce node-gyp electron expo ng cdk firebase
    vercel wrangler claude gemini codex code az gcloud gsutil mvn gradle conda flutter composer gem bundle"""
)

# They look something up, or filter what another prints.
_BRIEF_PROGRAMS = words(
    """which where type echo printf test [ true false exit pwd basename dirname ls stat date
    uname whoami id hostname ps pgrep pidof lsof netstat ss df free uptime nproc sysctl sw_vers
    cat head wc cut tr sort uniq awk sed jq"""
)
_BRIEF_COMMAND = (
    r"(?:command -v|tail(?!.* -[fF])|grep(?!.* -\w*[rR])|\S+ (?:--version|-V)"
    r"|git (?:rev-parse|config|branch|status|symbolic-ref|describe|remote|log -1))(?:\s|$)"
)

# What takes an argument list, in the place of each function that takes shell text.
WITHOUT_SHELL = {
    "child_process.exec": "child_process.execFile",
    "child_process.execSync": "child_process.execFileSync",
    "asyncio.create_subprocess_shell": "asyncio.create_subprocess_exec",
}

_NAMES = {**SHELL_PROGRAMS, **{variable: SHELL_PROGRAMS[name] for variable, name in SHELL_VARIABLES.items()}}
# One search for `sh"` spares those for `bash"`, `zsh"` and the rest.
_STEMS = [name for name in _NAMES if not any(name != other and name.endswith(other) for other in _NAMES)]
_ENDINGS = {stem: [(stem + end).encode() for end in ('"', "'", "`", ".exe")] for stem in _STEMS}


_FLAGS = (b'-c"', b"-c'", b'-lc"', b"-lc'")
# The shell's name may be in another file, as in `spawn(BASH, ["-c", text])`.
_FLAG_AFTER_VARIABLE = rb"""(?i:sh(?:ell)?(?:_?(?:path|bin))?),\s*\[?\s*["']-l?c["']"""


def ends_by_itself(command: str) -> bool:
    command = command.strip()
    return command.partition(" ")[0] in _BRIEF_PROGRAMS or re.match(_BRIEF_COMMAND, command) is not None


def may_invoke_shell(code: bytes) -> bool:
    """Without such a program and its flag in strings somewhere, no argument list can hold them."""
    if contains(code, b"env.") and any(contains(code, f"env.{name}".encode()) for name in SHELL_VARIABLES):
        return True
    if any(contains(code, flag) for flag in _FLAGS) and re.search(_FLAG_AFTER_VARIABLE, code):
        return True
    return any(
        any(contains(code, ending) for ending in endings) and _names_program(code, stem)
        for stem, endings in _ENDINGS.items()
    )


def _names_program(code: bytes, stem: str) -> bool:
    for found in re.finditer(rb"""%s(?=(?:\.exe)?["'`])""" % stem.encode(), code):
        before = code[max(found.end() - 20, 0) : found.end()]
        word = re.search(rb"""["'`/\\]([\w-]+)$""", before)
        if word and (program := _NAMES.get(word[1].decode())):
            if not program.flag or re.search(rb"""["'`](?:%s)["'`]""" % program.flag.encode(), code):
                return True
    return False
