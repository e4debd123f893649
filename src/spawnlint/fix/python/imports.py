"""Importing the helper in Python."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from spawnlint.catalog.helper import HELPER_WRAPPERS
from spawnlint.fix import disk
from spawnlint.fix.disk import PYTHON_STEM
from spawnlint.fix.header import Header, free_name, is_only_called, text_of
from spawnlint.fix.helper_files import missing_helper
from spawnlint.fix.plan import HeldBack, HelperImport
from spawnlint.fix.python.placement import place
from spawnlint.fix.python.usage import Usage, is_python_2

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.settings import Settings
    from spawnlint.syntax.tree import Tree

_WRAPPER = HELPER_WRAPPERS["python"]
_IMPORTS = ("import_statement", "import_from_statement", "future_import_statement")
_BOTH_WAYS = (
    "if __package__:",
    "{indent}from .{module} import {names}",
    "else:",
    "{indent}from {module} import {names}  # type: ignore",
)


def helper_import(tree: Tree, path: str, settings: Settings) -> HelperImport:
    header = Header(tree, lambda raw: _is_in_header(tree, raw))
    if name := _imported_name(header, settings):
        return HelperImport(name)
    if is_python_2(tree):
        raise HeldBack("the helper needs Python 3")
    linked_from = disk.real_folder(os.path.dirname(tree.source.path))
    if linked_from != os.path.dirname(path) and disk.has(linked_from, "__init__.py"):
        raise HeldBack("the file is linked into a package, where the import would not resolve")
    offset, above = _position(header)
    placement = place(Usage(tree, path, _modules(header, above)), settings.python_helper)
    name = free_name(tree, _WRAPPER, "_")
    names = name if name == _WRAPPER else f"{_WRAPPER} as {name}"
    lines = _BOTH_WAYS if placement.is_both_ways else ("from {module} import {names}",)
    indent = "\t" if b"\n\t" in tree.code else "    "
    text = "".join(line + header.newline for line in lines)
    text = text.format(module=placement.module, names=names, indent=indent)
    if above and offset == above[-1].end_byte:  # within a line
        if placement.is_both_ways:
            raise HeldBack("code shares a line with a statement that must come first")
        text = f"; {text.rstrip()}"
    elif above and _starts_a_group(header.text(above[-1]), placement.module, placement.is_both_ways):
        text = header.newline + text
    return HelperImport(name, (offset, text), missing_helper(placement.path, ".py"), placement.risk)


def _is_in_header(tree: Tree, raw: RawNode) -> bool:
    if raw.type == "expression_statement":
        return raw.named_child_count == 1 and _is_plain_string(raw.named_children[0])
    if raw.type == "if_statement" and tree.code.startswith(_BOTH_WAYS[0].encode(), raw.start_byte):
        return "(" not in text_of(tree, raw)
    return raw.type in _IMPORTS


def _is_plain_string(raw: RawNode) -> bool:
    if raw.type in ("concatenated_string", "parenthesized_expression"):
        return all(child.is_extra or _is_plain_string(child) for child in raw.named_children)
    return raw.type == "string" and all(child.type != "interpolation" for child in raw.children)


def _imported_name(header: Header, settings: Settings) -> str | None:
    configured = os.path.basename(settings.python_helper or PYTHON_STEM).removesuffix(".py")
    modules = rf"{PYTHON_STEM}\w*|{re.escape(configured)}|spawnlint\.runtime"
    for statement in header.statements:
        text = header.text(statement)
        if _WRAPPER in text and statement.type != "expression_statement":
            match = re.search(rf"(?s)\b(?:{modules}) import\b.*?\b{_WRAPPER}\b(?: as (\w+))?", text)
            name = (match[1] or _WRAPPER) if match else ""
            if name.startswith(_WRAPPER) and is_only_called(header.tree, name, statement):
                return name
    return None


def _position(header: Header) -> tuple[int, list[RawNode]]:
    """Where the import goes, and the statements above that place."""
    above = list(header.statements)
    while len(above) > 1 and above[-1].type == "expression_statement":
        above.pop()
    whole = list(above)
    while above:
        if (offset := header.line_after(above[-1].end_byte)) is not None:
            return offset, above
        if above.pop().type in ("expression_statement", "future_import_statement"):
            return whole[-1].end_byte, whole  # nothing may go above that one
    offset = header.top()
    return header.tree.code.rfind(b"\n", 0, offset) + 1, []


def _modules(header: Header, statements: list[RawNode]) -> list[str]:
    """The modules that have been imported by the time that ours is."""
    return [
        header.text(name.child_by_field_name("name") or name)
        for statement in statements
        for name in statement.children_by_field_name(
            "name" if statement.type == "import_statement" else "module_name"
        )
    ]


def _starts_a_group(previous: str, module: str, is_both_ways: bool) -> bool:
    """isort parts a project's own imports from the others by a blank line."""
    return is_both_ways or not previous.startswith(f"from {module.partition('.')[0] or '.'}")
