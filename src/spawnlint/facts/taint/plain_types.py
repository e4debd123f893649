"""Types and schemas that allow only values which a shell takes as one plain word."""

from __future__ import annotations

from typing import TYPE_CHECKING

from spawnlint.dataflow.library import bases_of
from spawnlint.dataflow.places import class_around
from spawnlint.dataflow.values import External
from spawnlint.syntax import forms
from spawnlint.syntax.annotations import declared_types
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.taint.trail import Keys
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

_PLAIN_TYPES = ("number", "boolean", "bigint", "undefined", "null")
_PLAIN_PYTHON_TYPES = {"int", "float", "bool", "Literal"}
_SAME_FIELDS = ("Partial", "Required", "Readonly", "Pick", "Omit", "Array", "ReadonlyArray")
_GROUPS = ("type_annotation", "union_type", "parenthesized_type", "readonly_type", "array_type")
_DECLARATIONS = ("type_alias_declaration", "interface_declaration", "enum_declaration")
_PLAIN_SCHEMAS = frozenset({"number", "int", "boolean", "enum", "nativeEnum", "literal", "uuid"})
_LOOSENING = frozenset({"transform", "or", "pipe"})
_DEEPEST = 6


def is_enum(flow: Flow, owner: Node) -> bool:
    """Python: whether a class is an enumeration."""
    return any(getattr(base, "path", "").startswith("enum.") for base in bases_of(flow, owner))


def has_plain_field(flow: Flow, owner: Node, name: str) -> bool:
    """Whether a class declares a field with a plain type, as a dataclass does."""
    mentions = (each for each in owner.tree.nodes_of(name, owner) if class_around(each) is owner)
    return any(
        each.owner is owner.owner
        and each.start == each.parent.start
        and has_plain_type(flow, each.parent, ())
        for each in mentions
    )


def has_plain_type(flow: Flow, declaration: Node, keys: Keys, depth: int = 0) -> bool:
    """Whether a declared value, or its part at `keys`, is a number, an enum or one of some literals."""
    if flow.language.name == "python":
        types = {each.path[-1] for each in declared_types(declaration)}
        return bool(types) and types <= _PLAIN_PYTHON_TYPES
    names = tuple(key for key in keys if isinstance(key, str))
    return _is_plain(flow, declaration.field("type"), names, depth)


def _is_plain(flow: Flow, written: Node | None, keys: Keys, depth: int) -> bool:
    if not written or depth > _DEEPEST:
        return False
    if written.type in _GROUPS:
        return all(_is_plain(flow, each, keys, depth) for each in written.children())
    if written.type in ("object_type", "interface_body"):
        fields = [
            each for each in written.children() if (name := each.field("name")) and name.text in keys[:1]
        ]
        return any(has_plain_type(flow, each, keys[1:], depth) for each in fields)
    if written.type == "type_identifier" and (named := _declaration_of(flow, written.tree, written.text, 0)):
        body = named.field("body") or named.field("value")
        bases = [
            base
            for each in named.children()
            if each.type == "extends_type_clause"
            for base in each.children()
        ]
        return named.type == "enum_declaration" or any(
            _is_plain(flow, each, keys, depth + 1) for each in (body, *bases)
        )
    match written.type, written.children():
        case "generic_type", [name, arguments] if name.text in _SAME_FIELDS:
            return _is_plain(flow, next(iter(arguments.children()), None), keys, depth)
        case "index_type_query", _:  # `keyof`
            return True
        case "lookup_type", [table, _]:  # `(typeof NAMES)[number]`
            return "type_query" in [each.type for each in (table, *table.children())]
    return written.type == "literal_type" or written.text in _PLAIN_TYPES


def _declaration_of(flow: Flow, tree: Tree, name: str, depth: int) -> Node | None:
    """Of a type, in a file or in the one that it is imported from."""
    imports: list[tuple[str, str]] = []
    for offset in tree.find(name, tree.root):
        if tree.outline.is_in_definition(offset):
            continue
        node = tree.at(offset)
        if node.parent.type in _DECLARATIONS and node.parent.field("name") is node:
            return node.parent
        if isinstance(node.form, forms.Imported) and node.form.name == name:
            imports = [(node.form.specifier, node.form.member)]
            break
    else:
        passed_on = flow.language.exports_named(tree, name) if depth else []
        imports = [(each.specifier, each.member) for each in passed_on if isinstance(each, forms.Imported)]
        imports += [(each, name) for each in flow.imports.star_imports_with(tree, name)] if depth else []
    for specifier, member in imports if depth < _DEEPEST else ():
        module = flow.imports.resolve(tree.source, specifier)
        if member and module and (other := flow.imports.tree(module)):
            if found := _declaration_of(flow, other, member, depth + 1):
                return found
    return None


def is_plain_schema(flow: Flow, schema: Node, keys: Keys) -> bool:
    """Whether a zod schema allows only numbers or listed words for its part at `keys`."""
    match flow.values(schema):
        case (External(path=path, call=call),) if call and path.startswith(("zod.", "zod/")):
            return _is_plain_chain(flow, call, keys)
    return False


def _is_plain_chain(flow: Flow, node: Node, keys: Keys) -> bool:
    """`z.number().int().optional()` is read from its end."""
    while isinstance(call := node.form, forms.Call) and isinstance(method := call.callee.form, forms.Member):
        name = last_name(call.callee)
        if name in _PLAIN_SCHEMAS or name in _LOOSENING:
            return name in _PLAIN_SCHEMAS
        for entry in getattr(call.arguments[0].form, "entries", ()) if call.arguments and keys else ():
            if name in ("object", "strictObject", "extend") and entry.key == keys[0]:
                return is_plain_schema(flow, entry.value, keys[1:])
        node = method.target
    return False
