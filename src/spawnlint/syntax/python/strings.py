"""Python's string literals as shared forms."""

from __future__ import annotations

from spawnlint.syntax import forms
from spawnlint.syntax.forms import Form, Node
from spawnlint.syntax.strings import unescape


def string(node: Node) -> Form:
    children = node.raw.named_children
    code = node.tree.code
    prefix = code[node.start : children[0].end_byte].lower() if children else b""
    parts: list[str | Node] = []
    for raw in children:
        if raw.type == "string_content":
            text = code[raw.start_byte : raw.end_byte].decode()
            if b"f" in prefix:
                text = text.replace("{{", "{").replace("}}", "}")
            parts.append(text if b"r" in prefix else unescape(text, keeps_unknown=True))
        elif raw.type == "interpolation" and (value := raw.child_by_field_name("expression")):
            is_number = (
                raw.child_by_field_name("format_specifier") and code[raw.end_byte - 2] in b"deEfgGnoxX%"
            )
            parts.append("0" if is_number else node.adopt(value))
    if all(isinstance(part, str) for part in parts):
        return forms.Literal("".join(map(str, parts)))
    return forms.Template(parts)


def concatenated_string(node: Node) -> Form:
    pieces = node.children()
    values = [piece.form.value for piece in pieces if isinstance(piece.form, forms.Literal)]
    return (
        forms.Literal("".join(map(str, values))) if len(values) == len(pieces) else forms.Template([*pieces])
    )
