"""Whether a timeout kills a shell, and leaves the commands that it started."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.catalog.shells import Dialect, ends_by_itself
from spawnlint.dataflow.forward_uses import callee_paths
from spawnlint.facts.children.child import child_of
from spawnlint.facts.children.watchdog import watchdogs
from spawnlint.facts.functions import calls_in
from spawnlint.facts.shells.sketches import sketch, sketches
from spawnlint.syntax.control import conditions_of

if TYPE_CHECKING:
    from spawnlint.facts.shells.scripts import Script
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_CLOCKS = {"time.time", "time.monotonic", "time.perf_counter"}
_QUOTED_OR_ESCAPED = r"""(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\d*[<>]&|&>|>\||(?<!\S)#[^\n]*"""
_SHELL_BUILTIN = r"\s*(?:(?:cd|export|ulimit|umask|set|unset|trap)\b|#|\w+=\S*\s*$|$)"


def may_leave_orphans(call: SpawnCall, script: Script) -> bool:
    """Whether the shell may start a lasting program on this machine, which its death would not end."""
    if _is_remote(script) or script.dialect is Dialect.POWERSHELL:
        return False
    return any(map(_has_lasting_parts, sketches(call.flow.brief, script.text)))


def is_from_elsewhere(call: SpawnCall, script: Script) -> bool:
    """Whether a whole command is read at run time, as a task runner's is."""
    if _is_remote(script) or sketch(call.flow.brief, script.text).startswith("exec "):
        return False
    if call.language == "javascript" and not script.program and any(argv[1:] for argv in call.command.argvs):
        return False  # with arguments after it, the text is only a program's name
    return any(hole.is_command_from_elsewhere for hole in script.holes)


def _is_remote(script: Script) -> bool:
    return bool(script.program and script.program.is_remote)


def _has_lasting_parts(text: str) -> bool:
    """Whether the shell runs several commands, of which one may take long."""
    bare = re.sub(_QUOTED_OR_ESCAPED, lambda match: "" if match[0][0] == "#" else "_", text)
    commands = re.split(r"[;&|\n`()]", bare.replace("$(", "("))
    if all(ends_by_itself(each) or re.match(_SHELL_BUILTIN, each) for each in commands):
        return False
    if re.search(r"(?<!\|)\|(?!\|)|(?<!&)&(?!&)|\$\(|`", bare):
        return True
    *earlier, last = [part for part in re.split(r"&&|\|\||[;\n]", bare) if part.strip()] or [""]
    # After builtins alone, `exec` makes the shell become the one program that there is.
    is_replaced = last.split()[:1] == ["exec"] and all(re.match(_SHELL_BUILTIN, part) for part in earlier)
    return bool(earlier) and not is_replaced


def times_out(call: SpawnCall) -> bool:
    """Whether a timeout kills the child, and no code uses its pid to kill its descendants."""
    is_given = call.api.has_timeout and bool(call.options["timeout"].set_at or _has_timed_signal(call))
    if not (child := child_of(call)):
        return is_given
    if any(kill.name == "pid" for kill in child.possible_kills):
        return False
    if is_given or child.escapes:
        return is_given
    if call.language == "javascript":
        return bool(watchdogs(child))
    is_timed = any(_is_timed(call, kill.site) for kill in child.possible_kills)
    return is_timed or bool(child.kills and any(wait.has_timeout for wait in child.waits))


def _is_timed(call: SpawnCall, kill: Node) -> bool:
    """Python: a kill that a timer makes, that follows an alarm, or that waits for the clock."""

    def paths_in(node: Node) -> set[str]:
        return {path for each in calls_in(node) for path in callee_paths(call.flow.local, each)}

    is_after_deadline = any(paths_in(test) & _CLOCKS for test, _ in conditions_of(kill))
    is_by_timer = "threading.Timer" in callee_paths(call.flow, kill)
    return (
        is_by_timer or is_after_deadline or (kill.owner.depth > 0 and "signal.alarm" in paths_in(kill.owner))
    )


def _has_timed_signal(call: SpawnCall) -> bool:
    signals = call.options["signal"].values if call.language == "javascript" else []
    return any(getattr(each, "path", "") == "AbortSignal.timeout()" for each in signals)
