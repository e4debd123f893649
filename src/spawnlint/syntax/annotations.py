"""The type annotations of Python and TypeScript, in one form."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.syntax.forms import Node

_GROUPS = ("type", "type_annotation", "union_type", "binary_operator", "parenthesized_type", "readonly_type")
_LISTS = ("type_parameter", "type_arguments")
_TRANSPARENT = ("Optional", "Union", "Final", "ClassVar", "Readonly", "Promise")
_NOTHING = ("None", "undefined", "null")


class Type:
    """`typing.List[int]` has the `path` typing, List and the one argument `int`."""

    __slots__ = ("arguments", "path")

    def __init__(self, path: list[str], arguments: list[Type] | None = None) -> None:
        self.path, self.arguments = path, arguments or []


def declared_types(declaration: Node) -> list[Type]:
    """What a parameter, a variable or a field is declared to be, when it is not null."""
    raw = declaration.raw
    if declaration.type == "identifier" and (above := raw.parent) and above.type == "typed_parameter":
        raw = above
    return _alternatives(raw.child_by_field_name("type"), declaration.tree.code)


def return_types(function: Node) -> list[Type]:
    return _alternatives(function.raw.child_by_field_name("return_type"), function.tree.code)


def _alternatives(raw: RawNode | None, code: bytes) -> list[Type]:
    if raw is None:
        return []
    parts = [child for child in raw.named_children if not child.is_extra]
    if raw.type in _GROUPS or raw.type in _LISTS:
        return [each for part in parts for each in _alternatives(part, code)]
    if raw.type == "array_type":
        return [Type(["Array"], _alternatives(parts[0], code))]
    if raw.type == "literal_type" and parts and parts[0].type not in _NOTHING:
        return [Type(["Literal"])]
    if raw.type in ("generic_type", "subscript"):
        path = _path(parts[0], code)
        arguments = [each for part in parts[1:] for each in _alternatives(part, code)]
        if path[-1] == "Annotated":
            return arguments[:1]
        return arguments if path[-1] in _TRANSPARENT else [Type(path, arguments)]
    names = code[raw.start_byte : raw.end_byte].decode(errors="replace")
    # Python's forward reference: "Shell | None"
    listed = names.strip("'\"").replace(" ", "").split("|") if raw.type == "string" else [names]
    return [Type(name.split(".")) for name in listed if name not in _NOTHING]


def _path(raw: RawNode, code: bytes) -> list[str]:
    return code[raw.start_byte : raw.end_byte].decode(errors="replace").split(".")
