"""Putting the wrapper around a function in JavaScript, so that `this` and `?.` keep their meaning."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.dataflow.values import External, Record, Splat, unedited
from spawnlint.fix.functions import function_name
from spawnlint.fix.plan import HeldBack, Insertion
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node

_HOISTED = rb"(?:jest|vi)\s*\.\s*(?:mock|hoisted)\s*[(<]"
_LINKS = {
    "member_expression": "object",
    "subscript_expression": "object",
    "call_expression": "function",
}


def wrapping(call: SpawnCall, function: Node) -> tuple[int, list[Insertion]]:
    """Where the wrapper opens, and what closes it."""
    _check_context(call)
    if any(wrapper != "helper" for invocation in call.invocations for wrapper in invocation.wrappers):
        _check_bound(call)
    form, callee = call.node.form, call.node.raw.child_by_field_name("function")
    assert isinstance(form, forms.Call) and callee
    if form.callee is not function:  # `.call` and `.apply` give their own `this`, which is passed on
        if _is_optional(function.raw) and form.callee.contains(function):
            raise HeldBack("the wrapper would cut an optional chain short")
        return function.start, [(function.end, ")")]
    if isinstance(function.form, forms.Operation) and function.form.operator == ",":
        last = function.raw.named_children[-1]
        return last.start_byte, [(last.end_byte, ")")]
    receiver = _receiver(call, function)
    closing = f", {receiver})" if receiver else ")"
    if not _is_optional(callee) or _has_question_dot(call.node.raw):
        return function.start, [(function.end, closing)]
    if callee.end_byte != function.end:  # `a?.b!(…)` is typed as if it were always there
        raise HeldBack("the wrapper would cut an optional chain short")
    # The `?.` that is added must skip the call only where the receiver is missing, not the method.
    return function.start, [(function.end, f', {receiver}, "required")?.' if receiver else ")?.")]


def _check_context(call: SpawnCall) -> None:
    if call.node.type != "call_expression":
        raise HeldBack("the function is called with `new`")
    is_hoisted = re.compile(_HOISTED).match
    for node in call.node.ancestry():
        if node.type == "call_expression" and is_hoisted(call.flow.tree.code, node.start):
            raise HeldBack("a test runner moves the call above the imports")
        if node.type in call.flow.language.function_types and call.flow.ask(_turned_into_text, node):
            raise HeldBack("the function around the call is turned into text, which would lack the import")


def _turned_into_text(flow: Flow, function: Node) -> tuple[int, ...]:
    name = function_name(function)
    offsets = flow.tree.find(name, flow.tree.root) if name and flow.ask(_may_evaluate_text) else []
    as_text = re.compile(rb"[\w$]+\.toString\(|(?<=\(\$\{)[\w$]+\}")
    return tuple(at for at in offsets if as_text.match(flow.tree.code, at))


def _may_evaluate_text(flow: Flow) -> tuple[bytes, ...]:
    return tuple(sign for sign in (b".toString(", b"(${") if sign in flow.tree.code)


def _check_bound(call: SpawnCall) -> None:
    """The helper sees neither the arguments that `bind` holds, nor the function behind it."""
    form = call.node.form
    assert isinstance(form, forms.Call)
    if any("promisify" in invocation.wrappers for invocation in call.invocations):
        raise HeldBack("the function is promisified")
    if call.api.gives is Gives.OUTPUT and call.options["stdio"].is_never_set:
        raise HeldBack("a bound `execSync` or `execFileSync` would stop forwarding stderr")
    for invocation in call.invocations:
        given = invocation.arguments.positional
        held = given[: max(0, len(given) - len(form.arguments))]
        values = (
            unedited(value) for each in held if type(each) is not Splat for value in call.flow.force(each)
        )
        if len(held) > 2 or any(type(value) is Record for value in values):
            raise HeldBack("the options are bound to the function, out of the helper's sight")


def _receiver(call: SpawnCall, function: Node) -> str | None:
    """The text that gives the call's `this` once more, where it may matter."""
    form, written = function.form, function.raw.child_by_field_name("object")
    if not isinstance(form, forms.Member) or not written or _is_known_module(call, form.target):
        return None
    if isinstance(form.target.form, forms.This) and form.target.form.is_super:
        return "this"
    text = call.flow.tree.source.text(written.byte_range)
    has_plain_key = isinstance(form.key, str) or _is_repeatable(form.key)
    has_getter = not set(re.findall(r"""[.'"]\s*#?([\w$]+)""", text)).isdisjoint(call.flow.ask(_getters))
    if not _is_repeatable(form.target) or not has_plain_key or has_getter or re.search(r"/[/*]|\\\s", text):
        raise HeldBack("the receiver may have side effects, so it cannot be written twice")
    return re.sub(r"\s*[\r\n]\s*", " ", re.sub(r"\s*[\r\n]\s*(?=\??\.)", "", text))


def _getters(flow: Flow) -> tuple[str, ...]:
    return tuple(name.decode() for name in re.findall(rb"get\s+#?([\w$]+)\s*\(", flow.tree.code))


def _is_known_module(call: SpawnCall, target: Node) -> bool:
    if call.flow.ask(_replacements) and _is_repeatable(target):
        return False
    values = call.flow.values(target)
    if not values or any(
        type(each) is not External or each.path not in call.flow.names.modules for each in values
    ):
        return False
    if not isinstance(target.form, forms.Name):
        return not _is_repeatable(target)
    # Callers in other files may pass something else for a parameter.
    parameters = (
        parameter
        for node in target.ancestry()
        if isinstance(node.form, forms.Function)
        for parameter in node.form.parameters
    )
    return not any(call.flow.tree.find(target.form.name, parameter) for parameter in parameters)


def _replacements(flow: Flow) -> tuple[bytes, ...]:
    """Where the file puts a function of its own on the module, that one may use its `this`."""
    return tuple(re.findall(rb"\.(?:spawn|exec|execFile)Sync *=(?!=)", flow.tree.code))


def _is_repeatable(node: Node) -> bool:
    while isinstance(form := node.form, forms.Member):
        if not isinstance(form.key, str) and not _is_repeatable(form.key):
            return False
        node = form.target
    return isinstance(form, forms.Name | forms.This) or node.type in ("string", "number")


def _is_optional(raw: RawNode | None) -> bool:
    """Whether a `?.` in this chain can skip what follows it. Parentheses end a chain."""
    while raw and (raw.type in _LINKS or raw.type == "non_null_expression"):
        if _has_question_dot(raw):
            return True
        raw = raw.child_by_field_name(_LINKS[raw.type]) if raw.type in _LINKS else raw.named_children[0]
    return False


def _has_question_dot(raw: RawNode) -> bool:
    return any(child.type in ("optional_chain", "?.") for child in raw.children)
