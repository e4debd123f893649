"""Signs in a call that a file, in place of a stream, could matter."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.streams import stream_need_in
from spawnlint.dataflow.values import Constant, External, Pending, Splat, Text, Unknown, Value, unedited
from spawnlint.facts.spawn import SpawnCall
from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, call_of

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.syntax.forms import Node

_LONGEST_TEXT = 300  # of an expression; a whole document is bound to hold one of the words
_MOST_STEPS = 4  # from the input or an argument back to what it was made of
_MOST_CHOICES = 100
_SECRET = (
    r"\b(?:\w*pass(?:word|wd|phrase)s?|secrets?|(?:auth|access|api)?token|credentials?|creds|mnemonic"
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
    r"((?:(?:gzip|pigz|zstd)(?!(?: -\S+)* (?:-[a-z]*d|--decompress))|zip|wc)(?:\.exe)?(?![^\s;&|)<>])"
    r"|tail [^|;&]*(?<= )(?:-\w*[fF]|--follow))"
)
_SCRIPT = r"[^\s'\"?]*?(?:\.(?:[cm]?[jt]s|py|sh|bash)|/[\w-]+)(?![^\s'\";|&)])"


def command_lines(call: SpawnCall) -> list[str]:
    """Each command that the call may run, with `?` for what is only known at run time."""
    lines = []
    for argv in call.command.argvs[:_MOST_CHOICES]:
        choices = [_texts(call.flow.brief, item, _MOST_STEPS) for item in argv if type(item) is not Splat]
        lines += _combined(choices, " ")
    return lines


def for_any_caller(call: SpawnCall) -> SpawnCall:
    """The spawn with the arguments of all its file's callers at once. The analysis judges only some apart."""
    invocations = [each for each in call.flow.invocations(call.node) if type(each.target) is External]
    return SpawnCall(call.flow, call.node, call.api, call.is_configured, invocations, None, ())


def risk_in(call: SpawnCall, lines: list[str]) -> str | None:
    """Why the child might mind a file, naming the word that says so."""
    asked = (
        match[0]
        for line in lines
        if _has(line, "-", "pass", "secret", "cred", "setup", "kinit")
        for match in re.finditer(_ASKS_FOR_SECRET, line)
    )
    if word := next(_secrets_in_input(call), None) or next(asked, None):
        return f"`{word}` suggests a secret, and a file may reach the disk"
    for line in lines:
        if _has(line, "zip", "pigz", "zstd", "wc", "tail") and (
            match := re.search(_PROGRAM_THAT_LOOKS, line)
        ):
            return f"`{match[1]}` treats a file differently from a stream"
        if word := stream_need_in(line):
            return f"the command needs a stream for `{word}`"
    return None


def scripts_in(lines: list[str]) -> tuple[str, ...]:
    """The ends of paths that may be scripts: `?/../bin/a.js` gives `bin/a.js`."""
    paths = [path for line in lines for path in re.findall(_SCRIPT, line)]
    paths += [f"{path}.js" for path in paths if "." not in path.rpartition("/")[2]]  # as Node completes them
    modules = (
        name.replace(".", "/")
        for line in lines
        if " -m " in line
        for name in re.findall(r" -m ([\w.]+)", line)
    )
    paths += (module + end for module in modules for end in (".py", "/__main__.py"))
    return tuple(dict.fromkeys(path.rpartition("../")[2].removeprefix("./").lstrip("/") for path in paths))


def _has(text: str, *words: str) -> bool:
    """Spares most runs the compiling of a pattern."""
    return any(word in text for word in words)


