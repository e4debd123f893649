"""Following a POSIX shell through its text, far enough to know which quotes are open."""

from __future__ import annotations

import re
from typing import NamedTuple

from spawnlint.catalog.shells import words
from spawnlint.dataflow.quoting import Quoting

_TOKEN = r"""(?s)<<-?[ \t]*(['"\\]?)(\w+)['"]?|\\.|\$\(|[<>]&|\w+|."""
_BEFORE_COMMAND = words("if then else elif do while until { ! exec eval time nice nohup sudo")
_EXPANDED, _LITERAL = "<", "="  # an open here-document, of `<<END` or of `<<'END'`
_QUOTES = {"'": "'", '"': '"', _LITERAL: "'", _EXPANDED: '"'}
_QUOTINGS = {"": Quoting.BARE, "'": Quoting.SINGLE, '"': Quoting.DOUBLE}
_DEEPEST_NESTING = 8


class Position(NamedTuple):
    opened: str = ""  # a stack of `'`, `"`, `(`, `#` and here-documents
    last: str = ""  # the character just read; empty at the start of a command
    document: str = ""  # the kind of the current or next here-document, then its delimiter

    @property
    def quote(self) -> str:
        """The quotation mark whose rules hold here, if any."""
        return _QUOTES.get(self.opened[-1:], "")

    @property
    def quoting(self) -> Quoting:
        return _QUOTINGS[self.quote]

    @property
    def starts_command(self) -> bool:
        return not self.last

    @property
    def starts_word(self) -> bool:
        return not self.quote and self.last in ("", " ")

    def after(self, text: str) -> Position:
        opened, last, document = self
        for found in re.finditer(_TOKEN, text):
            token, inside = found[0], opened[-1:]
            if inside in (_EXPANDED, _LITERAL):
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
                document = (_LITERAL if found[1] else _EXPANDED) + found[2]
            elif token in ("'", '"') or (token == "#" and last in ("", " ")):
                opened += token
                token = token if last or token == "#" else ""  # a quoted program still starts the command
            elif token == ")":
                opened = opened.removesuffix("(")
            elif token in ";&|" or (not last and (token in _BEFORE_COMMAND or token.isspace())):
                token = ""
            elif token[-1].isspace():
                token = " " if last else ""
            last = token[-1:]
        return Position(opened, last, document)


START = Position()
