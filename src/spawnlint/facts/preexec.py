"""Python: what a `preexec_fn` does, and whether other threads may be running when it does."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import (
    Arguments,
    Closure,
    External,
    Partial,
    Reason,
    Unknown,
    Value,
    is_falsy,
    unedited,
)
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.source.text import Region
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

_OPTIONS = {
    "os.setsid": "`start_new_session=True`",
    "os.setpgrp": "`process_group=0` (Python 3.11)",
    "os.setpgid": "`process_group` (Python 3.11)",
    "os.chdir": "`cwd`",
    "os.umask": "`umask`",
    "os.setuid": "`user`",
    "os.setgid": "`group`",
    "os.setgroups": "`extra_groups`",
}
_RESTORES_SIGPIPE = "`restore_signals`, which is on by default"
_THREAD_NAMES = (
    *("threading", "_thread", "ThreadPoolExecutor", "ThreadPool", "to_thread", "run_in_executor"),
    *("ThreadingMixIn", "ThreadingHTTPServer", "ThreadingTCPServer", "QThread"),
)


def has_known_function(call: SpawnCall) -> bool:
    """False for a library that only passes on what its own callers may give."""
    values = map(unedited, call.options["preexec_fn"].values)
    return any(
        not is_falsy(value) and not (type(value) is Unknown and value.reason is not Reason.OPAQUE)
        for value in values
    )


def equivalent_options(call: SpawnCall) -> list[str]:
    """The options that together do all that `preexec_fn` does, if there are such."""
    functions = [value for value in call.options["preexec_fn"].values if not is_falsy(value)]
    options = [option for function in functions for option in _options_for(call.flow, function, Arguments())]
    return [] if None in options else list(dict.fromkeys(filter(None, options)))


def _options_for(flow: Flow, function: Value, arguments: Arguments, depth: int = 0) -> Iterator[str | None]:
    """None for each step that no option does."""
    match unedited(function):
        case External(path="signal.signal"):
            given = [
                getattr(value, "path", None) for each in arguments.positional for value in flow.force(each)
            ]
            yield _RESTORES_SIGPIPE if given == ["signal.SIGPIPE", "signal.SIG_DFL"] else None
        case External(path="os.setpgid"):
            is_own = arguments.positional and constants(flow, arguments.positional[0]) == (0,)
            yield _OPTIONS["os.setpgid"] if is_own else None
        case External(path=path):
            yield _OPTIONS.get(path)
        case Partial(target=target, arguments=held) if depth < 3:
            for each in flow.force(target):
                yield from _options_for(flow, each, held, depth + 1)
        case Closure(node=forms.Node(form=forms.Function(body=body)), frame=frame) if depth < 3:
            for step in _steps(body):
                invocations = flow.invocations(step, frame) if isinstance(step.form, forms.Call) else ()
                if not invocations:
                    yield None
                for inner in invocations:
                    yield from _options_for(flow, inner.target, inner.arguments, depth + 1)
        case _:
            yield None


def _steps(node: Node) -> Iterator[Node]:
    """What a body evaluates, but for its docstring and imports."""
    if node.form is forms.BLOCK or node.type in ("expression_statement", "return_statement", "tuple", "list"):
        for child in node.children():
            yield from _steps(child)
    elif isinstance(node.form, forms.Branch):  # as under `if hasattr(os, "setsid"):`
        for arm in node.form.arms:
            yield from _steps(arm)
    elif not isinstance(node.form, forms.Literal | forms.Import):
        yield node


def thread_use(call: SpawnCall) -> Region | None:
    """Where the checked file, the file of the spawn, or a module that they import names threads."""
    own = dict.fromkeys(node.tree for node in (*reversed(call.callers), call.node))
    for tree in own:
        if region := _thread_use_in(tree):
            return region
    imports = call.flow.imports
    for module in (module for tree in own for module in imports.imported_by(tree.source)):
        if (imported := imports.tree(module)) and (region := _thread_use_in(imported)):
            return region
    return None


def _thread_use_in(tree: Tree) -> Region | None:
    for word in _THREAD_NAMES:
        for node in tree.nodes_of(word, tree.root):
            is_imported = not node.raw.is_extra and any(
                isinstance(each.form, forms.Import) for each in node.ancestry()
            )
            if is_imported or word in (last_name(node), last_name(node.parent)):
                return node.region
    return None
