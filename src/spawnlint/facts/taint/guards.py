"""What the checks before an expression have shown of its value."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import TYPE_CHECKING

from spawnlint.catalog.origins import PLAIN_PARSERS, PLAIN_TEST_METHODS, PLAIN_TESTS
from spawnlint.dataflow import sequences
from spawnlint.dataflow.library import results_of
from spawnlint.dataflow.quoting import ALL_HAZARDS, NO_HAZARDS, Hazards, hazards_of
from spawnlint.dataflow.regexes import regex_of
from spawnlint.dataflow.texts import constant_strings, constants
from spawnlint.dataflow.values import (
    Arguments,
    Closure,
    External,
    Frame,
    Instance,
    Items,
    Pending,
    Record,
    Unknown,
    Value,
    unedited,
)
from spawnlint.facts import guesses
from spawnlint.facts.copies import frames_of, path_of
from spawnlint.facts.no_return import never_returns
from spawnlint.facts.taint.matching import by_match, cases_around, match_in
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.control import SIMPLE_STATEMENTS, conditions_of
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import last_name, without_default

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow

_MOST_MENTIONS = 20  # before the use
_DEEPEST_CALL = 3
_ASSERTIONS = frozenset({"assert", "assert.ok", "assert/strict", "assert/strict.ok", "tiny-invariant"})
_EVERY_JUMP = ("raise", "return", "break", "continue")


def ruled_out(flow: Flow, value: Pending, at: Node | None = None) -> Hazards:
    """The hazards that a variable, or a member of one, cannot hold where it stands, or later `at`."""
    return flow.ask(_ruled_out, value.node, value.frame, at or value.node)[0]


def _ruled_out(flow: Flow, node: Node, frame: Frame | None, at: Node) -> tuple[Hazards]:
    return (_Subject(flow, node, frame).at(at) if _access_path(node) else NO_HAZARDS,)


def ruled_out_by_filter(flow: Flow, predicate: Node, frame: Frame | None) -> Hazards:
    """The hazards that no element holds for which a function is true."""
    return _by_predicate(flow, predicate, frame, True, 0)


def _access_path(node: Node) -> tuple[Node, list[str]] | None:
    """`job` and `["stage"]` for `job.stage`."""
    keys = []
    while isinstance(form := node.form, forms.Member) and (key := last_name(node)):
        node = form.target
        keys.append(key)
    return (node, keys) if isinstance(node.form, forms.Name | forms.This) else None


def _common(alternatives: Iterable[Hazards]) -> Hazards:
    return reduce(frozenset.intersection, alternatives, ALL_HAZARDS)


def _all_if(is_plain: object) -> Hazards:
    return ALL_HAZARDS if is_plain else NO_HAZARDS


class _Subject:
    """A variable, or a member of one. Each method gives the hazards that something rules out for it."""

    def __init__(self, flow: Flow, node: Node, frame: Frame | None, depth: int = 0) -> None:
        self._flow, self._node, self._frame, self._depth = flow, node, frame, depth
        self._root, self._keys = _access_path(node) or (node, [])
        self._place = flow.places.variable(self._root) if isinstance(self._root.form, forms.Name) else None
        self._use = node

    def at(self, use: Node) -> Hazards:
        self._use = use
        mentions = self._mentions(
            next((key for key in self._keys if key.isidentifier()), "") or self._root.text
        )
        # A test may be kept in a variable, as in `found = pattern.match(name)`.
        holders = {name for each in mentions if (name := _name_assigned_from(each)) and name.end < use.start}
        mentions += [each for name in list(holders)[:3] for each in self._mentions(last_name(name))]
        tests = list(_comprehension_tests(use))
        if not mentions and not tests:
            return NO_HAZARDS
        earlier = {statement for each in mentions if (statement := _statement_before(each, use))}
        return NO_HAZARDS.union(
            *(self._if(test, outcome) for test, outcome in (*conditions_of(use), *tests)),
            *(self.after(statement, _EVERY_JUMP) for statement in earlier),
            _all_if(any(self._is(subject) for subject, _ in cases_around(use))),
        )

    def _mentions(self, word: str) -> list[Node]:
        use, home = self._use, self._place.home if self._place and self._place.writes else None
        scope = home if home and home.contains(use) else use.owner
        # The test of Python's `a if test else b` comes after its first arm.
        end = max(
            [use.start, *(each.end for each in use.ancestry() if each.type == "conditional_expression")]
        )
        offsets = [at for at in use.tree.find(word, scope) if at < end and at != use.start]
        return [use.tree.at(at) for at in offsets[-_MOST_MENTIONS:]]

    def _is(self, node: Node) -> bool:
        """Whether an expression has the subject's value."""
        match node.form:
            case forms.Call(callee=Node(form=forms.Name(name="str" | "String")), arguments=[inner]):
                return self._is(inner)
            case forms.Call(callee=Node(form=forms.Member(target=inner, key=str(method))), arguments=[]):
                return self._flow.language.methods.get(method) is Behaviour.SAME and self._is(inner)
            case forms.Call(callee=Node(form=forms.Member(target=inner, key="replace")), arguments=[old, _]):
                # As in `name.replace("-", "").isalnum()`.
                taken = constant_strings(self._flow, Pending(old, self._frame))
                return bool(taken) and not hazards_of("".join(taken)) and self._is(inner)
        root, keys = _access_path(node) or (node, None)
        if keys != self._keys or root.text != self._root.text:
            return False
        if not (place := self._place) or not place.writes:
            return True
        if self._flow.places.variable(root) is not place:
            return False
        since = set(place.writes_before(self._use)) - set(place.writes_before(root))
        return all(constants(self._flow.local, Pending(write, self._frame)) for write in since)

    def after(self, statement: Node, exits: tuple[str, ...]) -> Hazards:
        """Once a statement has run to its end, where the jumps in `exits` never get to the use."""
        self._flow.spend(1)
        match statement.form:
            case forms.Jump(keyword=keyword):
                return _all_if(keyword in exits)
            case forms.Branch(test=Node() as test, arms=[first, *others]):
                return self._after_branch(test, first, others, exits)
            case forms.Try(body=body, handlers=handlers):
                return _common(
                    self.after(each, exits) for each in (body, *(h.children()[-1] for h in handlers))
                )
            case forms.Loop(target=Node() as element, source=Node() as source) if self._is(source):
                block = statement.field("body")
                each = self._other(element, self._frame)
                return each.after(block, ("raise", "return")) if block else NO_HAZARDS
            case forms.Assign(target=target, value=Node() as inner, operator="") if self._is_replaced(
                target, inner
            ):
                return ALL_HAZARDS
            case forms.Assign(value=Node() as inner) | forms.Operation(operator="await", operands=[inner]):
                return self.after(inner, exits)
            case forms.Call() as call:
                return self._after_call(statement, call)
        if statement.type == "assert_statement":
            return self._if(statement.children()[0], True)
        if statement.form is forms.BLOCK or statement.type in SIMPLE_STATEMENTS:
            return NO_HAZARDS.union(*(self.after(each, exits) for each in statement.children()))
        return NO_HAZARDS

    def _is_replaced(self, target: Node, value: Node) -> bool:
        """Whether an assignment gives the subject a constant, which nothing changes before the use."""
        if self._keys or not self._place or target not in (writes := self._place.writes_before(self._use)):
            return False
        is_last = all(write.start <= target.start for write in writes)
        return is_last and constants(self._flow.local, Pending(value, self._frame)) is not None

    def _after_branch(self, test: Node, first: Node, others: list[Node], exits: tuple[str, ...]) -> Hazards:
        otherwise = NO_HAZARDS
        if others and others[0].type == "elif_clause" and isinstance(form := others[0].form, forms.Branch):
            otherwise = self._after_branch(form.test or test, form.arms[0], others[1:], exits)
        elif others:
            otherwise = self.after(others[0], exits)
        if not (otherwise := otherwise | self._if(test, False)):
            return NO_HAZARDS
        return otherwise & (self._if(test, True) | self.after(first, exits))

    def _after_call(self, node: Node, call: forms.Call) -> Hazards:
        flow, frame = self._flow, self._frame
        path = path_of(flow, call.callee, frame)
        if path in _ASSERTIONS and call.arguments:
            return self._if(call.arguments[0], True)
        match call.callee.form, call.arguments:
            case forms.Member(target=items, key="forEach"), [check] if self._is(items):
                return _common(self._after_callback(each) for each in flow.values(check, frame))
        if not self._is_passed(call):
            return _all_if(never_returns(flow, node, call, frame))
        if frames := frames_of(flow, node, frame):
            return _common(self._after_function(inner) for inner in frames)
        is_exit = never_returns(flow, node, call, frame)
        return _all_if(is_exit or path in PLAIN_PARSERS or guesses.asserts_safety(last_name(call.callee)))

    def _after_callback(self, function: Value) -> Hazards:
        if type(function) is not Closure or self._depth >= _DEEPEST_CALL:
            return NO_HAZARDS
        return self._after_function(Frame(function, Arguments([Pending(self._node, self._frame)]), None))

    def _is_passed(self, call: forms.Call) -> bool:
        return any(map(self._is, (*call.arguments, *(entry.value for entry in call.keywords))))

    def _after_function(self, frame: Frame) -> Hazards:
        function, form = frame.function, frame.function.form
        if not (parameter := self._parameter_in(frame)) or not isinstance(form, forms.Function):
            return NO_HAZARDS
        returns = [each for each in function.tree.nodes_of("return", form.body) if each.owner is function]
        at_end = parameter.after(form.body, ("raise", "return"))
        return at_end & _common(parameter.at(each) for each in returns if isinstance(each.form, forms.Jump))

    def _parameter_in(self, frame: Frame) -> _Subject | None:
        parameters = [without_default(each) for each in getattr(frame.function.form, "parameters", ())]
        named = {last_name(each): each for each in parameters}
        pairs = [*zip(parameters, frame.arguments.positional, strict=False)]
        pairs += [
            (named[each.key], each.value)
            for each in frame.arguments.keywords
            if each.key in named and each.value
        ]
        for parameter, argument in pairs:
            if type(argument) is Pending and self._is(argument.node) and self._depth < _DEEPEST_CALL:
                return self._other(parameter, frame)
        return None

    def _other(self, node: Node, frame: Frame | None) -> _Subject:
        return _Subject(self._flow, node, frame, self._depth + 1)

    def if_returned(self, function: Node, outcome: bool) -> Hazards:
        """Once the function whose parameter this is has returned true, or false."""
        results = [
            each
            for each in results_of(function)
            if not (isinstance(each.form, forms.Literal) and bool(each.form.value) != outcome)
        ]
        return _common(self.at(each) | self._if(each, outcome) for each in results) if results else NO_HAZARDS

    def _if(self, test: Node, outcome: bool) -> Hazards:
        """Where a test has come out one way."""
        self._flow.spend(1)
        if self._is(test):
            return _all_if(not outcome)
        match test.form:
            case forms.Operation(operator="not", operands=[inner]):
                return self._if(inner, not outcome)
            case forms.Operation(operator="and" | "or" as operator, operands=operands):
                each = [self._if(operand, outcome) for operand in operands]
                return NO_HAZARDS.union(*each) if outcome == (operator == "and") else _common(each)
            case forms.Operation(operator="==" | "!=" as operator, operands=[left, right]):
                is_equal = outcome == (operator == "==")
                return self._if_compared(left, right, is_equal) | self._if_compared(right, left, is_equal)
            case forms.Operation(operator="in" | "not in" as operator, operands=[left, right]):
                return self._if_contained(left, right, outcome == (operator == "in"))
            case forms.Assign(value=Node() as inner):
                return self._if(inner, outcome)
            case forms.Name() if len(writes := self._flow.places.variable(test).writes) == 1:
                given = getattr(writes[0].parent.form, "value", None)
                return self._if(given, outcome) if given and given.end < test.start else NO_HAZARDS
            case forms.Call() as call:
                return self._if_called(test, call, outcome)
        return NO_HAZARDS

    def _if_compared(self, left: Node, right: Node, is_equal: bool) -> Hazards:
        if self._is(left):
            return _all_if(is_equal and self._is_fixed(right))
        match left.form, right.form:
            case forms.Operation(operator="typeof", operands=[inner]), forms.Literal(value=kind):
                return _all_if(self._is(inner) and is_equal and kind in ("number", "boolean", "undefined"))
            case forms.Call(callee=Node(form=forms.Member(target=items, key="indexOf")), arguments=[item]), _:
                is_missing = constants(self._flow, Pending(right, self._frame)) == (-1,)
                return self._if_contained(item, items, not is_equal) if is_missing else NO_HAZARDS
            case _, forms.Literal(value=value) if value is None or isinstance(value, bool):
                return self._if(left, is_equal == bool(value))
        return NO_HAZARDS

    def _if_contained(self, item: Node, container: Node, is_in: bool) -> Hazards:
        if self._is(container) and not is_in:
            return hazards_of(constant_strings(self._flow, Pending(item, self._frame))[:1])
        return _all_if(is_in and self._is(item) and self._is_fixed(container))

    def _is_fixed(self, node: Node) -> bool:
        """Whether the program itself spells out a value, or the members of a collection."""
        flow = self._flow
        for value in flow.values(node, self._frame):
            match unedited(value):
                case Items():
                    elements = map(unedited, sequences.elements(flow, value, node))
                    is_fixed = all(type(each) is External or constants(flow, each) for each in elements)
                case External(path=path, call=call):
                    is_fixed = not call or path.startswith(("Object.keys", "Object.values"))
                case Unknown(node=Node() as made):
                    is_undeclared = (
                        isinstance(made.form, forms.Name) and not flow.places.variable(made).writes
                    )
                    is_literal = made.type == "set" and all(
                        isinstance(e.form, forms.Literal) for e in made.children()
                    )
                    is_fixed = is_undeclared or is_literal
                case other:
                    is_fixed = type(other) in (Record, Instance) or constants(flow, other) is not None
            if not is_fixed:
                return False
        return True

    def _if_called(self, node: Node, call: forms.Call, outcome: bool) -> Hazards:
        flow, frame, name = self._flow, self._frame, last_name(call.callee)
        receiver = call.callee.form.target if isinstance(call.callee.form, forms.Member) else None
        is_receiver = receiver is not None and self._is(receiver)
        match name, call.arguments:
            case "Boolean" | "bool", [inner]:
                return self._if(inner, outcome)
            case "all" | "any", [Node(form=forms.Comprehension(element=element)) as over] if outcome == (
                name == "all"
            ):
                return self._if_each(over, element, outcome)
            case "every" | "some", [predicate] if is_receiver and outcome == (name == "every"):
                return _by_predicate(flow, predicate, frame, outcome, self._depth + 1)
            case "includes" | "has" | "hasOwnProperty", [item] if receiver:
                return self._if_contained(item, receiver, outcome)
            case "hasOwn", [container, item]:
                return self._if_contained(item, container, outcome)
            case "isNaN" | "isInteger" | "isFinite", [Node(form=forms.Call(callee=callee, arguments=[item]))]:
                return _all_if(
                    last_name(callee) == "Number" and self._is(item) and outcome != (name == "isNaN")
                )
            case "isinstance", [item, kind]:
                return _all_if(outcome and self._is(item) and last_name(kind) in ("int", "float"))
            case _, [] if is_receiver:
                return _all_if(outcome and name in PLAIN_TEST_METHODS)
        if not (is_receiver or self._is_passed(call)):
            return NO_HAZARDS
        if found := match_in(flow, node, frame):
            regex, text, function = found
            return by_match(regex, function, outcome, flow.language.name) if self._is(text) else NO_HAZARDS
        if frames := frames_of(flow, node, frame):
            parameters = [(self._parameter_in(inner), inner.function) for inner in frames]
            return _common(
                each.if_returned(owner, outcome) if each else NO_HAZARDS for each, owner in parameters
            )
        return _all_if(
            outcome and (path_of(flow, call.callee, frame) in PLAIN_TESTS or guesses.tests_safety(name))
        )

    def _if_each(self, comprehension: Node, test: Node, outcome: bool) -> Hazards:
        """`all(safe(x) for x in subject)`, or `any(c in subject for c in ";&")`."""
        for clause in comprehension.children():
            match clause.form, test.form:
                case forms.Loop(target=Node() as element, source=Node() as source), _ if self._is(source):
                    return self._other(element, self._frame)._if(test, outcome)
                case forms.Loop(source=Node() as source), forms.Operation(operator="in", operands=[_, text]):
                    listed = Pending(source, self._frame)
                    each = constant_strings(self._flow, listed) or [
                        text
                        for item in sequences.elements(self._flow, listed, source)
                        for text in constant_strings(self._flow, item)
                    ]
                    return hazards_of("".join(each)) if self._is(text) and not outcome else NO_HAZARDS
        return NO_HAZARDS


