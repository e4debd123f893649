"""Why Node may be unable to start a child, or may cut it short, and then emit `error`."""

from __future__ import annotations

from enum import Enum
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_uses import callee_paths
from spawnlint.dataflow.values import Constant, External, Text, Unknown, Value, is_nothing, unedited
from spawnlint.facts.functions import arguments_of, callee_of, handler_around, names_in
from spawnlint.syntax import forms
from spawnlint.syntax.control import completes_cover, conditions_of
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_OWN_FOLDERS = (
    *("process.cwd()", "__dirname", "os.tmpdir()", "os.homedir()", "path.dirname()", "url.fileURLToPath()"),
    *("fs.mkdtemp", "fs/promises.mkdtemp", "fs.promises.mkdtemp", "fs.realpath", "import.meta"),
)
_FILE_CHECKS = ("exists", "access", "stat", "mkdir")
_RUNTIMES = ("node", "bun", "deno", "bash")


class Cause(Enum):
    PROGRAM = "a missing program"
    FOLDER = "a missing `cwd`"
    SIGNAL = "an aborted `signal`"


def cause_of_error(call: SpawnCall) -> Cause | None:
    """The likeliest one, if any is likely."""
    if call.api.emits_error and not (call.uses_shell or call.command.is_never_missing or _is_present(call)):
        return Cause.PROGRAM
    if call.options["signal"].set_at:
        return Cause.SIGNAL
    folder = call.options["cwd"]
    if folder.set_at and not all(_is_own_folder(call, value) for value in folder.values):
        given = [getattr(found.value, "node", None) for found in folder.found]
        return None if any(node and _was_tried(call, node) for node in given) else Cause.FOLDER
    return None


def listens_too_late(child: Child) -> bool:
    """The `error` comes on the next tick: before an `await` ends, and even where `pid` is unset."""
    start, function = child.start, child.start.owner
    sites = [each.site for each in child.listeners if not each.name and each.hears_errors]
    if not sites or any(site.owner is not function for site in sites):
        return False
    first = min(sites, key=lambda site: site.start)
    awaits = (
        each
        for each in function.tree.nodes_of("await", function)
        if each.owner is function and isinstance(each.form, forms.Operation) and start.end < each.start
    )
    pids = [use.node for use in child.uses if use.member == "pid"]
    is_late = any(each.end <= first.start and completes_cover(each, first, set()) for each in awaits) or all(
        any(holds and test in pids for test, holds in conditions_of(site)) for site in sites
    )
    return is_late and not child.has_global_error_handler


def is_in_try(call: SpawnCall) -> bool:
    """Whether a `catch` looks as if it would see a failure to start."""
    return any(map(handler_around, (call.node, *call.callers)))


def _is_present(call: SpawnCall) -> bool:
    """The program was looked for or run just before, or is the runtime. A `catch` shows doubt of that."""
    programs = call.command.programs
    if programs and all(program in _RUNTIMES for program in programs) and not is_in_try(call):
        return True
    return any(_was_tried(call, program) for program in arguments_of(call.node)[:1])


def _was_tried(call: SpawnCall, path: Node) -> bool:
    """An earlier call checks, makes or runs the path that a variable holds."""
    if not isinstance(path.form, forms.Name):
        return False
    for read in call.flow.places.variable(path).reads:
        if read.end <= call.node.start and (read.owner.contains(call.node) or not read.owner.depth):
            tried = read.parent.parent if isinstance(read.parent.form, forms.Template) else read.parent
            first = [name for each in arguments_of(tried)[:1] for name in names_in(each)][:1]
            if first == [read] and _tries_its_argument(call, tried):
                return True
    return False


def _tries_its_argument(call: SpawnCall, tried: Node) -> bool:
    paths = callee_paths(call.flow.local, tried)
    is_file_check = last_name(callee_of(tried)).startswith(_FILE_CHECKS) and any(
        path.startswith("fs") for path in paths
    )
    return is_file_check or any((api := call.flow.names.api(path)) and api.blocking for path in paths)


def _is_own_folder(call: SpawnCall, value: Value, depth: int = 4) -> bool:
    """One that the program runs in, is part of, or has just made."""
    value = unedited(value)
    if type(value) is Text:
        parts = [call.flow.force(part) for part in value.parts]
        is_fixed = all(type(each) is Constant for part in parts[1:] for each in part)
        starts = [each for part in parts[:1] for each in part]
        is_shipped = depth and all(_is_own_folder(call, each, depth - 1) for each in starts)
        is_runtime_folder = any(getattr(each, "path", "").startswith(("os.", "process.")) for each in starts)
        return bool(is_fixed and is_shipped and not is_runtime_folder)
    if type(value) is Unknown and value.node and isinstance(value.node.form, forms.Member):
        return value.node.form.target.type == "meta_property"
    if type(value) is External:
        return value.path.startswith(_OWN_FOLDERS)
    return is_nothing(value) or (type(value) is Constant and value.value in ("", ".", "..", "/"))
