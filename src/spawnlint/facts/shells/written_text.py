"""Shell text as the source spells it out, for fixes to take apart."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.catalog.origins import Origin
from spawnlint.dataflow.quoting import Quoting
from spawnlint.dataflow.values import (
    Constant,
    External,
    OneOf,
    Pending,
    Text,
    Unknown,
    Value,
    unedited,
)
from spawnlint.facts import guesses
from spawnlint.facts.copies import copied_from, path_of
from spawnlint.facts.guesses import Content
from spawnlint.facts.shells.interpolation import DOUBLE_QUOTERS
from spawnlint.facts.shells.sketches import HOLE
from spawnlint.facts.taint.sources import is_inert, sources_of
from spawnlint.syntax import forms
from spawnlint.syntax.behaviour import Behaviour
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import last_name, without_default

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow

_PLAIN = r"[\w@%+=:,./^-]"
# A word in which a shell would do nothing but take the quotes away.
_WORD = rf"""(?:{_PLAIN}|(?<=\S)[~#]|{HOLE}|'[^']*'|"(?:[^"$`\\]|\\[^\n])*"|\\[^\n{HOLE}])+"""
_STRING_METHODS = frozenset({"trim", "toString", "strip", "decode", "lower", "toLowerCase", "replace"})
_STRINGS = ("process.execPath", "sys.executable", "__dirname", "__filename", "__file__")
_DEEPEST = 12


class Slot:
    """A run-time value in a text."""

    def __init__(self, node: Node, quoting: Quoting = Quoting.BARE) -> None:
        self.node, self.quoting = node, quoting


Piece = str | Slot


def pieces_of(node: Node) -> list[Piece] | None:
    """A string, a template, or their sum or formatting, taken apart. None for any other expression."""
    match node.form:
        case forms.Literal(value=str(text)):
            return [text] if node.text[0] not in "bB" else None
        case forms.Template(parts=parts) if node.type == "concatenated_string":
            each = [pieces_of(part) for part in parts if isinstance(part, Node)]
            return None if None in each else [piece for pieces in each for piece in pieces or ()]
        case forms.Template(parts=parts) if not _has_format(node):
            return [part if isinstance(part, str) else Slot(part) for part in parts]
        case forms.Operation(operator="+", operands=[left, right]) if first := pieces_of(left):
            return [*first, *(pieces_of(right) or [Slot(right)])]
        case forms.Operation(operator="%", operands=[Node(form=forms.Literal(value=str(text))), given]):
            return _filled(
                text, r"%%|%s|%", given.form.items if isinstance(given.form, forms.Array) else [given]
            )
        case forms.Call(callee=Node(form=forms.Member(target=target, key="format")), arguments=given):
            if isinstance(target.form, forms.Literal):
                return _filled(str(target.form.value), r"\{\{|\}\}|\{\}|\{", given)
    return None


def _has_format(template: Node) -> bool:
    """As `f"{name!r}"` has."""
    fields = [raw for raw in template.raw.named_children if raw.type == "interpolation"]
    return any(raw.child_count != 3 for raw in fields) or template.text[0] in "tT"


def _filled(template: str, fields: str, given: list[Node]) -> list[Piece] | None:
    pieces: list[Piece] = []
    unused = list(reversed(given))
    for index, text in enumerate(re.split(f"({fields})", template)):
        if index % 2 == 0 or text in ("%%", "{{", "}}"):
            pieces.append(text[0] if index % 2 else text)
        elif len(text) == 2 and unused and not isinstance(unused[-1].form, forms.Spread):
            pieces.append(Slot(unused.pop()))
        else:
            return None
    return None if unused else pieces


def with_quoters_opened(flow: Flow, pieces: list[Piece]) -> list[Piece]:
    """`JSON.stringify(name)` is meant as `"name"`, if that is a string."""
    opened: list[Piece] = []
    for piece in pieces:
        match piece:
            case Slot(node=Node(form=forms.Call(callee=callee, arguments=[inner], keywords=[] | ()))) if (
                path_of(flow, callee, None) in DOUBLE_QUOTERS and is_string(flow, inner)
            ):
                opened += ['"', Slot(inner), '"']
            case _:
                opened.append(piece)
    return opened


def words_of(pieces: list[Piece]) -> list[list[Piece]] | None:
    """The words of one plain command, without their quotes. None if the shell has more to do."""
    text = "".join(piece if isinstance(piece, str) else HOLE for piece in pieces).strip()
    slots = [piece for piece in reversed(pieces) if isinstance(piece, Slot)]
    text = re.sub(r"(?<=\s)\\\n", "", text) if "'" not in text and '"' not in text else text
    if text.count(HOLE) != len(slots) or re.sub(_WORD, "", text).strip(" \t"):
        return None
    words = []
    for written in re.findall(_WORD, text):
        word: list[Piece] = []
        for part in re.findall(r"""'[^']*'|"(?:[^"\\]|\\.)*"|\\.|.""", written):
            quoting = {"'": Quoting.SINGLE, '"': Quoting.DOUBLE}.get(part[0], Quoting.BARE)
            content = part[-1] if quoting is Quoting.BARE else part[1:-1]
            if quoting is Quoting.DOUBLE:
                if "\\" + HOLE in content:
                    return None
                content = re.sub(r'\\([$`"\\])', r"\1", content)
            for character in content:
                if character == HOLE:
                    word.append(Slot(slots.pop().node, quoting))
                elif word and isinstance(word[-1], str):
                    word[-1] += character
                else:
                    word.append(character)
        words.append(word)
    return words


def is_taken_as_is(flow: Flow, slot: Slot) -> bool:
    """Whether the shell is meant to pass a value on unchanged: not to split, expand, unquote or drop it."""
    return _is_as_is(flow, Pending(slot.node, None), slot.quoting, True, 0)


def _is_as_is(flow: Flow, value: Value, quoting: Quoting, is_whole: bool, depth: int) -> bool:
    def inner(each: Value, is_whole: bool = is_whole) -> bool:
        return _is_as_is(flow, each, quoting, is_whole, depth + 1)

    is_bare = quoting is Quoting.BARE
    if depth > _DEEPEST:
        return False
    if type(value) is Pending:
        node = value.node
        callee = node.form.callee if isinstance(node.form, forms.Call) else None
        name = last_name(callee or without_default(node))
        if guesses.quotes_for_shell(name) or (
            is_bare and is_whole and not callee and guesses.may_be_several_words(name)
        ):
            return False
        defaults = getattr(node.form, "arguments", [])[1:2] if name in ("get", "getenv") else []
        if not all(inner(Pending(each, value.frame)) for each in defaults):
            return False
        if (copies := copied_from(flow, value)) is not None:
            return all(map(inner, copies))
        if is_bare and not all(map(is_inert, flow.force(value))) and _may_be_lines(flow, value):
            return False
    if type(value) in (Pending, OneOf):
        return all(inner(unedited(each)) for each in flow.force(value))
    if type(value) is Constant:
        if not isinstance(value.value, str):
            return True
        pattern = _PLAIN + "+*"[not is_whole] if is_bare else r"""[^'"$`\\]*"""
        return re.fullmatch(pattern, value.value) is not None
    if type(value) is Text:
        return all(inner(part, False) for part in value.parts)
    if type(value) is External and value.path.startswith((*DOUBLE_QUOTERS, "subprocess.list2cmdline")):
        return False
    if type(value) is External and not value.call:
        return not (
            is_bare
            and guesses.may_be_several_words(value.path.rpartition(".")[2])
            and "argv" not in value.path
        )
    return is_inert(value) or type(value) in (Unknown, External)


def _may_be_lines(flow: Flow, value: Pending) -> bool:
    """A file's content or a program's output may be many words. One field or line of it is not."""
    if isinstance(value.node.form, forms.Member) or isinstance(value.node.parent.form, forms.Loop):
        return any(each.content in (Content.SHELL_TEXT, Content.WORDS) for each in sources_of(flow, value))
    is_output = any(
        type(each) is External and flow.names.api(each.path.partition("()")[0]) for each in flow.force(value)
    )
    return is_output or any(each.origin is Origin.DATA for each in sources_of(flow, value))


def is_string(flow: Flow, node: Node, depth: int = 0) -> bool:
    """Whether an expression is sure to be a string, for a type checker too."""
    form, is_python = node.form, flow.language.name == "python"
    if is_python and not depth and getattr(node.parent.form, "operator", "") == "+":
        return True  # Python adds only a string to a string
    if isinstance(form, forms.Call):
        path = path_of(flow, form.callee, None)
        is_path = flow.language.functions.get(path) is Behaviour.PATH or path in ("str", "String", "input")
        return is_path or (not is_python and last_name(form.callee) in _STRING_METHODS)
    if isinstance(form, forms.Name) and len(writes := flow.places.variable(node).writes_before(node)) == 1:
        declared = writes[0].raw.parent
        if declared and (annotation := declared.child_by_field_name("type")):
            is_optional = declared.type == "optional_parameter"
            return not is_optional and (annotation.text or b"").lstrip(b": ") in (b"str", b"string")
        given = getattr(writes[0].parent.form, "value", None)
        if isinstance(writes[0].parent.form, forms.Assign) and given and depth < _DEEPEST:
            return not writes[0].parent.form.operator and is_string(flow, given, depth + 1)
    if (
        is_python
        and isinstance(form, forms.Member)
        and node.type == "subscript"
        and getattr(form.key, "type", "") != "slice"
    ):
        return path_of(flow, form.target, None) in ("sys.argv", "os.environ")
    return pieces_of(node) is not None or path_of(flow, node, None) in _STRINGS
