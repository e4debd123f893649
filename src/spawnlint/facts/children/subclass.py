"""Python: what a subclass of `Popen` does with itself."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.forward_calls import Stack
from spawnlint.dataflow.forward_reads import classes_of, lineage
from spawnlint.dataflow.forward_uses import Use, Walk
from spawnlint.facts.functions import (
    callee_of,
)
from spawnlint.syntax.targets import call_of

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.syntax.forms import Node


def uses_in_subclass(child: Child, walk: Walk, outside: list[Use], initialised: Node | None) -> list[Use]:
    """Those of `self`, in the constructor and in the methods that are called on the child."""
    classes = classes_of(child.flow, callee_of(child.start))
    if not (classes or initialised):
        return []
    owners = [each for owner in filter(None, (*classes, initialised)) for each in lineage(child.flow, owner)]
    uses = (
        _uses_in_method(child, walk, child.call.node.owner, child.start, child.stack) if initialised else []
    )
    pending = [*outside, *uses]
    for use in pending:
        name = use.member if len(use.path) == 1 and use.member != "__init__" else ""
        methods = [w.parent for each in owners if name for w in child.flow.places.field(each, name).writes]
        for method in methods:
            if all(method is not running for _, running in use.stack):
                inside = _uses_in_method(child, walk, method, use.site, use.stack)
                # The call of an overridden method already stands for its `super()` call.
                inside = [each for each in inside if each.member != name]
                uses += inside
                pending += inside
    return uses


def _uses_in_method(child: Child, walk: Walk, method: Node, call: Node, stack: Stack) -> list[Use]:
    receiver, stack = getattr(method.form, "receiver", None), (*stack, (call, method))
    if not receiver:
        return []
    uses = walk.from_target(receiver, stack)
    for parent in filter(None, map(call_of, method.tree.nodes_of("super", method))):
        uses += walk.from_value(parent, stack)
    return [use._replace(origin=child.start) for use in uses]
