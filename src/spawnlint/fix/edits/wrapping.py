"""Putting the wrapper around the function of a call, so that the call means what it meant."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.facts.python_version import is_in_python_2
from spawnlint.fix.edits import Change, insert, line_start, next_line
from spawnlint.fix.edits.header import is_string, top_level
from spawnlint.model import WRAPPER_NAME
from spawnlint.syntax import forms
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree

_LINKS = {"member_expression": "object", "subscript_expression": "object", "call_expression": "function"}
_HOISTED = ("jest.mock", "vi.mock", "vi.hoisted")
_TAKES_SOURCE = ("String", "toString", "evaluate", "evaluateHandle", "exec")  # browsers, worker pools
_RUNS_IN_A_THREAD = r"[\w.]*(?:to_thread|Thread)\b|[\w.()]*run_in_executor\(\s*None"
_CUTS_CHAIN = "the wrapper would cut an optional chain short"


def wrapping(call: SpawnCall) -> list[Change] | str:
    """The changes, or why there can be none."""
    node, function = call.node, call.invocations[0].function
    if not node.contains(function) or any(each.function is not function for each in call.invocations):
        return "the function is not named in the call"
    if node.raw.has_error or any(above.type == "ERROR" for above in node.ancestry()):
        return "the code around the call does not parse"
    if call.language == "python":
        return _python_obstacle(call) or _around(node.tree, function.span, ")")
    return _javascript_obstacle(call) or _javascript_wrapping(call.flow, node, function)


def _around(tree: Tree, span: tuple[int, int], closing: str) -> list[Change]:
    gap = " " * tree.code[span[0] - 1 : span[0]].isalpha()  # after a keyword: `return(a).b(…)`
    return [insert(tree, span[0], f"{gap}{WRAPPER_NAME}("), insert(tree, span[1], closing)]


def _python_obstacle(call: SpawnCall) -> str | None:
    node, tree = call.node, call.node.tree
    if call.invocations[0].is_deferred and not re.match(_RUNS_IN_A_THREAD, node.text):
        if (
            not tree.has("ThreadPoolExecutor")
            or tree.has("ProcessPoolExecutor")
            or tree.has("multiprocessing")
        ):
            return "the function may be sent to another process, and a wrapper cannot be pickled"
    strings = (above.raw for above in node.ancestry() if above.type == "string")
    if any(mark.type == "=" for string in strings for part in string.children for mark in part.children):
        return "an f-string prints the text of the call"
    statement = node.ancestry()[-1]
    before = tree.code[line_start(tree, statement.start) : statement.start]
    if b"__future__" in before or (before and _is_joined_to_docstring(statement)):
        return "the call shares a line with a statement that must come first"
    if is_in_python_2(call):
        return "the helper needs Python 3"
    return None


def _is_joined_to_docstring(statement: Node) -> bool:
    """Whether only semicolons part it from the docstring, so that no line is free for the wrapper."""
    tree = statement.tree
    earlier = [raw for raw in top_level(tree) if raw.end_byte <= statement.start and not raw.is_extra]
    has_docstring = bool(earlier) and is_string(earlier[0])
    return has_docstring and all(next_line(tree, raw.end_byte) is None for raw in earlier)


def _javascript_obstacle(call: SpawnCall) -> str | None:
    source = call.node.tree.source
    if call.node.type != "call_expression":
        return "the function is called with `new`"
    if (
        source.container
        and source.data.lower().count(b"<script") + source.data.lstrip().startswith(b"---") > 1
    ):
        return "the component has several scripts"
    for above in call.node.ancestry():
        if isinstance(form := above.form, forms.Call) and form.callee.end - form.callee.start <= 10:
            if form.callee.text in _HOISTED:
                return "a test runner moves the call above the rest of the file"
        elif isinstance(form, forms.Function) and _is_turned_into_text(call, above):
            return "the function around the call is turned into text, which would lack the wrapper"
    return None


def _is_turned_into_text(call: SpawnCall, function: Node) -> bool:
    """Only a function that gets its spawn function by itself can run as text."""
    places, root = call.flow.places, call.invocations[0].function
    while isinstance(root.form, forms.Member):
        root = root.form.target
    writes = places.variable(root).writes if isinstance(root.form, forms.Name) else []
    if writes and not any(map(function.contains, writes)):
        return False
    for use in places.mentions_of_function(function):
        form = use.parent.form
        is_called = isinstance(form, forms.Call) and form.callee is use
        taker = form.callee if isinstance(form, forms.Call) else use.parent
        is_joined = isinstance(form, forms.Operation) and form.operator == "+"
        if (
            is_joined
            or isinstance(form, forms.Template)
            or (last_name(taker) in _TAKES_SOURCE and not is_called)
        ):
            return True
    return False


def _javascript_wrapping(flow: Flow, node: Node, function: Node) -> list[Change] | str:
    tree, form, callee = node.tree, node.form, node.raw.child_by_field_name("function")
    assert isinstance(form, forms.Call) and callee
    if form.callee is not function:  # `.call` and `.apply` give their own `this`, which is passed on
        is_cut = _is_optional(function.raw) and form.callee.contains(function)
        return _CUTS_CHAIN if is_cut else _around(tree, function.span, ")")
    if isinstance(function.form, forms.Operation) and function.form.operator == ",":
        return _around(tree, function.raw.named_children[-1].byte_range, ")")
    if (receiver := _receiver(flow, function)) is None:
        return "the receiver may have side effects, so it cannot be written twice"
    if not _is_optional(callee) or _has_question_dot(node.raw):
        return _around(tree, function.span, receiver + ")")
    if callee.end_byte != function.end:  # `a?.b!(…)` is typed as if it were always there
        return _CUTS_CHAIN
    # The `?.` that is added must skip the call only where the receiver is missing, not the method.
    return _around(tree, function.span, f'{receiver}, "required")?.' if receiver else ")?.")


def _receiver(flow: Flow, function: Node) -> str | None:
    """`, cp` for `cp.execSync`. Even the module is passed, since a double put on it may use its `this`."""
    form, written = function.form, function.raw.child_by_field_name("object")
    if not isinstance(form, forms.Member) or not written or _is_dynamic_import(form.target):
        return ""
    if isinstance(form.target.form, forms.This) and form.target.form.is_super:
        return ", this"
    text = function.tree.source.text(written.byte_range)
    if not _is_repeatable(function, flow.ask(_getters, function.tree)) or re.search(r"/[/*]|\\\s", text):
        return None
    return ", " + re.sub(r"\s*[\r\n]\s*", " ", re.sub(r"\s*[\r\n]\s*(?=\??\.)", "", text))


def _is_dynamic_import(node: Node) -> bool:
    return re.match(r"await\s+import\b", node.text) is not None


def _getters(_: Flow, tree: Tree) -> tuple[str, ...]:
    found = (node.form for node in tree.nodes_of("get", tree.root))
    return tuple(each.name.text for each in found if isinstance(each, forms.Function) and each.name)


def _is_repeatable(node: Node, getters: tuple[str, ...] = ()) -> bool:
    form = node.form
    if isinstance(form, forms.Member):
        is_plain = form.key not in getters if isinstance(form.key, str) else _is_repeatable(form.key, getters)
        return is_plain and _is_repeatable(form.target, getters)
    if isinstance(form, forms.Call):
        return last_name(form.callee) == "require" and all(map(_is_repeatable, form.arguments))
    return isinstance(form, forms.Name | forms.This | forms.Literal)


def _is_optional(raw: RawNode | None) -> bool:
    """Whether a `?.` in this chain can skip what follows it. Parentheses end a chain."""
    while raw and (raw.type in _LINKS or raw.type == "non_null_expression"):
        if _has_question_dot(raw):
            return True
        raw = raw.child_by_field_name(_LINKS[raw.type]) if raw.type in _LINKS else raw.named_children[0]
    return False


def _has_question_dot(raw: RawNode) -> bool:
    return any(child.type in ("optional_chain", "?.") for child in raw.children)