def _by_predicate(flow: Flow, predicate: Node, frame: Frame | None, outcome: bool, depth: int) -> Hazards:
    def by(function: object) -> Hazards:
        if type(function) is Closure and (parameters := getattr(function.node.form, "parameters", None)):
            if depth > _DEEPEST_CALL:
                return NO_HAZARDS
            return _Subject(flow, without_default(parameters[0]), function.frame, depth).if_returned(
                function.node, outcome
            )
        if isinstance(method := predicate.form, forms.Member) and (
            regex := regex_of(flow, Pending(method.target, frame))
        ):
            return by_match(regex, last_name(predicate), outcome, flow.language.name)
        is_known = getattr(function, "path", "") in PLAIN_TESTS or last_name(predicate) in PLAIN_TEST_METHODS
        return _all_if(outcome and (is_known or guesses.tests_safety(last_name(predicate))))

    return _common(map(by, flow.values(predicate, frame)))


def _name_assigned_from(mention: Node) -> Node | None:
    for above in mention.ancestry()[1:6]:
        if isinstance(form := above.form, forms.Assign):
            is_test = form.value and isinstance(form.value.form, forms.Call | forms.Operation)
            is_source = is_test and isinstance(form.target.form, forms.Name) and form.target is not mention
            return form.target if is_source else None
    return None


def _statement_before(mention: Node, use: Node) -> Node | None:
    """The statement that holds a mention, if it has run by the time of the use."""
    for node in mention.ancestry():
        if node.parent.contains(use):
            is_statement = node.parent.form is forms.BLOCK or not node.parent.depth
            return node if is_statement and node.end <= use.start else None
    return None


def _comprehension_tests(use: Node) -> Iterator[tuple[Node, bool]]:
    for node in use.ancestry():
        if isinstance(form := node.parent.form, forms.Comprehension) and node is form.element:
            clauses = [each for each in node.parent.children() if each.type == "if_clause"]
            yield from ((test, True) for clause in clauses for test in clause.children())
