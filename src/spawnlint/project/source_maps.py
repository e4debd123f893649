"""Whether the source that a compiled script names is present."""

from __future__ import annotations

import os
from binascii import a2b_base64
from collections.abc import Iterable
from urllib.parse import unquote

from spawnlint.project.reading import read_or_none
from spawnlint.source.jsonc import parse_object


def maps_to_present_source(script: str, url: bytes) -> bool:
    place, address = script, os.fsdecode(url)
    if address.startswith("data:"):
        try:
            raw = a2b_base64(url.partition(b";base64,")[2])
        except ValueError:
            return False
    else:
        place = os.path.join(os.path.dirname(script), unquote(address.partition("?")[0]))
        raw = read_or_none(place) or b""
    document = parse_object(raw) or {}
    listed, root = document.get("sources"), str(document.get("sourceRoot") or "")
    names = [name for name in listed if isinstance(name, str)] if isinstance(listed, list) else []
    names = [name for name in names if "node_modules/" not in name]
    if any(_is_other_file(os.path.join(os.path.dirname(place), root, name), script) for name in names):
        return True
    # webpack writes `webpack://name/./src/a.ts`, from the folder in which it ran.
    return has_source_above(script, [name.partition("/./")[2] for name in names if "://" in name])


def has_source_above(script: str, sources: Iterable[str]) -> bool:
    """`sources` are relative to some folder above the script, within its repository."""
    names, folder = list(sources), script
    while folder != (folder := os.path.dirname(folder)):
        if any(_is_other_file(os.path.join(folder, name), script) for name in names):
            return True
        if os.path.exists(os.path.join(folder, ".git")):
            break
    return False


def _is_other_file(path: str, script: str) -> bool:
    return os.path.isfile(path) and os.path.normpath(path) != script
