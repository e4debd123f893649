"""Whether JavaScript is evidently written for Bun or Deno, whose `child_process` is not Node's."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, member_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

_HASHBANG = rb"#![^\n]*[/ ](?:bun|deno)\b"
_OWN_MODULE = rb"""bun[:'"]|jsr:|npm:|https:"""


def never_runs_on_node(call: SpawnCall) -> bool:
    """On Node, the file could not load, or the code around the call would throw."""
    return any(
        scope.contains(node)
        for node in (call.node, *call.callers)
        for scope in call.flow.ask(_scopes, node.tree)
    )


def _scopes(_: Flow, tree: Tree) -> tuple[Node, ...]:
    """The file, or those of its functions, that need Bun or Deno."""
    if (tree.code.startswith(b"#!") and re.match(_HASHBANG, tree.code)) or _imports_their_module(tree):
        return (tree.root,)
    return tuple({use.owner: None for name in ("Bun", "Deno") for use in _certain_uses(tree, name)})


def _imports_their_module(tree: Tree) -> bool:
    for word in ("bun", "jsr", "npm", "https"):
        for offset in tree.find(word, tree.root):
            if tree.code.endswith((b'from "', b"from '"), 0, offset):
                statement = tree.at(offset - 2)
                is_import = isinstance(statement.form, forms.Import) and not statement.text.startswith(
                    "import type"
                )
                if is_import and re.compile(_OWN_MODULE).match(tree.code, offset):
                    return True
    return False


def _certain_uses(tree: Tree, name: str) -> list[Node]:
    uses = [node for node in tree.nodes_of(name, tree.root) if isinstance(node.form, forms.Name)]
    # A declaration, or a test such as `typeof Bun`, is for code that may run elsewhere.
    if any(binder_of(use) or not member_of(use) for use in uses):
        return []
    return [use for use in uses if not any(_is_conditional(use, above) for above in use.ancestry())]


def _is_conditional(use: Node, above: Node) -> bool:
    form = above.form
    if isinstance(form, forms.Branch):
        return not (form.test and form.test.contains(use))
    is_choice = isinstance(form, forms.Operation) and form.operator in ("and", "or", "??")
    return isinstance(form, forms.Try) or (is_choice and above.start != use.start)
