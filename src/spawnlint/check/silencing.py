"""`spawnlint: ignore` comments, and flake8's `noqa`."""

from __future__ import annotations

import re
from collections import defaultdict
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.rules.selection import matching
from spawnlint.source.noqa import LINE_NOQA, silences_flake8

if TYPE_CHECKING:
    from spawnlint.model import Span
    from spawnlint.syntax.tree import Tree

_IGNORE = rb"spawnlint:[ \t]*ignore(?P<file>-file)?(?![\w-])(?:[ \t]*\[(?P<codes>[^\]\r\n]*)\]?)?"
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
        self.ignores = self._read_ignores() if contains(tree.code, b"spawnlint:") else []
        if honours_noqa and tree.language.name == "python" and contains(tree.code.lower(), b"noqa"):
            self._read_noqa()

    def silences(self, offset: int, code: str) -> bool:
        lines = (self._tree.source.line_of(offset), _WHOLE_FILE)
        return any([ignore.silences(code) for line in lines for ignore in self._by_line.get(line, ())])  # noqa: C419 - each counts as used

    def _read_ignores(self) -> list[Ignore]:
        source, ignores = self._tree.source, []
        for match in re.finditer(_IGNORE, self._tree.code):
            comment = self._tree.at(match.start())
            if comment.type != "comment":
                continue
            before = source.code[source.line_starts[source.line_of(comment.start) - 1] : comment.start]
            last_line = source.line_of(comment.end - 1)
            after = source.code[comment.end : source.line_span(last_line)[1]]
            is_alone = not before.strip(b" \t{") and not after.strip(b" \t}")  # JSX puts braces around it
            line = last_line + 1 if is_alone else source.line_of(match.start())
            ignores.append(Ignore(match.span(), _selectors(match), self._selected))
            self._by_line[_WHOLE_FILE if match["file"] else line].append(ignores[-1])
        return ignores

    def _read_noqa(self) -> None:
        tree, last_line = self._tree, 0
        if silences_flake8(tree.code):
            self._by_line[_WHOLE_FILE].append(Ignore((0, 0), ["ALL"], self._selected))
        for match in re.finditer(LINE_NOQA, tree.code):
            is_first_on_line = last_line != (last_line := tree.source.line_of(match.start()))
            selectors = [each for each in _selectors(match) if matching(each)]
            if is_first_on_line and selectors and tree.at(match.start()).type == "comment":
                for line in range(self._first_joined_line(last_line), last_line + 1):
                    self._by_line[line].append(Ignore(match.span(), selectors, self._selected))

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


def _selectors(comment: re.Match[bytes]) -> list[str]:
    codes = comment["codes"]
    return ["ALL"] if codes is None else codes.decode(errors="replace").replace(",", " ").split()
