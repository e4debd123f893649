"""Reading the text that goes to a shell."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.catalog.shells import words
from spawnlint.dataflow.quoting import Quoting
from spawnlint.dataflow.values import NUMBER, Constant, Splat, Text, Value, unedited

if TYPE_CHECKING:
    from spawnlint.dataflow.solver import Flow

HOLE = "\ufffc"  # in a sketch, stands for what is only known at run time
_LONGEST_SKETCH = 500  # parts
_QUOTED_OR_ESCAPED = r"""(?s)'[^']*'|"(?:[^"\\]|\\.)*"|\\.|\d*[<>]&|&>|>\||(?<!\S)#[^\n]*"""
_SHELL_BUILTIN = r"\s*(?:(?:cd|export|ulimit|umask|set|unset|trap)\b|#|\w+=\S*\s*$|$)"
# Commands that look something up, or filter what another prints, and so end by themselves.
_BRIEF = (
    r"\s*(?:(?:which|where|type|command -v|echo|printf|test|true|false|exit|pwd|uname|whoami|id|hostname|ls"
    r"|ps|pgrep|cat|head|tail(?!.* -[fF])|wc|cut|tr|sort|uniq|grep(?!.* -\w*[rR])|awk|sed"
    r"|basename|dirname|git (?:rev-parse|config|branch|symbolic-ref|describe|remote get-url))(?:\s|$)"
    r"|\[ |\S+ --version\b)"
)
_TOKEN = r"""(?s)<<-?[ \t]*(['"\\]?)(\w+)['"]?|\\.|\$\(|[<>]&|\w+|."""
_BEFORE_COMMAND = words("if then else elif do while until { ! exec eval time nice nohup sudo")
_QUOTINGS = {"'": Quoting.SINGLE, '"': Quoting.DOUBLE, "<": Quoting.DOUBLE, "=": Quoting.SINGLE}
_DEEPEST_NESTING = 8


def sketches(flow: Flow, value: Value) -> list[str]:
    """The text of each possibility, taking one possibility for each of its parts."""
    return [sketch(flow, each) for each in flow.force(value)] if type(value) is not Splat else []


def sketch(flow: Flow, value: Value, most_parts: int = _LONGEST_SKETCH) -> str:
    pieces, pending = [], [value]
    for _ in range(most_parts):
        if not pending:
            break
        value = unedited(next(iter(flow.force(pending.pop())), NUMBER))
        if type(value) is Text:
            pending.extend(reversed(value.parts))
        else:
            pieces.append(str(value.value) if type(value) is Constant else HOLE)
    return "".join(pieces) + HOLE * bool(pending)


def needs_shell(text: str) -> bool:
    """Whether text is more than one program with its arguments."""
    unquoted = re.sub(r"""'[^']*'|"[^"$`]*"|\\.""", "_", text.strip())
    return re.search(r"[|&;<>()$`*?\n]", unquoted) is not None


def has_lasting_parts(text: str) -> bool:
    """Whether the shell runs several commands, of which one may take long."""
    bare = re.sub(_QUOTED_OR_ESCAPED, lambda match: "" if match[0][0] == "#" else "_", text)
    commands = re.split(r"[;&|\n`()]", bare.replace("$(", "("))
    if all(re.match(_BRIEF, each) or re.match(_SHELL_BUILTIN, each) for each in commands):
        return False
    if re.search(r"(?<!\|)\|(?!\|)|(?<!&)&(?!&)|\$\(|`", bare):
        return True
    *earlier, last = [part for part in re.split(r"&&|\|\||[;\n]", bare) if part.strip()] or [""]
    # After builtins alone, `exec` makes the shell become the one program that there is.
    is_replaced = last.split()[:1] == ["exec"] and all(re.match(_SHELL_BUILTIN, part) for part in earlier)
    return bool(earlier) and not is_replaced


class Position(tuple[str, str, str]):
    """Where a shell is in its text: what is open, the character just read, and a here-document's delimiter.

    What is open is a stack of `'`, `"`, `(`, `#`, and `<` or `=` for a here-document that is expanded or not.
    The character is empty at the start of a command.
    """

    __slots__ = ()

    @property
    def quoting(self) -> Quoting:
        return _QUOTINGS.get(self[0][-1:], Quoting.BARE)

    @property
    def starts_command(self) -> bool:
        return not self[1]

    @property
    def starts_word(self) -> bool:
        return self.quoting is Quoting.BARE and self[1] in ("", " ")

    def after(self, text: str) -> Position:
        opened, last, document = self
        for found in re.finditer(_TOKEN, text):
            token, inside = found[0], opened[-1:]
            if inside in ("<", "="):
                if last == "\n" and token == document[1:]:
                    opened, document = opened[:-1], ""
                token = last if token == "\t" else token
            elif inside == "'":
                opened = opened[:-1] if "'" in token else opened
            elif inside == "#" and token != "\n":
                pass
            elif token == "$(" or (token == "(" and inside != '"'):
                opened, token = opened[-_DEEPEST_NESTING:] + "(", ""
            elif inside == '"':
                opened = opened[:-1] if token == '"' else opened
            elif token == "\n":
                opened, token = opened.removesuffix("#") + document[:1], "\n" if document else ""
            elif found[2]:
                document = ("=" if found[1] else "<") + found[2]
            elif token in ("'", '"') or (token == "#" and last in ("", " ")):
                opened += token
            elif token == ")":
                opened = opened.removesuffix("(")
            elif token in ";&|" or (not last and (token in _BEFORE_COMMAND or token.isspace())):
                token = ""
            elif token[-1].isspace():
                token = " " if last else ""
            last = token[-1:]
        return Position((opened, last, document))


START = Position(("", "", ""))
