"""Known findings, recorded so that an old code base can adopt spawnlint and see only new ones."""

from __future__ import annotations

import json
import os
from collections import Counter
from typing import Any

from spawnlint.model import Finding, SpawnlintError
from spawnlint.rules.selection import did_you_mean

VERSION = 1
_FIELDS = {"path": str, "code": str, "fingerprint": str, "count": int}
_Key = tuple[str, str, str]


def _key(finding: Finding, baseline: str) -> _Key:
    relative = os.path.relpath(finding.path, os.path.dirname(os.path.abspath(baseline)))
    return relative.replace(os.sep, "/"), finding.code, finding.fingerprint


def render(findings: list[Finding], path: str) -> str:
    counts = Counter(_key(finding, path) for finding in findings)
    entries = [
        json.dumps(dict(zip(_FIELDS, (*key, count), strict=True))) for key, count in sorted(counts.items())
    ]
    lines = ",\n".join(f"    {entry}" for entry in entries)
    return f'{{\n  "version": {VERSION},\n  "findings": [\n{lines}\n  ]\n}}\n'


class Baseline:
    def __init__(self, path: str) -> None:
        self._path = path
        try:
            with open(path, "rb") as file:
                self._known = _parse(json.loads(file.read()))
        except OSError as error:
            raise SpawnlintError(f"{path}: {error.strerror}; `--write-baseline` creates a baseline") from None
        except (ValueError, RecursionError) as error:
            raise SpawnlintError(f"{path}: not a valid baseline: {error}") from None

    def new_among(self, findings: list[Finding]) -> list[Finding]:
        """Each recorded finding excuses one, so a new copy of it is still reported."""
        left, new = self._known.copy(), []
        for finding in findings:
            key = _key(finding, self._path)
            left[key] -= 1
            if left[key] < 0:
                new.append(finding)
        return new


def _parse(document: Any) -> Counter[_Key]:
    if isinstance(document, dict) and document.get("version", VERSION) != VERSION:
        raise ValueError(
            f"`version` is {document['version']!r}, and this spawnlint reads {VERSION}; upgrade it"
        )
    _check_fields(document, {"version": int, "findings": list})
    known: Counter[_Key] = Counter()
    for entry in document["findings"]:
        _check_fields(entry, _FIELDS)
        known[entry["path"], entry["code"], entry["fingerprint"]] += entry["count"]
    return known


def _check_fields(entry: Any, fields: dict[str, type]) -> None:
    if not isinstance(entry, dict):
        raise ValueError(f"expected an object with {', '.join(fields)}, as `--write-baseline` writes")
    for key in entry.keys() - fields.keys():
        raise ValueError(f"unknown key {key!r}{did_you_mean(key, fields)}")
    for key, kind in fields.items():
        if not isinstance(entry.get(key), kind):
            raise ValueError(f"`{key}` is missing, or is not of type {kind.__name__}")
