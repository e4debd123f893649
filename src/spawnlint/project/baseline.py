"""Known findings, recorded so that an old code base can adopt spawnlint and see only new ones."""

from __future__ import annotations

import json
import os
from collections import Counter
from collections.abc import Callable
from typing import Any

from spawnlint.model import Finding, SpawnlintError
from spawnlint.rules.selection import did_you_mean

VERSION = 1
_FIELDS = {"path": str, "code": str, "fingerprint": str, "count": int}
_Key = tuple[str, str, str]


def _folder_of(path: str) -> str:
    """Links to folders are resolved, so that every way to name a file or the baseline gives one entry."""
    return os.path.realpath(os.path.dirname(path))


def _entry_path(finding: Finding, folder: str) -> str:
    path = os.path.join(_folder_of(finding.path), os.path.basename(finding.path))
    return os.path.relpath(path, folder).replace(os.sep, "/")


def render(findings: list[Finding], path: str, covers: Callable[[str], bool] | None = None) -> str:
    """With `covers`, the stored entries stay for the files that exist and that the run did not cover."""
    folder = _folder_of(path)
    counts = Counter((_entry_path(each, folder), each.code, each.fingerprint) for each in findings)
    if covers and os.path.isfile(path) and os.path.getsize(path):
        found_in = {key[0] for key in counts}
        for key, count in Baseline(path).known.items():
            file = os.path.normpath(os.path.join(folder, key[0]))
            if key[0] not in found_in and os.path.exists(file) and not covers(file):
                counts[key] = count
    entries = [
        json.dumps(dict(zip(_FIELDS, (*key, count), strict=True))) for key, count in sorted(counts.items())
    ]
    lines = ",\n".join(f"    {entry}" for entry in entries)
    return f'{{\n  "version": {VERSION},\n  "findings": [\n{lines}\n  ]\n}}\n'


class Baseline:
    def __init__(self, path: str) -> None:
        self._folder = _folder_of(path)
        try:
            with open(path, "rb") as file:
                self.known = _parse(json.loads(file.read()))
        except OSError as error:
            raise SpawnlintError(f"{path}: {error.strerror}; `--write-baseline` creates a baseline") from None
        except (ValueError, RecursionError) as error:
            raise SpawnlintError(f"{path}: not a valid baseline: {error}") from None

    def new_among(self, findings: list[Finding]) -> list[Finding]:
        """Each recorded finding excuses one, so a new copy of it is still reported."""
        left, new = self.known.copy(), []
        for finding in findings:
            path, fingerprints = (
                _entry_path(finding, self._folder),
                (*finding.older_fingerprints, finding.fingerprint),
            )
            keys = ((path, finding.code, fingerprint) for fingerprint in fingerprints)
            if key := next((key for key in keys if left[key] > 0), None):
                left[key] -= 1
            else:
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
