"""What the engine is asked for and what it answers: the types that every front end shares."""

# Without `from __future__ import annotations`, which would have `NamedTuple` compile each field's type.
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


class Edit(NamedTuple):
    """Replace a span, which is empty for an insertion."""

    span: Span
    location: Location  # of `span`
    text: str
    is_shared: bool = False  # several fixes may ask for it, as for an import, and it is made once


class Fix(NamedTuple):
    """Edits to one file, which may be one that the finding's file imports. `fix.draft` completes them."""

    safety: Safety
    title: str
    edits: tuple[Edit, ...]
    path: str  # absolute
    checksum: int  # of the text that the edits were worked out for
    risk: str | None = None  # why it is unsafe
    drops: tuple[str, ...] = ()  # imported names, to remove if the edits leave them unused
    scripts: tuple[str, ...] = ()  # paths that the command names: see `check.scripts`


class Finding(NamedTuple):
    path: str  # absolute
    location: Location
    code: str
    name: str
    severity: Severity
    message: str
    help: str
    labels: tuple[Label, ...]  # the finding's own place first
    fingerprint: str  # of the offending code without its layout, its comments and our wrapper
    fix: Fix | None = None
    held_back: str | None = None  # why a rule that has a fix offers none here
    older_fingerprints: tuple[str, ...] = ()  # what baselines from release 0.1.0 may hold instead


# Placeholders in the text of an edit. A report needs neither, so they are filled in only to apply a fix.
WRAPPER_NAME, HELPER_TEXT = "\0wrapper name\0", "\0helper text\0"