def _texts(flow: Flow, value: Value, steps: int) -> list[str]:
    texts = []
    for each in map(unedited, flow.force(value)[:_MOST_CHOICES] if steps else ()):
        made_by = each.call if type(each) is External else each.node if type(each) is Unknown else None
        if type(each) is Constant:
            texts.append(str(each.value))
        elif type(each) is Text:
            texts += _combined([_texts(flow, part, steps - 1) for part in each.parts[:_MOST_CHOICES]], "")
        elif made_by and isinstance(form := made_by.form, forms.Call):
            # A path, as from `join(root, "a.js")` or `new URL("a.js", base)`.
            parts = (_texts(flow, Pending(node, None), steps - 1) for node in form.arguments[:_MOST_CHOICES])
            texts += ["?/" + text for text in _combined([part for part in parts if part != ["?"]], "/")]
    return texts[:_MOST_CHOICES] or ["?"]


def _combined(choices: list[list[str]], separator: str) -> list[str]:
    """Enough joins for each choice to be in one."""
    count = max(map(len, choices), default=0)
    return [separator.join(texts[index % len(texts)] for texts in choices) for index in range(count)]


def _secrets_in_input(call: SpawnCall) -> Iterator[str]:
    seen: set[Node] = set()
    for found in call.options["input"].found:
        if found.region and type(value := unedited(found.value)) is Pending:
            yield from _secrets_in(call, value.node, seen, _MOST_STEPS)


def _secrets_in(call: SpawnCall, node: Node, seen: set[Node], steps: int) -> Iterator[str]:
    """Names and keys that read as secrets, in an expression or in what its variables were given."""
    if node in seen or not steps:
        return
    seen.add(node)
    tree, names = node.tree, []
    for match in re.compile(rb"(?:(?<=\\\w)|(?<![\\\w$]))[A-Za-z_$][\w$]*").finditer(
        tree.code, node.start, node.end
    ):
        if match.start() > node.start + _LONGEST_TEXT:
            break
        token, word = tree.at(match.start()), match[0].decode()
        if _reads_as_secret(word) and _names_something(token, match.end(), node):
            yield word
        elif isinstance(token.form, forms.Name) and not call_of(token):
            names.append(token)
    for name in names:
        for origin in _origins(call, name):
            yield from _secrets_in(call, origin, seen, steps - 1)


def _names_something(token: Node, end: int, expression: Node) -> bool:
    """A word in a string counts as a key, as in `env["TOKEN"]` or `password=…`, but not as prose."""
    if "string" not in token.type:
        return token.type != "comment"
    around = next(node for node in token.ancestry() if "string" not in node.type or node.depth == 1)
    is_key = token.tree.code.startswith((b"=", b":", b'":', b"':"), end)
    is_looked_up = isinstance(around.form, forms.Member | forms.Call) and expression.contains(around)
    return is_key or (is_looked_up and " " not in token.text)


def _origins(call: SpawnCall, name: Node) -> Iterator[Node]:
    """What is assigned to a variable, or passed for it."""
    places = call.flow.places
    for write in places.variable(name).writes[:_MOST_CHOICES]:
        binder = binder_of(write)
        if binder and isinstance(form := binder.form, forms.Assign) and form.value:
            yield from [form.value] if form.target is write else []
        elif binder and isinstance(form, forms.Function):
            index = next((at for at, each in enumerate(form.parameters) if each.contains(write)), None)
            mentions = places.mentions_of_function(binder)[:_MOST_CHOICES]
            for caller in (*call.callers, *filter(None, map(call_of, mentions))):
                if index is not None and isinstance(given := caller.form, forms.Call):
                    passed = given.arguments[index : index + 1]
                    entries = [*given.keywords, *(each for node in passed for each in _entries(node))]
                    named = [entry.value for entry in entries if entry.key == name.text]
                    yield from named or passed


def _entries(node: Node) -> list[forms.Entry]:
    return node.form.entries if isinstance(node.form, forms.Mapping) else []


def _reads_as_secret(word: str) -> bool:
    if not _has(word.lower(), "pass", "secret", "token", "cred", "mnemonic", "key"):
        return word in ("pw", "pwd")
    return re.search(_SECRET, " ".join(re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", word)).lower()) is not None
