"""Rewriting shell text as an argument list, or with its values quoted. Each gives None when unsure."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Shell
from spawnlint.catalog.shells import BUILTINS, SHELL_PROGRAMS, WINDOWS_SCRIPTS, WITHOUT_SHELL, Dialect
from spawnlint.dataflow.quoting import Quoting
from spawnlint.facts.copies import path_of
from spawnlint.facts.shells.scripts import Script, scripts_of
from spawnlint.facts.shells.sketches import sketches
from spawnlint.facts.shells.written_text import (
    Piece,
    Slot,
    is_string,
    is_taken_as_is,
    pieces_of,
    with_quoters_opened,
    words_of,
)
from spawnlint.fix.edits import (
    Change,
    delete,
    indent_at,
    lists,
    newline_of,
    replace,
    starts_line,
    statement_of,
    string,
    surround,
)
from spawnlint.fix.edits.imports import imported, imports_naming
from spawnlint.syntax import forms
from spawnlint.syntax.forms import Node
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.shells.interpolation import Hole
    from spawnlint.facts.spawn import SpawnCall

_INTERPRETERS = ("process.execPath", "sys.executable")
_WIDTH = 100


def to_argument_list(call: SpawnCall) -> list[Change] | None:
    """``execSync(`cat ${name}`)`` becomes `execFileSync("cat", [name])`."""
    flow, form = call.flow, call.node.form
    if not isinstance(form, forms.Call) or not form.arguments or call.is_configured:
        return None
    text = form.arguments[0]
    pieces = None if _has_comment(text.raw) else pieces_of(text)
    words = pieces and words_of(with_quoters_opened(flow, pieces))
    if not words or not _is_real_program(flow, words[0]):
        return None
    if not all(is_taken_as_is(flow, piece) for word in words for piece in word if isinstance(piece, Slot)):
        return None
    unshelled = (
        _without_option(call, form) if call.api.shell is Shell.OPTION else _with_other_function(call, form)
    )
    if unshelled is None:
        return None
    items = [_spelled(flow, text, word) for word in words]
    if call.language == "python":
        return [replace(text, _listed(text, items)), *unshelled]
    gap = (
        newline_of(text.tree) + indent_at(text.tree, text.start)
        if starts_line(text.tree, text.start)
        else " "
    )
    return [replace(text, f"{items[0]},{gap}{_listed(text, items[1:])}"), *unshelled]


def replaced_names(call: SpawnCall) -> tuple[str, ...]:
    """The imported function that `to_argument_list` stops using."""
    return (last_name(_function_of(call)),) if call.api.path in WITHOUT_SHELL else ()


def _function_of(call: SpawnCall) -> Node:
    """The callee, inside the helper's wrapper if there is one."""
    callee: Node = getattr(call.node.form, "callee", call.node)
    return callee.form.arguments[0] if call.is_wrapped and isinstance(callee.form, forms.Call) else callee


def _has_comment(raw: RawNode) -> bool:
    return raw.is_extra or any(map(_has_comment, raw.children))


def _is_real_program(flow: Flow, word: list[Piece]) -> bool:
    match word:
        case [Slot(node=node)]:
            return path_of(flow, node, None) in _INTERPRETERS
        case [str(name)]:
            return name not in BUILTINS and not _is_windows_script(name) and "=" not in name
    return False


def _is_windows_script(program: str) -> bool:
    return (
        program in WINDOWS_SCRIPTS
        or re.search(r"(?i)\.(?:cmd|bat)$|node_modules/\.bin/", program) is not None
    )


def _without_option(call: SpawnCall, form: forms.Call) -> list[Change] | None:
    """Takes out `shell=True`, or `shell: true`, where the call itself spells it."""
    container, entries = call.node, form.keywords
    if call.language == "javascript":
        if not call.api.path.startswith("child_process.") or len(form.arguments) < 2:
            return None
        container, entries = form.arguments[1], getattr(form.arguments[1].form, "entries", [])
    shell = next((entry.value for entry in entries if entry.key == "shell"), None)
    if (
        not shell
        or getattr(shell.form, "value", None) is not True
        or any(entry.key is None for entry in entries)
    ):
        return None
    if not call.options["executable"].is_never_set:
        return None
    is_only_option = container is not call.node and len(entries) == 1 and not _has_comment(container.raw)
    return lists.delete_item(call.node, container) if is_only_option else lists.delete_item(container, shell)


def _with_other_function(call: SpawnCall, form: forms.Call) -> list[Change] | None:
    module, _, name = WITHOUT_SHELL.get(call.api.path, "").partition(".")
    function = _function_of(call)
    if module != "child_process" or not call.options["shell"].is_never_set:
        return None
    if [getattr(each, "path", "") for each in call.flow.values(function)] != [call.api.path]:
        return None  # promisified, or passed in
    match function.form:
        case forms.Member(target=target, key=str()) if path_of(call.flow, target, None) == module:
            return [replace(function.field("property") or function, name)]
        case forms.Name() if _is_imported(call.flow, function, module):
            spelled, changes = imported(function, module, name)
            return [replace(function, spelled), *changes]
    return None


def _is_imported(flow: Flow, name: Node, module: str) -> bool:
    """By a plain `import` or `require`, which can be taken out once nothing uses it."""
    return any(bound in flow.places.variable(name).writes for bound, _ in imports_naming(name.tree, module))


