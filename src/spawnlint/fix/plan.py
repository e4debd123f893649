"""What each language works out for the fix, and how it declines."""

from __future__ import annotations

from spawnlint.model import NewFile

Insertion = tuple[int, str]  # an offset, and the text to put there


class HeldBack(Exception):
    """The result could not be trusted. The message is the reason that the summary groups by."""


class HelperImport:
    """How one file gets the helper's wrapper. With no insertion, it has it already."""

    __slots__ = ("insertion", "name", "new_file", "risk")

    def __init__(
        self,
        name: str,
        insertion: Insertion | None = None,
        new_file: NewFile | None = None,
        risk: str | None = None,
    ) -> None:
        self.name, self.insertion, self.new_file, self.risk = name, insertion, new_file, risk
