"""Python: input that `subprocess` is certain to refuse."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives, Input
from spawnlint.dataflow.texts import constants
from spawnlint.dataflow.values import NUMBER, Constant, External, Pending, Value, is_nothing, unedited
from spawnlint.facts.copies import copied_from
from spawnlint.facts.python_version import is_in_python_2
from spawnlint.facts.text_mode import DataType, mode_of, type_of
from spawnlint.syntax import forms
from spawnlint.syntax.control import conditions_of
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.source.text import Region
    from spawnlint.syntax.forms import Node

_DEEPEST_COPY = 5
_EXPECT_ERRORS = ("raises", "assertRaises", "assertRaisesRegex")
_STREAMS = ("subprocess.", "sys.stdin", "open()", "os.open()", "tempfile.")


def has_invalid_input(call: SpawnCall) -> bool:
    """Whether the call raises on account of its `input` option."""
    return has_stdin_beside_input(call) or wrong_input_type(call) is not None


def wrong_input_type(call: SpawnCall) -> DataType | None:
    """The type of `input`, if the mode wants the other."""
    if not _takes_input(call):
        return None
    return _wrong_type(call, [found.value for found in call.options["input"].found])


def has_stdin_beside_input(call: SpawnCall) -> bool:
    """Whether `stdin` is set whenever `input` is."""
    if not _takes_input(call):
        return False
    stdin = call.options["stdin"]
    if all(map(_is_stream, stdin.values)):
        return True
    names = {found.value.node.text for found in call.options["input"].found if type(found.value) is Pending}
    shared = set(conditions_of(call.node))
    for source in _sources(call.flow.local, [found.value for found in stdin.found]):
        conditions = set(conditions_of(source.node)) - shared
        if conditions and all(_says_given(*condition, names) for condition in conditions):
            if (values := call.flow.force(source)) and all(map(_is_stream, values)):
                return True
    return False


def wrong_writes(call: SpawnCall) -> Iterator[tuple[Region, DataType]]:
    """Each `communicate` and `stdin.write` that gives the child's pipe the type that it does not take."""
    from spawnlint.facts.children.child import child_of

    if not (child := child_of(call)):
        return
    for use in child.uses:
        form = use.site.form
        is_write = use.member in ("communicate", "stdin.write") and not use.is_shared
        if is_write and isinstance(form, forms.Call) and form.callee is use.node:
            given = [*form.arguments[:1], *(entry.value for entry in form.keywords if entry.key == "input")]
            if wrong := _wrong_type(call, [Pending(node, child.frame_at(node)) for node in given]):
                yield use.site.region, wrong


def is_expected_to_raise(call: SpawnCall) -> bool:
    """As under `with pytest.raises(ValueError):`."""
    from spawnlint.facts.functions import callee_of, context_managers_of

    blocks = (above for node in (call.node, *call.callers) for above in node.ancestry())
    return any(
        last_name(callee_of(each)) in _EXPECT_ERRORS
        for block in blocks
        for each in context_managers_of(block)
    )


def _takes_input(call: SpawnCall) -> bool:
    if call.api.input is not Input.PIPE or call.is_configured:
        return False
    return bool(call.options["input"].set_at) and not call.options["input"].is_never_set


def _wrong_type(call: SpawnCall, values: list[Value]) -> DataType | None:
    mode = DataType.BYTES if call.api.gives is Gives.ASYNCIO else mode_of(call)
    types = {type_of(call.flow, value) for value in values if not _is_empty(call.flow, value)}
    if len(types) != 1 or DataType.UNKNOWN in {mode, *types} or mode in types:
        return None
    return None if is_in_python_2(call) else types.pop()  # where `str` is bytes


def _is_empty(flow: Flow, value: Value) -> bool:
    """Empty input is never written."""
    known = constants(flow, value)
    return known is not None and all(each is ... or not each for each in known)


def _is_stream(value: Value) -> bool:
    value = unedited(value)
    if type(value) is External:
        return value.path.startswith(_STREAMS)
    return value is NUMBER or (type(value) is Constant and not is_nothing(value))


def _sources(flow: Flow, values: list[Value], depth: int = 0) -> Iterator[Pending]:
    """Some expressions, and those that they choose between: `a if c else b` also gives `a` and `b`."""
    for value in values:
        if type(value) is Pending and depth < _DEEPEST_COPY:
            yield value
            yield from _sources(flow, copied_from(flow, value) or [], depth + 1)


def _says_given(test: Node, holds: bool, names: set[str]) -> bool:
    """Whether a test's outcome says that one of the variables `names` holds something."""
    match test.form:
        case forms.Operation(operator=operator, operands=[left, forms.Node(form=forms.Literal(value=None))]):
            return last_name(left) in names and holds == (operator in ("!=", "is not"))
    return holds and isinstance(test.form, forms.Name) and last_name(test) in names