def _spelled(flow: Flow, at: Node, word: list[Piece]) -> str:
    """An expression for one word."""
    tree, is_python = at.tree, flow.language.name == "python"
    match word:
        case [] | [str()]:
            return string(tree, "".join(map(str, word)))
        case [Slot() as slot]:
            # Node turns any argument into a string. Only a type checker minds.
            is_untyped = not is_python and not re.search(
                r"\.[cm]?tsx?$|\.(?:vue|svelte|astro)$", tree.source.path
            )
            return slot.node.text if is_untyped else _as_string(flow, slot)
    if not is_python:
        escaped = (
            re.sub(r"[\\`]|\$(?=\{|$)", r"\\\g<0>", each)
            if isinstance(each, str)
            else f"${{{each.node.text}}}"
            for each in word
        )
        return f"`{''.join(escaped)}`"
    if any(
        isinstance(each, Slot) and not re.fullmatch(r"[\w.()\[\], /+-]+", each.node.text) for each in word
    ):
        return " + ".join(
            string(tree, each) if isinstance(each, str) else _as_operand(flow, each) for each in word
        )
    braced = (
        re.sub(r"[{}]", r"\g<0>\g<0>", each) if isinstance(each, str) else f"{{{each.node.text}}}"
        for each in word
    )
    return "f" + string(tree, "".join(braced))


def _as_string(flow: Flow, slot: Slot) -> str:
    is_python = flow.language.name == "python"
    if is_string(flow, slot.node):
        return slot.node.text
    return f"{'str' if is_python else 'String'}({slot.node.text})"


def _as_operand(flow: Flow, slot: Slot) -> str:
    text = _as_string(flow, slot)
    return (
        f"({text})"
        if text == slot.node.text and isinstance(slot.node.form, forms.Operation | forms.Branch)
        else text
    )


def _listed(at: Node, items: list[str]) -> str:
    line, indent = ", ".join(items), indent_at(at.tree, at.start)
    if len(indent + line) <= _WIDTH or not starts_line(at.tree, at.start):
        return f"[{line}]"
    step = "\t" if "\t" in indent else "    " if at.tree.language.name == "python" else "  "
    return (newline_of(at.tree) + indent).join(["[", *(f"{step}{item}," for item in items), "]"])


def with_values_quoted(call: SpawnCall) -> list[Change] | None:
    """Python: `f"cat {name} | wc"` becomes `f"cat {shlex.quote(name)} | wc"`."""
    if any(map(_is_windows_script, call.command.programs)):
        return None
    if not all(_is_read_once(call.flow, script) for script in scripts_of(call)):
        return None
    # One text may be harmful in a different place for each caller.
    statements = {statement_of(hole.shown) for hole in _harmful_holes(call)}
    holes = [hole for sibling in call.siblings for hole in _harmful_holes(sibling)]
    holes = [hole for hole in holes if statement_of(hole.shown) in statements]
    flow, tree = call.flow, holes[0].shown.tree
    slots = {hole.shown: hole.quoting for hole in holes}
    if len(slots) < len({(hole.shown, hole.quoting) for hole in holes}):
        return None
    changes = []
    for node, quoting in slots.items():
        text = _text_around(node)
        if not text or node.tree is not tree or not _is_only_for(call, text):
            return None
        if not is_taken_as_is(flow, Slot(node, quoting)):
            return None
        if quoting is not Quoting.BARE:
            # Quotes that hold just this field of an f-string make way for those of `shlex.quote`.
            mark = b"'" if quoting is Quoting.SINGLE else b'"'
            before, after = tree.code[node.start - 3 : node.start], tree.code[node.end : node.end + 2]
            if not re.fullmatch(rb"[ =]%s\{" % mark, before) or after != b"}" + mark:
                return None
            changes += [
                delete(tree, node.start - 2, node.start - 1),
                delete(tree, node.end + 1, node.end + 2),
            ]
        quote, importing = imported(node, "shlex", "quote")
        is_text = is_string(flow, node)
        changes += surround(node, f"{quote}(" + "str(" * (not is_text), ")" + ")" * (not is_text))
    return [*changes, *importing]


def _harmful_holes(call: SpawnCall) -> list[Hole]:
    return [hole for script in scripts_of(call) for hole in script.holes if hole.danger]


def _is_read_once(flow: Flow, script: Script) -> bool:
    """By one POSIX shell. One layer of quotes does not get a value through backticks, `eval` or `ssh`."""
    words = {word for text in sketches(flow.brief, script.text) for word in re.findall(r"[\w.-]+|`", text)}
    return script.dialect is Dialect.POSIX and words.isdisjoint({"`", "eval", *SHELL_PROGRAMS})


def _text_around(node: Node) -> Node | None:
    """The whole text in which a node fills a slot."""
    text = None
    for above in node.ancestry()[1:]:
        if any(isinstance(piece, Slot) and piece.node is node for piece in pieces_of(above) or ()):
            text = above
        elif text or above.depth < node.depth - 2:
            break
    return text


def _is_only_for(call: SpawnCall, text: Node) -> bool:
    """Whether a text is the command itself, and not a path or a name that other code may use too."""

    def is_argument(node: Node) -> bool:
        holder = node.parent.parent if isinstance(node.parent.form, forms.Array) else node.parent
        return holder in (call.node, *call.callers)

    if isinstance(form := text.parent.form, forms.Assign) and isinstance(form.target.form, forms.Name):
        return any(map(is_argument, call.flow.places.variable(form.target).reads))
    return is_argument(text)
