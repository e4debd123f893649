"""Where a value that is written to a variable or a field is read again."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward import member_uses
from spawnlint.dataflow.values import Instance, Record, unedited
from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.dataflow.places import Place
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

Read = tuple["Node", tuple["Node", ...]]  # with the other values that can get there


def variable_reads(flow: Flow, write: Node) -> Iterator[Read]:
    place = flow.places.variable(write)
    for read in place.readers.get(write, ()):
        yield read, tuple(written(other) for other in place.writes_before(read) if other is not write)


def field_reads(flow: Flow, write: Node, owner: Node, key: str, trees: Iterable[Tree]) -> Iterator[Read]:
    """The reads of a field of class `owner`: in the class, its bases, and the rest of `trees`."""
    place = flow.places.field(owner, key)
    others = tuple(written(other) for other in place.writes if other is not write)
    own = place.reads if write in place.writes else []
    for read in own:
        if write in (reaching := place.writes_before(read)):
            yield read, tuple(written(other) for other in reaching if other is not write)
    for tree in dict.fromkeys([*trees, *(each.tree for each in lineage(flow, owner))]):
        (by_class,) = flow.ask(_reads_by_class, key, tree)
        elsewhere = dict.fromkeys((*by_class.get(owner, ()), *by_class.get(None, ())))
        yield from ((read, others) for read in sorted(elsewhere.keys() - own, key=lambda each: each.span))


def _reads_by_class(flow: Flow, key: str, tree: Tree) -> tuple[dict[Node | None, list[Node]]]:
    """Each `something.key`, under the class that fills that field, or under None where any class may."""
    by_class: dict[Node | None, list[Node]] = {}
    for access in member_uses(flow, key, tree):
        holder = getattr(access.form, "target", access)
        for value in () if binder_of(access) else map(unedited, flow.local.values(holder)):
            writes = flow.places.field(value.node, key).writes if type(value) is Instance else []
            is_filled = not all(is_placeholder(written(write)) for write in writes)
            if type(value) is not Record:
                by_class.setdefault(getattr(value, "node", None) if is_filled else None, []).append(access)
    return (by_class,)


def classes_of(flow: Flow, node: Node) -> list[Node]:
    """The classes that an expression is, or is an instance of."""
    return [value.node for value in map(unedited, flow.local.values(node)) if type(value) is Instance]


def lineage(flow: Flow, owner: Node) -> list[Node]:
    """A class and those of its bases that are in the project."""
    classes = [owner]
    for each in classes:
        bases = each.form.bases if isinstance(each.form, forms.Class) else []
        classes += [found for base in bases for found in classes_of(flow, base) if found not in classes]
    return classes


def written(target: Node) -> Node:
    """The expression that is assigned or, where there is none, what writes to the target."""
    form = target.parent.form
    return form.value if isinstance(form, forms.Assign) and form.value else target.parent


def is_placeholder(value: Node) -> bool:
    """A literal such as `None`, or a declaration without a value."""
    form = value.form
    return isinstance(form, forms.Literal) or (isinstance(form, forms.Assign) and form.value is None)


def is_exported(flow: Flow, name: Node) -> bool:
    """JavaScript's `export const name`. An `export { name }` is a read, and is met as one."""
    return bool(flow.ask(_exported_writes, flow.places.variable(name)))


def _exported_writes(_: Flow, variable: Place) -> tuple[Node, ...]:
    return tuple(write for write in variable.writes if write.parent.parent.parent.type == "export_statement")
