"""SARIF 2.1.0, with rule help and fixes."""

from __future__ import annotations

import json
import os
import textwrap
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import quote

from spawnlint import __version__
from spawnlint.report import Report, printable, relative, with_cell
from spawnlint.report.identity import identified
from spawnlint.report.line_hash import line_hash
from spawnlint.rules import RULES

if TYPE_CHECKING:
    from spawnlint.model import Finding, Fix, Location
    from spawnlint.rules.rule import Rule

Json = dict[str, object]
_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_MESSAGE_SYNTAX = str.maketrans({"\\": "\\\\", "{": "{{", "}": "}}"})
_LONGEST_DESCRIPTION = 1000  # characters; GitHub takes no more


def render(report: Report) -> str:
    run = {
        "tool": {
            "driver": {"name": "spawnlint", "version": __version__, "rules": list(map(_rule, RULES.values()))}
        },
        "columnKind": "unicodeCodePoints",
        "newlineSequences": ["\r\n", "\n", "\r"],
        "results": [
            _result(finding, identity) for finding, identity in identified(report.findings, relative)
        ],
    }
    return json.dumps({"$schema": _SCHEMA, "version": "2.1.0", "runs": [run]}) + "\n"


def _rule(rule: Rule) -> Json:
    description = rule.documentation.partition("\n\nWrong:")[0]
    return {
        "id": rule.code,
        "name": rule.name,
        "shortDescription": {"text": rule.summary},
        "fullDescription": {"text": textwrap.shorten(description, _LONGEST_DESCRIPTION, placeholder=" …")},
        "help": {"text": rule.documentation, "markdown": rule.documentation},
        "defaultConfiguration": {"level": rule.severity, "enabled": rule.is_default},
    }


def _result(finding: Finding, identity: str) -> Json:
    fingerprints = {"spawnlint/v1": identity}
    if for_github := line_hash(finding.path, 1 if finding.location.cell else finding.location.line):
        fingerprints["primaryLocationLineHash"] = for_github
    result: Json = {
        "ruleId": finding.code,
        "ruleIndex": list(RULES).index(finding.code),
        "level": finding.severity,
        "message": _message(f"{with_cell(finding)}. Help: {finding.help}."),
        "locations": [_location(finding.path, finding.location)],
        "partialFingerprints": fingerprints,
    }
    if notes := finding.labels[1:]:
        result["relatedLocations"] = [
            {"id": index, "message": _message(note.text), **_location(note.path, note.location)}
            for index, note in enumerate(notes)
        ]
    if finding.fix:
        result["fixes"] = [_fix(finding.fix)]
    return result


def _message(text: str) -> Json:
    # Brackets are plain text unless they make a link, and some viewers show a needless backslash.
    return {"text": printable(text).translate(_MESSAGE_SYNTAX).replace("](", "\\](")}


def _artifact(path: str) -> Json:
    if os.path.isabs(shown := relative(path)):  # on another drive
        return {"uri": Path(path).as_uri()}
    return {"uri": quote(os.fsencode(shown)), "uriBaseId": "%SRCROOT%"}


def _region(where: Location) -> Json:
    return {
        "startLine": where.line,
        "startColumn": where.column,
        "endLine": where.end_line,
        "endColumn": where.end_column,
    }


def _location(path: str, where: Location) -> Json:
    # A cell's lines are not lines of the file, and some viewers insist on a region.
    return {
        "physicalLocation": {
            "artifactLocation": _artifact(path),
            "region": {"startLine": 1} if where.cell else _region(where),
        }
    }


def _fix(fix: Fix) -> Json:
    replacements = [
        {"deletedRegion": _region(edit.location), "insertedContent": {"text": edit.text}}
        for edit in fix.edits
    ]
    changes = [{"artifactLocation": _artifact(fix.path), "replacements": replacements}]
    title = f"{fix.title} (unsafe: {fix.risk})" if fix.safety == "unsafe" else fix.title
    return {"description": _message(title), "artifactChanges": changes, "properties": {"safety": fix.safety}}
