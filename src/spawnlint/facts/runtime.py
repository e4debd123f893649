"""Whether JavaScript is evidently written for Bun or Deno, whose `child_process` is not Node's."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, member_of

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

_HASHBANG = rb"#![^\n]*[/ ](?:bun|deno)\b"
_OWN_MODULE = r"(?:bun(?:[:.]|$)|jsr:|npm:|https?:)"


def never_runs_on_node(call: SpawnCall) -> bool:
    """On Node, the file could not load, or the code around the call would throw."""
    for node in (call.node, *call.callers):
        tree = node.tree
        if tree.code.startswith(b"#!") and re.match(_HASHBANG, tree.code):
            return True
        if _imports_their_module(tree) or any(_needs_global(node, name) for name in ("Bun", "Deno")):
            return True
    return False


def _imports_their_module(tree: Tree) -> bool:
    starts = (quote + start for quote in (b"'", b'"') for start in (b"bun", b"jsr:", b"npm:", b"https:"))
    for start in starts:
        offset = -1
        while (offset := tree.code.find(b"from " + start, offset + 1)) >= 0:
            statement = tree.at(offset)
            if isinstance(statement.form, forms.Import) and not statement.text.startswith("import type"):
                module = statement.field("source")
                if module and re.match(_OWN_MODULE, module.text[1:-1]):
                    return True
    return False


def _needs_global(call: Node, name: str) -> bool:
    uses = [node for node in call.tree.nodes_of(name, call.tree.root) if isinstance(node.form, forms.Name)]
    # A declaration, or a test such as `typeof Bun`, is for code that may run elsewhere.
    if any(binder_of(use) or not member_of(use) for use in uses):
        return False
    return any(
        use.owner.contains(call) and not any(_is_conditional(use, above) for above in use.ancestry())
        for use in uses
    )


def _is_conditional(use: Node, above: Node) -> bool:
    form = above.form
    if isinstance(form, forms.Branch):
        return not (form.test and form.test.contains(use))
    is_choice = isinstance(form, forms.Operation) and form.operator in ("and", "or", "??")
    return isinstance(form, forms.Try) or (is_choice and above.start != use.start)
