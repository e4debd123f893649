"""What a Python module offers to its importers: every name that it binds."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree


def exports_named(tree: Tree, name: str) -> list[Node | forms.Imported]:
    return [*tree.bindings.writes_in(tree.root, name)[-1:]]


def whole_exports(tree: Tree) -> list[Node]:
    return []


def star_imports(tree: Tree) -> list[str]:
    """The last comes first, since it overrides the others."""
    imports = (tree.at(match.start()).form for match in re.finditer(rb"import[ \t]*\*", tree.code))
    return [form.star_from for form in imports if isinstance(form, forms.Import) and form.star_from][::-1]


def names_exported_by(node: Node, child: Node) -> Iterator[str]:
    yield from ()
