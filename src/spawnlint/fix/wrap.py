"""The fix that wraps a call's function in the helper."""

from __future__ import annotations

from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from spawnlint.dataflow.solver import TooComplex
from spawnlint.fix import disk
from spawnlint.fix.plan import HeldBack, HelperImport, Insertion
from spawnlint.fix.risk import risk_of
from spawnlint.fix.snapshot import Snapshot
from spawnlint.model import Edit, Fix

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.settings import Settings
    from spawnlint.source.text import Source
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

# A tree lives for one check, so what was learnt about the disk never outlasts that.
_imports: WeakKeyDictionary[Tree, HelperImport | str] = WeakKeyDictionary()


def wrap_call(source: Source, call: SpawnCall, settings: Settings) -> Fix | str:
    """The fix, or the reason why it is held back."""
    try:
        return _fix(source, call, settings)
    except HeldBack as reason:
        return str(reason)
    except (TooComplex, RecursionError):
        return "the call's values are too tangled to follow"


def _fix(source: Source, call: SpawnCall, settings: Settings) -> Fix:
    if source.language == "python":
        from spawnlint.fix.python.callee import wrapping
    else:
        from spawnlint.fix.javascript.callee import wrapping

    start, closing = wrapping(call, _function_of(call))
    helper = _helper_import(call.flow.tree, settings)
    gap = " " if source.data[start - 1 : start].isalpha() else ""  # after a keyword: `return(a).b(…)`
    insertions = [(start, f"{gap}{helper.name}("), *closing]
    if helper.insertion:
        insertions.insert(0, helper.insertion)
    risk = risk_of(call) or helper.risk
    edits = tuple(_edit(source, insertion) for insertion in insertions)
    return Fix(
        "unsafe" if risk else "safe", "Give the child its input as a file", edits, helper.new_file, risk
    )


def _function_of(call: SpawnCall) -> Node:
    function = call.invocations[0].function
    if call.is_configured:
        raise HeldBack("a configured wrapper may run its child twice, and find the file already read")
    if not call.api.can_wrap:
        raise HeldBack("execa would send the input twice")
    if not call.node.contains(function) or any(each.function is not function for each in call.invocations):
        raise HeldBack("the function is not named in the call")
    if call.node.raw.has_error or (
        call.flow.tree.is_damaged and any(node.type == "ERROR" for node in call.node.ancestry())
    ):
        raise HeldBack("the code around the call does not parse")
    return function


def _edit(source: Source, insertion: Insertion) -> Edit:
    offset, text = insertion
    return Edit((offset, offset), source.locate((offset, offset)), text)


def _helper_import(tree: Tree, settings: Settings) -> HelperImport:
    if tree not in _imports:
        try:
            with Snapshot():
                _imports[tree] = _plan_import(tree, settings)
        except HeldBack as reason:
            _imports[tree] = str(reason)
    if isinstance(planned := _imports[tree], str):
        raise HeldBack(planned)
    return planned


def _plan_import(tree: Tree, settings: Settings) -> HelperImport:
    source = tree.source
    if source.language == "python":
        from spawnlint.fix.python.imports import helper_import
    else:
        from spawnlint.fix.javascript.imports import helper_import

    if source.container == "notebook":
        raise HeldBack("notebooks are not rewritten")
    if disk.leaves_project(source.path):
        raise HeldBack("the file is reached through a link that leaves the project")
    # Imports are resolved from where a file really is.
    path = disk.real_path(source.path)
    planned = helper_import(tree, path, settings)
    if planned.insertion and disk.is_hard_linked_elsewhere(path):
        raise HeldBack("the file has a hard link in another folder, where the import would not resolve")
    if planned.new_file and not source.on_disk:
        raise HeldBack("standard input cannot bring a helper with it; add one with `--write-helper`")
    return planned
