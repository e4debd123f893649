"""JavaScript and TypeScript syntax as shared forms."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from spawnlint.syntax import forms
from spawnlint.syntax.forms import BLOCK, OTHER, Entry, Form, Node
from spawnlint.syntax.shared import (
    assignment,
    first_child,
    jump,
    lower_branch,
    lower_with,
    number,
    operation,
    spread,
)
from spawnlint.syntax.strings import unescape

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode


def _text(node: Node, start: int, end: int) -> str:
    return unescape(node.tree.code[start:end].decode(errors="replace"), keeps_unknown=False)


def _word(node: Node, raw: RawNode) -> str:
    """An identifier, or the content of a string."""
    margin = raw.type == "string"
    return _text(node, raw.start_byte + margin, raw.end_byte - margin)


def _identifier(node: Node) -> Form:
    name = _word(node, node.raw)
    if node.parent.type == "import_statement":
        origins = [origin for bound, *origin in _import_bindings(node.parent) if bound is node]
        return forms.Imported(name, *map(str, origins[0])) if origins else OTHER
    return forms.Name(name)


def _import_bindings(statement: Node) -> list[tuple[Node, str, str]]:
    """Each name, with the module and the member that it stands for."""
    clause = first_child(statement.raw)
    source = statement.raw.child_by_field_name("source") or (clause and clause.child_by_field_name("source"))
    if not clause or not source:
        return []
    module = _word(statement, source)
    bindings, pending = [], [clause]
    while pending:
        raw = pending.pop()
        if raw.type == "identifier":
            is_default = raw.parent is not None and raw.parent.type == "import_clause"
            bindings.append((statement.adopt(raw), module, "default" if is_default else ""))
        elif imported := raw.child_by_field_name("name"):
            name = _word(statement, imported)
            bound = statement.adopt(raw.child_by_field_name("alias") or imported)
            bindings.append((bound, module, name))
        else:
            pending.extend(raw.named_children)
    return bindings


def _template(node: Node) -> Form:
    parts: list[str | Node] = []
    start = node.start + 1
    for raw in node.raw.named_children:
        if raw.type == "template_substitution" and (value := first_child(raw)):
            parts += [_text(node, start, raw.start_byte), node.adopt(value)]
            start = raw.end_byte
    rest = _text(node, start, node.end - 1)
    return forms.Template([*parts, rest]) if parts else forms.Literal(rest)


def _key(node: Node, raw: RawNode) -> str | Node:
    return node.adopt(raw) if raw.type == "computed_property_name" else _word(node, raw)


def _object(node: Node) -> Form:
    entries = []
    for raw in node.raw.named_children:
        if raw.type in ("spread_element", "rest_pattern"):
            entries.append(Entry(None, node.adopt(raw), raw.byte_range))
        elif raw.type in ("pair", "pair_pattern", "enum_assignment"):
            key, value = first_child(raw), raw.child_by_field_name("value")
            if key and value:
                entries.append(Entry(_key(node, key), node.adopt(value), key.byte_range))
        elif not raw.is_extra:  # a method, or a shorthand with or without a default
            member = node.adopt(raw)
            key = raw.child_by_field_name("name") or raw.child_by_field_name("left") or raw
            entries.append(Entry(_key(member, key), member, key.byte_range))
    return forms.Mapping(entries)


def _array(node: Node) -> Form:
    items, is_filled = [], False
    for raw in node.raw.children:
        if (raw.is_named and not raw.is_extra) or (raw.type == "," and not is_filled):  # a hole takes a place
            items.append(node.adopt(raw))
        is_filled = raw.type != "," and (is_filled or (raw.is_named and not raw.is_extra))
    return forms.Array(items)


def _call(node: Node) -> Form:
    callee = node.field("function") or node.field("constructor")
    arguments = node.raw.child_by_field_name("arguments")
    if callee and arguments and arguments.type == "template_string" and callee.text == "String.raw":
        return forms.Operation(",", [node.adopt(arguments)])
    if not callee:
        return OTHER
    if arguments and arguments.type != "arguments":
        return forms.TaggedTemplate(callee, [node.adopt(arguments)])
    # The TypeScript grammar reads `await f<T>()` as `(await f)<T>()`, which `await` being transparent hides.
    return forms.Call(callee, node.children(arguments) if arguments else [])


def _member(node: Node) -> Form:
    target, name = node.field("object"), node.raw.child_by_field_name("property")
    return forms.Member(target, _word(node, name)) if target and name else OTHER


def _unary(node: Node) -> Form:
    # Minifiers write `void 0`, `!0` and `!1`.
    if node.end - node.start <= 6 and (text := node.text) in ("void 0", "!0", "!1"):
        return forms.Literal(... if text == "void 0" else text == "!0")
    return operation(node)


def _declarator(node: Node) -> Form:
    target = node.field("name") or node.field("property")
    return forms.Assign(target, node.field("value")) if target else OTHER


def _function(node: Node) -> Form:
    body, listed = node.field("body"), node.raw.child_by_field_name("parameters")
    if not body:
        return OTHER
    parameters = node.children(listed) if listed else [only] if (only := node.field("parameter")) else []
    is_getter = node.type == "method_definition" and any(raw.type == "get" for raw in node.raw.children)
    parameters = [parameter for parameter in parameters if not _is_this_parameter(parameter)]
    return forms.Function(node.field("name"), parameters, body, is_getter=is_getter)


def _is_this_parameter(parameter: Node) -> bool:
    return isinstance(form := parameter.form, forms.Default) and form.target.type == "this"


def _typed_parameter(node: Node) -> Form:
    target = node.field("pattern")
    return forms.Default(target, node.field("value")) if target else OTHER


def _class(node: Node) -> Form:
    heritage = [raw for raw in node.raw.named_children if raw.type == "class_heritage"]
    return forms.Class(node.field("name"), node.children(heritage[0])[:1] if heritage else [])


def _try(node: Node) -> Form:
    body, handler = node.field("body"), node.field("handler")
    return forms.Try(body, [handler] if handler else [], node.field("finalizer")) if body else OTHER


def _for_each(node: Node) -> Form:
    operator = node.raw.child_by_field_name("operator")
    is_over_values = operator and operator.type == "of"
    return forms.Loop(node.field("left"), node.field("right") if is_over_values else None)


def _last_child(raw: RawNode) -> RawNode | None:
    return next((child for child in reversed(raw.named_children) if not child.is_extra), None)


function_types = frozenset(
    {
        *("function_declaration", "generator_function_declaration", "function_expression"),
        *("generator_function", "arrow_function", "method_definition"),
    }
)
CLASS_TYPES = ("class", "class_declaration", "abstract_class_declaration")
_NAME_TYPES = ("identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern")
_DEFAULT = lower_with(forms.Default, "left", "right")

lowerings: dict[str, Callable[[Node], Form]] = {
    **dict.fromkeys(_NAME_TYPES, _identifier),
    "type_identifier": lambda node: _identifier(node) if node.parent.type in CLASS_TYPES else OTHER,
    "import": lambda _: forms.Name("import"),
    "import_statement": lambda node: forms.Import([name for name, *_ in _import_bindings(node)]),
    "this": lambda _: forms.This(is_super=False),
    "super": lambda _: forms.This(is_super=True),
    "string": lambda node: forms.Literal(_word(node, node.raw)),
    "template_string": _template,
    "number": number,
    "true": lambda _: forms.Literal(True),
    "false": lambda _: forms.Literal(False),
    "null": lambda _: forms.Literal(None),
    "undefined": lambda _: forms.Literal(...),
    **dict.fromkeys(("call_expression", "new_expression"), _call),
    "member_expression": _member,
    "subscript_expression": lower_with(forms.Member, "object", "index"),
    **dict.fromkeys(("object", "object_pattern", "enum_body"), _object),
    **dict.fromkeys(("array", "array_pattern"), _array),
    **dict.fromkeys(("spread_element", "rest_pattern"), spread),
    "enum_declaration": lower_with(forms.Assign, "name", "body"),
    "binary_expression": operation,
    "unary_expression": _unary,
    "update_expression": operation,
    "await_expression": lambda node: forms.Operation("await", node.children()),
    "sequence_expression": lambda node: forms.Operation(",", node.children()),
    **dict.fromkeys(("assignment_expression", "augmented_assignment_expression"), assignment),
    **dict.fromkeys(("variable_declarator", "field_definition", "public_field_definition"), _declarator),
    **dict.fromkeys(("assignment_pattern", "object_assignment_pattern"), _DEFAULT),
    **dict.fromkeys(("required_parameter", "optional_parameter"), _typed_parameter),
    **dict.fromkeys(function_types, _function),
    **dict.fromkeys(CLASS_TYPES, _class),
    **dict.fromkeys(("statement_block", "switch_case", "switch_default"), lambda _: BLOCK),
    **dict.fromkeys(("if_statement", "ternary_expression"), lower_branch),
    "switch_statement": lambda node: forms.Loop(
        None, node.field("value")
    ),  # `break` leaves it; a case may not run
    "for_in_statement": _for_each,
    "for_statement": lambda node: forms.Loop(None, node.field("initializer")),
    **dict.fromkeys(
        ("while_statement", "do_statement"), lambda node: forms.Loop(None, node.field("condition"))
    ),
    "try_statement": _try,
    "catch_clause": lambda node: forms.Handler(None, node.field("parameter")),
    "throw_statement": jump("raise"),
    **{f"{keyword}_statement": jump(keyword) for keyword in ("return", "break", "continue")},
}

wrappers: dict[str, Callable[[RawNode], RawNode | None]] = {
    **dict.fromkeys(("parenthesized_expression", "computed_property_name", "else_clause"), first_child),
    **dict.fromkeys(("as_expression", "satisfies_expression", "non_null_expression"), first_child),
    **dict.fromkeys(("instantiation_expression", "extends_clause"), first_child),
    "type_assertion": _last_child,
}
skipped_types = frozenset(
    {
        *wrappers,
        *(
            "arguments",
            "pair",
            "pair_pattern",
            "enum_assignment",
            "template_substitution",
            "formal_parameters",
            "class_heritage",
        ),
        *("import_clause", "named_imports", "namespace_import", "import_specifier", "import_require_clause"),
    }
)
