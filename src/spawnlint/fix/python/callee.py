"""Putting the wrapper around a function in Python."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import Closure
from spawnlint.fix.plan import HeldBack, Insertion

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_RUNS_IN_A_THREAD = r"[\w.]*(?:to_thread|Thread)\b|[\w.()]*run_in_executor\(\s*None"


def wrapping(call: SpawnCall, function: Node) -> tuple[int, list[Insertion]]:
    """Where the wrapper opens, and what closes it."""
    flow = call.flow
    if call.invocations[0].is_deferred and not re.match(_RUNS_IN_A_THREAD, call.node.text):
        if flow.ask(_pools) != (b"ThreadPool",):
            raise HeldBack("the function may be sent to another process, and a wrapper cannot be pickled")
    for invocation in flow.invocations(call.node):
        if type(invocation.target) is Closure and flow.tree.find("input", invocation.target.node):
            raise HeldBack("the function may be a stand-in that expects `input=`")
    if any(_prints_its_code(node) for node in call.node.ancestry() if node.type == "string"):
        raise HeldBack("an f-string prints the text of the call")
    return function.start, [(function.end, ")")]


def _prints_its_code(string: Node) -> bool:
    return any(mark.type == "=" for part in string.raw.named_children for mark in part.children)


def _pools(flow: Flow) -> tuple[bytes, ...]:
    kinds = (b"ThreadPool", b"ProcessPool", b"InterpreterPool", b"multiprocessing")
    return tuple(kind for kind in kinds if kind in flow.tree.code)
