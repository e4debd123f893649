"""What the engine is asked for and what it answers: the types that every front end shares."""

from __future__ import annotations

from typing import Literal, NamedTuple

Span = tuple[int, int]  # start and end offsets into `Source.data`
Severity = Literal["error", "warning"]
Safety = Literal["safe", "unsafe"]


class SpawnlintError(Exception):
    """spawnlint cannot do the job. The message names the cause; the command exits with 2."""


class Location(NamedTuple):
    """1-based, with columns in characters. In a notebook, lines count from the start of `cell`."""

    line: int
    column: int
    end_line: int
    end_column: int
    cell: int | None = None


class Label(NamedTuple):
    """A piece of one source line to show beside a finding."""

    location: Location
    excerpt: str  # the line, cut short where it is very long
    marked: tuple[int, int]  # the characters of `excerpt` to underline
    text: str
    path: str  # absolute; a note may point into another file


class Finding(NamedTuple):
    path: str  # absolute
    location: Location
    code: str
    name: str
    severity: Severity
    message: str
    help: str
    labels: tuple[Label, ...]  # the finding's own place first
    fingerprint: str  # of the offending code without its layout, so it survives moves and reformatting
    fix: Fix | None = None
    held_back: str | None = None  # why a rule that has a fix offers none here
    checksum: int = 0  # of the text that `fix` was worked out for


class Edit(NamedTuple):
    """Replace a span, which is empty for an insertion."""

    span: Span
    location: Location  # of `span`
    text: str


class NewFile(NamedTuple):
    path: str  # absolute
    text: str


class Fix(NamedTuple):
    """Complete by itself. Fixes in one file may share an edit (the import), which is applied once."""

    safety: Safety
    title: str
    edits: tuple[Edit, ...]
    new_file: NewFile | None = None  # the helper, where the project lacks it
    risk: str | None = None  # why it is unsafe
