"""Finding our settings in a TOML file or a `package.json`."""

from __future__ import annotations

import os
from typing import Any

from spawnlint.model import SpawnlintError


def read_table(path: str) -> dict[str, Any] | None:
    """None for a file that other tools share, and that has nothing for us."""
    is_shared = os.path.basename(path) in ("pyproject.toml", "package.json")
    try:
        with open(path, "rb", buffering=0) as file:
            raw = file.readall()
    except OSError as error:
        raise SpawnlintError(error.strerror) from None
    if is_shared and b"spawnlint" not in raw.replace(b"\0", b""):
        return None
    try:
        text = raw.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise SpawnlintError(f"the file must be saved as UTF-8 ({error})") from None
    if path.lower().endswith(".json"):
        key, document = "spawnlint", _from_json(text)
        holder: object = document
    else:
        key, document = "tool.spawnlint", _from_toml(text)
        holder = document.get("tool")
    if not isinstance(holder, dict) or "spawnlint" not in holder:
        return None if is_shared else document
    if not isinstance(table := holder["spawnlint"], dict):
        example = '; did you mean {"select": […]}?' if key == "spawnlint" else ""
        raise SpawnlintError(f"`{key}` must be a table of settings{example}")
    return table


def _from_toml(text: str) -> dict[str, Any]:
    import tomllib

    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise SpawnlintError(f"not valid TOML: {error}") from None


def _from_json(text: str) -> dict[str, Any]:
    import json

    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        raise SpawnlintError(f"not valid JSON: {error}") from None
    if not isinstance(document, dict):
        raise SpawnlintError("the file must hold one JSON object")
    return document
