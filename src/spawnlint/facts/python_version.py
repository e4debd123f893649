"""Python: signs that a file is written for Python 2."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.tree import Tree


def is_in_python_2(call: SpawnCall) -> bool:
    tree = call.node.tree
    return b"python2" in tree.code[:40] or bool(call.flow.ask(_print_statements, tree))


def _print_statements(_: Flow, tree: Tree) -> tuple[int, ...]:
    prints = (at for at in tree.find("print", tree.root) if tree.code.startswith(b"print ", at))
    return tuple(at for at in prints if tree.at(at).type == "print_statement")
