"""The output formats. Each module has `render(report) -> str`."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.model import Finding

FORMATS = ("text", "concise", "json", "sarif", "github", "gitlab")
# Control characters, those that reorder or break lines, and bytes that were not text.
_UNPRINTABLE = "[\x00-\x08\x0a-\x1f\x7f-\x9f\u061c\u200e\u200f\u2028-\u202e\u2066-\u2069\ud800-\udfff]"


class Report:
    def __init__(
        self,
        findings: Sequence[Finding],
        *,
        checked: int = 0,
        fixed: int = 0,
        baselined: int = 0,
        generated: int = 0,
        silenced: int = 0,
        has_colour: bool = False,
    ) -> None:
        self.findings, self.has_colour = findings, has_colour
        self.checked, self.fixed, self.baselined = checked, fixed, baselined
        self.generated, self.silenced = generated, silenced  # files that were not checked

    def paint(self, style: str, text: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if self.has_colour else text


def render(output_format: str, report: Report) -> str:
    text: str = import_module(f"{__name__}.{output_format}").render(report)
    # GitHub's runner obeys `##[` anywhere in a line of the log, unless the line is a workflow command.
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
    return re.sub(
        _UNPRINTABLE, lambda match: match[0].encode("unicode_escape").decode().replace("\\udc", "\\x"), text
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def with_cell(finding: Finding) -> str:
    """The message for formats that point at lines of the file, which a notebook's findings do not have."""
    where = finding.location
    return f"cell {where.cell}, line {where.line}: {finding.message}" if where.cell else finding.message
