"""The order in which two pieces of one function can run, read from how they are nested."""

from __future__ import annotations

from collections.abc import Iterator

from spawnlint.syntax.forms import BLOCK, Branch, Function, Jump, Literal, Loop, Node, Operation, Try

SIMPLE_STATEMENTS = ("expression_statement", "lexical_declaration", "variable_declaration")
_SHORT_CIRCUITS = ("and", "or", "??")
_EARLIER_STATEMENTS = 30  # how far back an early exit is looked for


def _fork(first: Node, second: Node) -> tuple[Node, list[Node], Node]:
    """The common ancestor, the way up to it from `first`, and its child that holds `second`."""
    way, side = [], second
    while first is not second:
        if first.depth >= second.depth:
            way.append(first)
            first = first.parent
        else:
            side, second = second, second.parent
    return first, way, side


def _is_optional(node: Node) -> bool:
    """Whether the parent can run to its end without `node` having done so."""
    match node.parent.form:
        case Branch(test=test):
            return node is not test
        case Loop(source=source):
            return node is not source
        case Try(body=body, handlers=handlers, final=final):
            return not all(map(jump_ending, handlers)) if node is body else node is not final
        case Operation(operator=operator, operands=operands):
            return operator in _SHORT_CIRCUITS and node is not operands[0]
        case Function():
            return True
    return False


def completes_cover(first: Node, second: Node, covered: set[Node]) -> bool:
    """Whether every path to `second` passes `first`, which is written earlier, or an arm in `covered`.

    The arms that `first` is sure to run in are added to `covered`.
    """
    ancestor, way, side = _fork(first, second)
    for node in way[:-1]:
        if _is_optional(node):
            covered.add(node)
            arms = _complete_arms(node.parent)
            if node not in arms or not all(arm in covered or jump_ending(arm) for arm in arms):
                return False
    if isinstance(form := ancestor.form, Try):
        return not way or (side not in form.handlers and side is not form.final)
    return not (way and isinstance(form, Branch) and way[-1] is not form.test)


def _complete_arms(node: Node) -> list[Node]:
    """The arms of a statement if one of them is sure to run."""
    match node.form:
        case Branch(test=Node(), arms=arms):
            has_else = len(arms) > 1 and arms[-1].type != "elif_clause"
            return arms if has_else or node.type == "elif_clause" else []
        case Try(body=body, handlers=handlers):
            return [body, *handlers]
    return []


def can_precede(first: Node, second: Node) -> bool:
    """Whether control can pass from `first` to `second`, which is written later."""
    ancestor, way, side = _fork(first, second)
    if not way:
        return True
    match ancestor.form:
        case Branch(test=test) if way[-1] is not test and side is not test:
            return False
        case Try(handlers=handlers):
            return way[-1] not in handlers or side not in handlers
    leaves_by = None
    for node in way:
        if node.form is BLOCK and not leaves_by and node is not ancestor:
            leaves_by = jump_ending(node)
        if (
            isinstance(node.form, Loop if leaves_by in ("break", "continue") else Try)
            and leaves_by != "return"
        ):
            leaves_by = None
    return leaves_by is None or (leaves_by == "break" and ancestor.type == "switch_body")


def jump_ending(node: Node) -> str | None:
    """The keyword of the jump that a statement or block ends with."""
    while not isinstance(form := node.form, Jump):
        if form is not BLOCK and node.type not in ("except_clause", "catch_clause"):
            return None
        last = node.raw.named_child(count - 1) if (count := node.raw.named_child_count) else None
        while last and last.is_extra:
            last = last.prev_named_sibling
        if not last:
            return None
        node = node.adopt(last)
    return form.keyword


def loops_around(node: Node) -> Iterator[Node]:
    """The loops of its own function that can run `node` again, innermost first."""
    owner = node.owner
    while (parent := node.parent) is not owner:
        if isinstance(form := parent.form, Loop) and not (form.target and node is form.source):
            yield parent
        node = parent


def can_follow(later: Node, earlier: Node, without: Node | None = None) -> bool:
    """Whether `later` can run after `earlier`, `without` a loop running that node again in between.

    Code in another function can run at any time.
    """
    if later.owner is not earlier.owner:
        return True
    if earlier.end <= later.end:
        return can_precede(earlier, later)
    return any(
        loop.contains(later) and not (without and loop.contains(without)) for loop in loops_around(earlier)
    )


def conditions_of(node: Node) -> Iterator[tuple[Node, bool]]:
    """Each test whose outcome is known where `node` runs, with that outcome."""
    for child in node.ancestry():
        match child.parent.form:
            case Branch(test=Node() as test, arms=arms) if child is not test:
                yield from implied_by(test, child is arms[0])
                for arm in arms[1 : arms.index(child)] if child in arms else ():
                    if arm.type == "elif_clause" and isinstance(arm.form, Branch) and arm.form.test:
                        yield from implied_by(arm.form.test, False)
            case Operation(operator="and" | "or" as operator, operands=[left, right]) if child is right:
                yield from implied_by(left, operator == "and")
            case form if form is BLOCK:
                yield from _early_exits_before(child)


def _early_exits_before(statement: Node) -> Iterator[tuple[Node, bool]]:
    raw = statement.raw
    while (above := raw.parent) and above.id != statement.parent.raw.id:
        raw = above
    for _ in range(_EARLIER_STATEMENTS):
        if not (earlier := raw.prev_named_sibling):
            return
        raw = earlier
        if raw.type == "if_statement":
            match statement.parent.adopt(raw).form:
                case Branch(test=Node() as test, arms=[arm, *_]) if jump_ending(arm):
                    yield from implied_by(test, False)


def implied_by(test: Node, outcome: bool) -> Iterator[tuple[Node, bool]]:
    """The simple tests whose outcomes follow from that of a compound one."""
    pending = [(test, outcome)]
    while pending:
        test, outcome = pending.pop()
        match test.form:
            case Operation(operator="not", operands=[inner]):
                pending.append((inner, not outcome))
            case Operation(operator=operator, operands=operands) if operator == ("and" if outcome else "or"):
                pending.extend((operand, outcome) for operand in operands)
            case Operation(
                operator="==" | "!=" as operator, operands=[inner, Node(form=Literal() as other)]
            ) if isinstance(other.value, bool):
                pending.append((inner, outcome == ((operator == "==") == other.value)))
            case _:
                yield test, outcome
