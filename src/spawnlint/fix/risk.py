"""Signs in a call that a file, in place of a stream, could matter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.dataflow.forward import times_named
from spawnlint.dataflow.parameters import callers_of
from spawnlint.dataflow.values import External, Pending, Splat, Text, Unknown, Value, unedited
from spawnlint.facts.shell_text import sketches
from spawnlint.fix.functions import function_name
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.model import Span
    from spawnlint.syntax.forms import Node

_LONGEST_TEXT = 300  # of an expression; a whole document is bound to hold one of the words
_MOST_LAYERS = 2
_WORD = r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])"
_SECRET = (
    r"\b(?:\w*pass(?:word|wd|phrase)s?|pwd?|secrets?|(?:auth|access|api)?token|credentials?|creds|mnemonic"
    r"|(?:api|priv|private|secret|access|signing|ssh|master|encryption) ?key)\b"
)
_ASKS_FOR_SECRET = (
    r"--?(?:pass(?:word|wd|phrase)?|token|secret|key)-(?:stdin|fd)\b|--with-token"
    r"|-pass(?:in|out)? (?:stdin|fd:0)"
    r"|--pass(?:word|phrase)-file[ =](?:-(?!\S)|/dev/stdin)"
    r"|\bsudo(?: -\S+(?: [^-\s]\S*)?)*? (?:-[a-zA-Z]*S|--stdin)"
    r"|\b(?:chpasswd|passwd|cryptsetup|kinit|ssh-add|secret-tool)(?!\S)(?<!/etc/passwd)"
    r"|\bgit credential|\bsecret (?:set|put|create)\b"
)
# After a `|`, a program still reads a stream.
_PROGRAM_THAT_LOOKS = (
    r"(?:^|[;&({\n]|\|\||sh -\w*c |\b(?:sudo|env|exec|nice|time|command|busybox|timeout \S+) )"
    r"\s*(?:\w+=\S* )*(?:[^\s|]*[/\\])?"
    r"(?:(?:(?:gzip|pigz|zstd)(?!(?: -\S+)* (?:-[a-z]*d|--decompress))|zip|wc)(?:\.exe)?(?![^\s;&|)<>])"
    r"|tail [^|;&]*(?<= )(?:-\w*[fF]|--follow))"
)
_NAMES_STDIN = r"/dev/stdin|/dev/fd/0|/proc/self/fd/0"
# Following a command is slow, and none of the three patterns above can match without one of these.
_TELLING = (
    *(
        b"-stdin",
        b"/stdin",
        b"-fd",
        b"/fd/0",
        b"-pass",
        b"-token",
        b"sudo",
        b"passwd",
        b"cryptsetup",
        b"kinit",
    ),
    *(b"ssh-add", b"secret", b"credential", b"gzip", b"pigz", b"zstd", b"zip", b"wc", b"tail"),
)


def risk_of(call: SpawnCall) -> str | None:
    words = [word.decode() for word in call.flow.ask(_telling_words)] if call.flow.shortcuts else [""]
    commands = [line for line in _command_lines(call) if any(word in line for word in words)] if words else []
    if _input_is_secret(call) or any(re.search(_ASKS_FOR_SECRET, line) for line in commands):
        return "the input looks like a secret, and a file may reach the disk"
    if any(re.search(_PROGRAM_THAT_LOOKS, line) for line in commands):
        return "the program treats a file differently from a stream"
    if call.language == "python" and any(re.search(_NAMES_STDIN, line) for line in commands):
        return "opening `/dev/stdin` reads a file again from its start"
    return None


def _telling_words(flow: Flow) -> tuple[bytes, ...]:
    code = flow.tree.code

    def is_there(word: bytes) -> bool:
        if word not in (b"zip", b"wc", b"tail"):
            return bool(contains(code, word))
        # These are common in longer words, and as functions.
        offsets = flow.tree.find(word.decode(), flow.tree.root)
        return contains(code, b"\\n" + word) or any(
            not code.startswith(b"(", at + len(word)) for at in offsets
        )

    return tuple(filter(is_there, _TELLING))


def _command_lines(call: SpawnCall) -> Iterator[str]:
    for argv in call.command.argvs:
        choices = [list(sketches(call.flow, item)) or ["?"] for item in argv if type(item) is not Splat]
        for index in range(max(map(len, choices), default=0)):
            yield " ".join(texts[index % len(texts)] for texts in choices)


def _input_is_secret(call: SpawnCall) -> bool:
    flow = call.flow
    given = [unedited(found.value) for found in call.options["input"].found if found.span]
    if any(type(value) is Pending and _mentions_secret(flow, value.node) for value in given):
        return True
    # Following a value to the callers is slow, so their text must give a reason to.
    is_worth_following = flow.ask(_secret_calls, call.node.owner)
    return bool(is_worth_following) and any(_holds_secret(flow, value, _MOST_LAYERS) for value in given)


def _secret_calls(flow: Flow, function: Node) -> tuple[int, ...]:
    name = function_name(function)
    offsets = flow.tree.find(name, flow.tree.root) if name else []
    return tuple(at for at in offsets if _reads_as_secret(_text(flow, (at, len(flow.tree.code)))))


def _holds_secret(flow: Flow, value: Value, layers: int) -> bool:
    def is_secret(each: Value) -> bool:
        if type(each) is Text:
            return bool(layers) and any(_holds_secret(flow, part, layers - 1) for part in each.parts)
        if type(each) is Unknown and each.node:
            return _reads_as_secret(_text(flow, each.node.span))
        return type(each) is External and _reads_as_secret(each.path)

    return any(map(is_secret, map(unedited, flow.force(value))))


def _mentions_secret(flow: Flow, node: Node) -> bool:
    """By the words of an expression, or of what its variables were assigned."""
    text = _text(flow, node.span)
    if _reads_as_secret(text):
        return True
    names = () if isinstance(node.form, forms.Literal) else re.findall(r"(?<![\w.$])[A-Za-z_$][\w$]*", text)
    scopes = dict.fromkeys((node.owner, flow.tree.root))
    return any(
        flow.ask(question, name, scope)
        for question in (_secret_assignments, _secret_arguments)
        for name in names
        for scope in scopes
    )


def _secret_arguments(flow: Flow, name: str, function: Node) -> tuple[Node, ...]:
    """What the file passes for a parameter, judged by its words: the value itself may be a plain constant."""
    if not isinstance(function.form, forms.Function) or not flow.ask(_secret_calls, function):
        return ()
    if not flow.can_afford_search(times_named(function)):
        return ()
    places = [at for at, parameter in enumerate(function.form.parameters) if flow.tree.find(name, parameter)]
    given: list[object] = []
    for callers in flow.ask(callers_of, function) if places else ():
        for _, arguments in callers.calls:
            given += [each for at, each in enumerate(arguments.positional) if at in places]
            given += [field.value for field in arguments.keywords if field.key == name]
    return tuple(each.node for each in given if type(each) is Pending and _mentions_secret(flow, each.node))


def _secret_assignments(flow: Flow, name: str, scope: Node) -> tuple[Node, ...]:
    assigns = re.compile(rb"[\w$]+(?::[^=\n]{0,80})? *\+?=(?![=>])")
    for offset in flow.tree.find(name, scope):
        if assigns.match(flow.tree.code, offset) and (target := flow.tree.at(offset)).owner is scope:
            form = target.parent.form
            if isinstance(form, forms.Assign) and form.target is target and form.value:
                if _mentions_secret(flow, form.value):
                    return (target,)
    return ()


def _text(flow: Flow, span: Span) -> str:
    return flow.tree.source.text((span[0], min(span[1], span[0] + _LONGEST_TEXT)))


def _reads_as_secret(text: str) -> bool:
    return re.search(_SECRET, " ".join(re.findall(_WORD, text)).lower()) is not None
