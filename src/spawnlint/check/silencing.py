"""`spawnlint: ignore` comments, and flake8's `noqa`."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.rules.selection import matching

if TYPE_CHECKING:
    from spawnlint.model import Span
    from spawnlint.syntax.tree import Tree

_IGNORE = rb"spawnlint:[ \t]*ignore(?P<file>-file)?(?![\w-])(?:[ \t]*\[(?P<codes>[^\]\r\n]*)\]?)?"
_NOQA = (
    rb"(?i)#[ \t]*(?P<file>flake8[:=][ \t]*)?noqa\b"
    rb"(?::[ \t]?(?P<codes>[A-Z]+[0-9]*(?:[, \t]+[A-Z]+[0-9]+)*))?"
)
_WHOLE_FILE = 0


class Ignore:
    """One comment. `unused` holds its selectors that have silenced nothing yet."""

    def __init__(self, span: Span, selectors: list[str], selected: frozenset[str]) -> None:
        self.span = span
        self._codes = {selector: matching(selector) for selector in selectors}
        # A rule that is off here may be on in another run.
        self.unused = [
            selector for selector, codes in self._codes.items() if not codes or codes & selected - {"SPW002"}
        ]

    def silences(self, code: str) -> bool:
        used = [
            selector
            for selector, codes in self._codes.items()
            if code in codes and (selector, code) != ("ALL", "SPW002")
        ]
        self.unused = [selector for selector in self.unused if selector not in used]
        return bool(used)


class Silencer:
    def __init__(self, tree: Tree, selected: frozenset[str], honours_noqa: bool) -> None:
        self._tree, self._selected = tree, selected
        self._by_line: dict[int, list[Ignore]] = defaultdict(list)
        self.ignores = self._read(_IGNORE) if contains(tree.code, b"spawnlint:") else []
        if honours_noqa and tree.language.name == "python" and contains(tree.code.lower(), b"noqa"):
            self._read(_NOQA)

    def silences(self, offset: int, code: str) -> bool:
        lines = (self._tree.source.line_of(offset), _WHOLE_FILE)
        return any([ignore.silences(code) for line in lines for ignore in self._by_line.get(line, ())])  # noqa: C419 - each counts as used

    def _read(self, pattern: bytes) -> list[Ignore]:
        source, ignores = self._tree.source, []
        for match in re.finditer(pattern, self._tree.code):
            selectors = (
                (b"ALL" if match["codes"] is None else match["codes"]).decode().replace(",", " ").split()
            )
            if pattern is _NOQA and not any(map(matching, selectors := [each.upper() for each in selectors])):
                continue
            comment = self._tree.at(match.start())
            if comment.type != "comment":
                continue
            line = source.line_of(match.start())
            before = source.code[source.line_starts[source.line_of(comment.start) - 1] : comment.start]
            last_line = source.line_of(comment.end - 1)
            after = source.code[comment.end : source.line_span(last_line)[1]]
            is_alone = not before.strip(b" \t{") and not after.strip(b" \t}")  # JSX puts braces around it
            if match["file"]:
                if pattern is _NOQA and not is_alone:
                    continue
                line = _WHOLE_FILE
            elif is_alone and pattern is _IGNORE:
                line = last_line + 1
            ignores.append(Ignore(match.span(), selectors, self._selected))
            for each in range(self._first_joined_line(line) if pattern is _NOQA else line, line + 1):
                self._by_line[each].append(ignores[-1])
        return ignores

    def _first_joined_line(self, line: int) -> int:
        """For `noqa`, lines that a string or a backslash joins are one."""
        source = self._tree.source
        while line > 1:
            end = source.line_span(line - 1)[1]
            node = self._tree.at(end)
            if not (node.type.startswith("string") or source.code.endswith(b"\\", 0, end)):
                break
            line -= 1
        return line
