"""One file's text as fixes change it, in memory."""

from __future__ import annotations

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import accumulate
from typing import TYPE_CHECKING

from spawnlint.check.findings import checksum_of
from spawnlint.fix.edits import Change, imports, newline_of
from spawnlint.fix.helper_files import Helper, refreshed_text
from spawnlint.fix.supply import Supply
from spawnlint.fix.verify import still_parses
from spawnlint.model import HELPER_TEXT, WRAPPER_NAME, Edit, Fix, Span
from spawnlint.source.decode import from_utf8
from spawnlint.syntax.languages import language_named
from spawnlint.syntax.tree import Tree

if TYPE_CHECKING:
    from spawnlint.source.text import Source

_Piece = range | bytes  # offsets into the original, or new text


class Refused(Exception):
    """A file is left as it was. The message says why."""


def wraps(fix: Fix) -> bool:
    return any(WRAPPER_NAME in edit.text for edit in fix.edits)


class Draft:
    def __init__(self, original: Source, helper: Helper | None = None) -> None:
        """`helper` is the file to import the wrapper from. Without one, the wrapper is copied in."""
        self.original = self.source = original
        self.helper = helper
        self.imports_helper = self.has_new_copy = False
        self._pieces: list[_Piece] = [range(len(original.data))]

    @property
    def tree(self) -> Tree:
        return _parsed(self.source)

    def apply(self, fixes: Iterable[Fix]) -> list[Fix]:
        """Gives the fixes that went in. One that touches an earlier one waits for the text's next check."""
        chosen, taken = list[Fix](), list[Span]()
        # A wrap goes last: another fix may rename the function, or take away what made the wrap unsafe.
        for fix in sorted(dict.fromkeys(fixes), key=wraps):
            if fix.checksum != checksum_of(self.source):
                raise Refused("it has changed since it was read")
            spans = [edit.span for edit in fix.edits if not edit.is_shared]
            if not any(_touches(taken, span) for span in spans):
                chosen.append(fix)
                for span in spans:
                    insort(taken, span)
        edits = list(dict.fromkeys(edit for fix in chosen for edit in fix.edits))
        first_call = min((edit.span[0] for edit in edits if WRAPPER_NAME in edit.text), default=None)
        changes = [(edit.span, edit.text, edit.is_shared) for edit in edits]
        if first_call is not None:
            supply = self._supplied(Supply(self.tree, self.helper, first_call))
            changes = [
                (span, text.replace(WRAPPER_NAME, supply.name), shared) for span, text, shared in changes
            ]
            changes += _plain(supply.changes)
        elif changes and changes[0][1] == HELPER_TEXT:
            changes = [
                (changes[0][0], refreshed_text(self.source).replace("\n", newline_of(self.tree)), False)
            ]
        self._splice(changes)
        for name in dict.fromkeys(name for fix in chosen for name in fix.drops):
            self._splice(_plain(imports.unused_import(self.tree, name)))
        return chosen

    def import_in_place_of_copies(self) -> None:
        from spawnlint.fix.supply import copy_removal

        while self.helper and (removal := copy_removal(self.tree)):
            changes, name = removal
            self._splice(_plain(changes))
            if calls := imports.mentions(self.tree, name):
                supply = self._supplied(Supply(self.tree, self.helper, calls[0].start, name))
                self._splice([*((call.span, supply.name, False) for call in calls), *_plain(supply.changes)])

    def verify(self) -> None:
        if not still_parses(self.original, self.source):
            raise Refused("it would not parse after the fix")

    def edits(self) -> list[Edit]:
        """All that has changed, as edits of the original that neither overlap nor touch."""
        edits, done, text, size = [], 0, b"", len(self.original.data)
        for piece in (*self._pieces, range(size, size)):
            if isinstance(piece, bytes):
                text += piece
                continue
            if text or piece.start != done:
                span = done, piece.start
                edits.append(Edit(span, self.original.locate(span), text.decode("utf-8", "surrogateescape")))
            done, text = piece.stop, b""
        return edits

    def _supplied(self, supply: Supply) -> Supply:
        self.imports_helper |= supply.imports_helper
        self.has_new_copy |= supply.is_new_copy
        return supply

    def _splice(self, changes: list[tuple[Span, str, bool]]) -> None:
        ends, pieces, done = list(accumulate(map(len, self._pieces))), list[_Piece](), 0

        def kept(start: int, end: int) -> Iterator[_Piece]:
            for index in range(bisect_right(ends, start), min(bisect_left(ends, end) + 1, len(ends))):
                offset = ends[index] - len(self._pieces[index])
                yield self._pieces[index][max(start - offset, 0) : end - offset]

        # At one offset, an import or a copy goes before the code that needs it.
        for (start, end), text, _ in sorted(changes, key=lambda each: (each[0][0], each[0][1], not each[2])):
            pieces += (*kept(done, start), text.encode("utf-8", "surrogateescape"))
            done = max(done, end)
        self._pieces = [piece for piece in (*pieces, *kept(done, len(self.source.data))) if piece]
        old = self.original
        data = b"".join(
            each if isinstance(each, bytes) else old.data[each.start : each.stop] for each in self._pieces
        )
        if data != self.source.data:
            kind = old.container or old.dialect
            self.source = from_utf8(old.path, kind, data, encoding=old.encoding, on_disk=old.on_disk)


@lru_cache(maxsize=1)  # a run keeps all its drafts, and their trees would fill the memory
def _parsed(source: Source) -> Tree:
    return Tree(source, language_named(source.language), whole=True)


def _plain(changes: Iterable[Change]) -> list[tuple[Span, str, bool]]:
    return [(change.region.span, change.text, change.is_shared) for change in changes]


def _touches(taken: list[Span], span: Span) -> bool:
    index = bisect_left(taken, span)
    return any(start <= span[1] and span[0] <= end for start, end in taken[max(index - 1, 0) : index + 1])
