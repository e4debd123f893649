"""Patterns in the syntax of `.gitignore`, which `exclude` and `per-file-ignores` use too.

The libraries for this cost more to import, or to walk with, than a whole run of spawnlint may take.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable

_TOKEN = r"(?s)(?P<deep>(?<![^/])\*\*+(?:/|$))|\*+|\?|\[[!^]?+\]?+[^\]]*\]|\\.|."


class Globs:
    """Patterns relative to `folder`. The last one that matches decides; `!` takes a match back."""

    def __init__(self, folder: str, patterns: Iterable[str]) -> None:
        self._prefix = os.path.join(folder, "")
        self._verdicts: list[bool] = []
        # By whether they apply to files: exact names, then expressions for names and for whole paths.
        self._names: tuple[dict[str, int], dict[str, int]] = ({}, {})
        expressions: dict[tuple[bool, bool], list[str]] = {}
        for index, written in enumerate(patterns):
            self._verdicts.append(not written.startswith("!"))
            pattern = written.removeprefix("!")
            kinds = (False,) if pattern.endswith("/") else (False, True)
            pattern = pattern.rstrip("/")
            for is_file in kinds:
                if not any(character in pattern for character in "/*?[\\"):
                    self._names[is_file][pattern] = index
                else:
                    expression = f"(?P<_{index}>{_translate(pattern.removeprefix('/'))})"
                    expressions.setdefault((is_file, "/" in pattern), []).insert(0, expression)
        self._expressions = {key: re.compile("|".join(each), re.DOTALL) for key, each in expressions.items()}

    def verdict(self, path: str, name: str, is_file: bool) -> bool | None:
        """True for a match, False for one taken back, None if no pattern speaks of this entry itself."""
        last = self._names[is_file].get(name, -1)
        if (by_name := self._expressions.get((is_file, False))) and (match := by_name.fullmatch(name)):
            last = max(last, int(str(match.lastgroup)[1:]))
        if (by_path := self._expressions.get((is_file, True))) and path.startswith(self._prefix):
            if match := by_path.fullmatch(path[len(self._prefix) :].replace(os.sep, "/")):
                last = max(last, int(str(match.lastgroup)[1:]))
        return None if last < 0 else self._verdicts[last]

    def covers(self, path: str) -> bool:
        """Whether a file matches, or a folder between it and ours does."""
        is_file = os.path.isfile(path) or not os.path.exists(path)
        while not self.verdict(path, os.path.basename(path), is_file):
            path, is_file = os.path.dirname(path), False
            if len(path) <= len(self._prefix) or not path.startswith(self._prefix):
                return False
        return True


def _translate(pattern: str) -> str:
    segments: list[list[str]] = [[]]
    for match in re.finditer(_TOKEN, pattern):
        token = match[0]
        if match["deep"]:
            segments[-1].append("(?:.*/)?" if token.endswith("/") else ".+")
        elif token.startswith("*"):
            segments.append([])
        elif token.startswith("[") and len(token) > 2:
            segments[-1].append(_character_class(token))
        else:
            segments[-1].append("[^/]" if token == "?" else re.escape(token[-1]))
    first, *others = map("".join, segments)
    # A star before the last takes as little as it can and never gives it back, so matching stays linear.
    return first + "".join(
        f"[^/]*{text}" if index == len(others) or "." in text.replace("\\.", "") else f"(?>[^/]*?{text})"
        for index, text in enumerate(others, 1)
    )


def _character_class(token: str) -> str:
    from fnmatch import translate

    as_fnmatch = "[!" + token[2:] if token[1] == "^" else token
    return "(?!/)" + translate(as_fnmatch).removesuffix(r"\Z").removesuffix(r"\z")


def from_gitignore(folder: str, path: str) -> Globs | None:
    try:
        with open(path, encoding="utf-8-sig", errors="surrogateescape") as file:
            lines = [re.sub(r"(?<!\\) +$", "", line.rstrip("\n")) for line in file]
    except OSError:
        return None  # as in git, an unreadable one ignores nothing
    return Globs(folder, [line for line in lines if line and not line.startswith("#")])


def from_setting(folder: str, patterns: Iterable[str]) -> Globs:
    """As users write them in a config or a flag, where `./build` and absolute paths are natural."""
    prefix = os.path.join(folder, "")
    return Globs(
        folder, [re.sub(rf"^(!?)(?:\./|{re.escape(prefix)})", r"\1/", pattern) for pattern in patterns]
    )
