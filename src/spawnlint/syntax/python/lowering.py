"""Python syntax as shared forms."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from spawnlint.syntax import forms
from spawnlint.syntax.forms import BLOCK, OTHER, Entry, Form, Node
from spawnlint.syntax.python.imports import dotted, import_bindings, import_statement
from spawnlint.syntax.python.strings import concatenated_string, string
from spawnlint.syntax.shared import (
    array,
    assignment,
    first_child,
    jump,
    lower_branch,
    lower_with,
    number,
    operation,
    spread,
)

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

_IMPORTS = ("import_statement", "import_from_statement")


def _identifier(node: Node) -> Form:
    parent = node.parent
    if parent.type == "attribute" and node.end == parent.end:
        return OTHER
    if parent.type == "call" and isinstance(call := parent.form, forms.Call):
        is_keyword = any(entry.span[0] == node.start for entry in call.keywords)
        return OTHER if is_keyword else forms.Name(node.text)
    if parent.type in _IMPORTS:
        return next((form for name, form in import_bindings(parent) if name is node), OTHER)
    return forms.Name(node.text)


def _entry(node: Node, raw: RawNode) -> Entry | None:
    if raw.type == "dictionary_splat":
        value = first_child(raw)
        return value and Entry(None, node.adopt(value), raw.byte_range)
    key = raw.child_by_field_name("name" if raw.type == "keyword_argument" else "key")
    value = raw.child_by_field_name("value")
    if not key or not value:
        return None
    return Entry(
        dotted(node, key) if raw.type != "pair" else node.adopt(key), node.adopt(value), key.byte_range
    )


def _call(node: Node) -> Form:
    callee, raw_arguments = node.field("function"), node.raw.child_by_field_name("arguments")
    if not callee or not raw_arguments:
        return OTHER
    if raw_arguments.type != "argument_list":
        return forms.Call(callee, [node.adopt(raw_arguments)])
    arguments, keywords = [], []
    for raw in raw_arguments.named_children:
        if raw.type in ("keyword_argument", "dictionary_splat"):
            if entry := _entry(node, raw):
                keywords.append(entry)
        elif not raw.is_extra:
            arguments.append(node.adopt(raw))
    return forms.Call(callee, arguments, keywords)


def _dictionary(node: Node) -> Form:
    return forms.Mapping([entry for raw in node.raw.named_children if (entry := _entry(node, raw))])


def _dictionary_comprehension(node: Node) -> Form:
    """`{k: v for k, v in options.items() if v …}` is `options`, less some values."""
    pair, *clauses = (raw for raw in node.raw.named_children if not raw.is_extra)
    match [node.adopt(raw).form for raw in clauses[:1]], dotted(node, pair).split(":"):
        case [forms.Loop(target=Node() as target, source=Node(form=forms.Call(callee=callee)))], [key, value]:
            is_copy = dotted(node, target.raw).strip("()") == f"{key},{value}"
            picks_keys = any(node.tree.find(key, node.adopt(raw)) for raw in clauses[1:])
            if (
                is_copy
                and not picks_keys
                and isinstance(items := callee.form, forms.Member)
                and items.key == "items"
            ):
                return forms.Mapping([Entry(None, items.target, node.span)])
    return OTHER


def _capture(node: Node) -> Form:
    """In `case [first, second]` each bare name is written to."""
    return forms.Handler(None, node.tree.at(node.start)) if node.text.isidentifier() else OTHER


def _attribute(node: Node) -> Form:
    target, name = node.field("object"), node.raw.child_by_field_name("attribute")
    return forms.Member(target, dotted(node, name)) if target and name else OTHER


def _comparison(node: Node) -> Form:
    operators = [raw.type for raw in node.raw.children_by_field_name("operators")]
    operator = operators[0] if len(operators) == 1 else "<"
    return forms.Operation({"is": "==", "is not": "!="}.get(operator, operator), node.children())


def _function(node: Node) -> Form:
    body, raw_parameters = node.field("body"), node.raw.child_by_field_name("parameters")
    if not body:
        return OTHER
    parameters = node.children(raw_parameters) if raw_parameters else []
    parameters = [parameter for parameter in parameters if parameter.type != "positional_separator"]
    is_decorated = node.parent.type == "decorated_definition"
    decorators = node.tree.code[node.parent.start : node.start] if is_decorated else b""
    is_method = (node.parent if is_decorated else node).parent.parent.type == "class_definition"
    has_receiver = is_method and b"staticmethod" not in decorators and node.type != "lambda"
    receiver = (
        parameters.pop(0) if has_receiver and parameters and parameters[0].type == "identifier" else None
    )
    return forms.Function(node.field("name"), parameters, body, receiver, b"property" in decorators)


def _class(node: Node) -> Form:
    bases = node.raw.child_by_field_name("superclasses")
    positional = (
        [raw for raw in bases.named_children if raw.type in ("identifier", "attribute", "subscript")]
        if bases
        else []
    )
    return forms.Class(node.field("name"), [node.adopt(raw) for raw in positional])


def _conditional(node: Node) -> Form:
    children = node.children()
    return forms.Branch(children[1], children[::2]) if len(children) == 3 else OTHER


def _block(node: Node) -> Form:
    return forms.Branch(None, node.children()) if node.parent.type == "match_statement" else BLOCK


def _try(node: Node) -> Form:
    body, *clauses = node.children()
    handlers = [clause for clause in clauses if clause.type.startswith("except")]
    final = clauses[-1] if clauses and clauses[-1].type == "finally_clause" else None
    return forms.Try(body, handlers, final)


def _except(node: Node) -> Form:
    children = node.children()
    return forms.Handler(children[0] if len(children) > 1 else None, None)


def _as_pattern(node: Node) -> Form:
    children = node.children()
    if len(children) != 2:
        return OTHER
    return forms.Assign(children[1], children[0], "with" if node.parent.type == "with_statement" else "as")


def _with(node: Node) -> Form:
    body = node.field("body")
    items = [
        item for raw in node.raw.named_children if raw.type == "with_clause" for item in node.children(raw)
    ]
    return forms.With(items, body) if body else OTHER


def _for(node: Node) -> Form:
    return forms.Loop(node.field("left"), node.field("right"))


def _assignment(node: Node) -> Form:
    # An annotation alone binds nothing.
    return assignment(node) if node.raw.child_by_field_name("right") else OTHER


_COMPREHENSION = lower_with(forms.Comprehension, "body")
_DEFAULT = lower_with(forms.Default, "name", "value")

lowerings: dict[str, Callable[[Node], Form]] = {
    "identifier": _identifier,
    "import_statement": import_statement,
    "import_from_statement": import_statement,
    "string": string,
    "concatenated_string": concatenated_string,
    "integer": number,
    "float": number,
    "true": lambda _: forms.Literal(True),
    "false": lambda _: forms.Literal(False),
    "none": lambda _: forms.Literal(None),
    "call": _call,
    "attribute": _attribute,
    "subscript": lower_with(forms.Member, "value", "subscript"),
    "dictionary": _dictionary,
    "dictionary_comprehension": _dictionary_comprehension,
    "case_pattern": _capture,
    **dict.fromkeys(
        ("list", "tuple", "expression_list", "pattern_list", "list_pattern", "tuple_pattern"), array
    ),
    **dict.fromkeys(("list_comprehension", "generator_expression"), _COMPREHENSION),
    **dict.fromkeys(("list_splat", "list_splat_pattern"), spread),
    "dictionary_splat_pattern": lambda node: spread(node, of_keywords=True),
    **dict.fromkeys(("binary_operator", "boolean_operator", "unary_operator"), operation),
    "comparison_operator": _comparison,
    "not_operator": lambda node: forms.Operation("not", node.children()),
    "await": lambda node: forms.Operation("await", node.children()),
    "delete_statement": lambda node: forms.Operation("delete", node.children()),
    "conditional_expression": _conditional,
    "assignment": _assignment,
    "augmented_assignment": assignment,
    "named_expression": lower_with(forms.Assign, "name", "value"),
    "as_pattern": _as_pattern,
    "default_parameter": _DEFAULT,
    "typed_default_parameter": _DEFAULT,
    "function_definition": _function,
    "lambda": _function,
    "class_definition": _class,
    "block": _block,
    "if_statement": lower_branch,
    "elif_clause": lower_branch,
    "for_statement": _for,
    "for_in_clause": _for,
    "while_statement": lambda node: forms.Loop(None, node.field("condition")),
    "try_statement": _try,
    "except_clause": _except,
    "with_statement": _with,
    **{f"{keyword}_statement": jump(keyword) for keyword in ("return", "raise", "break", "continue")},
}

wrappers: dict[str, Callable[[RawNode], RawNode | None]] = dict.fromkeys(
    ("parenthesized_expression", "typed_parameter", "with_item", "as_pattern_target", "else_clause"),
    first_child,
)
skipped_types = frozenset(
    {
        *wrappers,
        *("argument_list", "keyword_argument", "dictionary_splat", "pair", "interpolation"),
        *(
            "parameters",
            "lambda_parameters",
            "with_clause",
            "dotted_name",
            "aliased_import",
            "relative_import",
        ),
    }
)
function_types = frozenset({"function_definition", "lambda"})
