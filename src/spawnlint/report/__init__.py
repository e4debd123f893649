"""The output formats. Each module has `render(report) -> str`."""

from __future__ import annotations

import os
from collections.abc import Callable, Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.model import Finding, Location

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab")
# Control characters, those that reorder or break lines, and bytes that were not text.
_UNPRINTABLE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


class Report:
    def __init__(self, findings: Sequence[Finding], *, has_colour: bool = False) -> None:
        self.findings, self.has_colour = findings, has_colour
        self.checked = self.generated = self.silenced = 0  # files
        self.fixed = self.baselined = self.hidden_warnings = 0  # findings

    def paint(self, style: str, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.has_colour else text


def render(output_format: str, report: Report) -> str:
    return without_log_commands(import_module(f"{__name__}.{output_format}").render(report), output_format)


def without_log_commands(text: str, output_format: str) -> str:
    """GitHub's runner obeys `##[` anywhere in a line of the log, unless the line is a workflow command."""
    escape = {"text": "##\\[", "concise": "##\\[", "github": "##["}.get(output_format, "##\\u005b")
    return text.replace("##[", escape)


@cache
def relative(path: str) -> str:
    """A path as reports give it: from the working directory, with `/`."""
    is_on_same_drive = os.path.splitdrive(path)[0].lower() == os.path.splitdrive(os.getcwd())[0].lower()
    return (os.path.relpath(path) if is_on_same_drive else path).replace(os.sep, "/")


def printable(text: str) -> str:
    """Users' text, made unable to move a cursor or start a line."""
    if text.isprintable():
        return text
    import re

    return re.sub(
        _UNPRINTABLE, lambda match: match[0].encode("unicode_escape").decode().replace("\\udc", "\\x"), text
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_cell(finding: Finding) -> str:
    """The message for formats that point at lines of the file, which a notebook's findings do not have."""
    where = finding.location
    return f"cell {where.cell}, line {where.line}: {finding.message}" if where.cell else finding.message


def place(path: str, where: Location) -> str:
    return f"{path}{f':cell {where.cell}' if where.cell else ''}:{where.line}:{where.column}"


def elsewhere(finding: Finding, shown_path: Callable[[str], str] = relative) -> str:
    """The notes in other files, to follow the message in formats that have no place for them."""
    return "".join(
        f" ({place(shown_path(note.path), note.location)}: {note.text})"
        for note in finding.labels[1:]
        if note.path != finding.path
    )
