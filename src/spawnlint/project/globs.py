"""Patterns in the syntax of `.gitignore`, which the settings and `.gitattributes` use too.

The libraries for this cost more to import, or to walk with, than a whole run of spawnlint may take.
"""

from __future__ import annotations

import os
from collections.abc import Iterable

from spawnlint.project.reading import lines_of

_TOKEN = r"(?s)(?P<deep>(?<![^/])\*\*+(?:/|$))|\*+|\?|\[[!^]?+\]?+[^\]]*\]|\\.|."
_AS_STAR = str.maketrans(dict.fromkeys("?[]\\", "*"))


class _Pattern:
    """Compiling an expression takes as long as walking fifty files, so the plain ends are tried first."""

    def __init__(self, written: str) -> None:
        self.is_for_files, text = not written.endswith("/"), written.rstrip("/")
        if text.startswith("**/") and "/" not in text[3:]:
            text = text[3:]
        self.is_anchored, self.text = "/" in text, text.removeprefix("/")
        pieces = self.text.translate(_AS_STAR).split("*")
        self.start, self.end = pieces[0], pieces[-1].removeprefix("/") if len(pieces) > 1 else ""
        is_whole_folder = self.text == f"{self.start}**" and self.start.endswith("/")
        has_one_star = self.text == f"{self.start}*{self.end}" and not self.is_anchored
        self._is_settled_by_ends = is_whole_folder or has_one_star
        # Its longest plain stretch, which every path that matches must hold.
        self.word = max(self.text.partition("[")[0].translate(_AS_STAR).replace("/", "*").split("*"), key=len)
        self._expression = ""

    def matches(self, text: str) -> bool:
        if not (text.startswith(self.start) and text.endswith(self.end)):
            return False
        if self.start == self.text:
            return text == self.text
        if self._is_settled_by_ends:
            return len(text) >= len(self.start) + len(self.end)
        import re

        self._expression = self._expression or _translate(self.text)
        return re.fullmatch(self._expression, text, re.DOTALL) is not None


class Globs:
    """Patterns relative to `folder`. The last one that matches decides; `!` takes a match back."""

    def __init__(self, folder: str, patterns: Iterable[str]) -> None:
        self._prefix = os.path.join(folder, "")
        self._last_first = [(_Pattern(each.removeprefix("!")), each[:1] != "!") for each in patterns][::-1]
        # Nearly every entry is cleared by one look at each of these, and then only `_loose` can match it.
        self._names: set[str] = set()
        self._starts = self._ends = self._path_starts = tuple[str, ...]()
        self._loose = []
        for pattern, verdict in self._last_first:
            if pattern.start == pattern.text:
                self._names.add(pattern.text.rpartition("/")[2])
            elif pattern.is_anchored and pattern.start:
                self._path_starts += (self._prefix + pattern.start.replace("/", os.sep),)
            elif end := pattern.end.rpartition("/")[2]:
                self._ends += (end,)
            elif pattern.start:
                self._starts += (pattern.start,)
            else:
                self._loose.append((pattern, verdict))

    def verdict(self, path: str, name: str, is_file: bool) -> bool | None:
        """True for a match, False for one taken back, None if no pattern speaks of this entry itself."""
        if (
            name in self._names
            or name.endswith(self._ends)
            or name.startswith(self._starts)
            or path.startswith(self._path_starts)
        ):
            candidates = self._last_first
        elif not (candidates := self._loose):
            return None
        for pattern, verdict in candidates:
            if pattern.word in path and (pattern.is_for_files or not is_file):
                text = self._relative(path) if pattern.is_anchored else name
                if text and pattern.matches(text):
                    return verdict
        return None

    def _relative(self, path: str) -> str | None:
        return path[len(self._prefix) :].replace(os.sep, "/") if path.startswith(self._prefix) else None

    def covers(self, path: str) -> bool:
        """Whether a file matches, or a folder between it and ours does."""
        is_file = not os.path.isdir(path)
        while not self.verdict(path, os.path.basename(path), is_file):
            path, is_file = os.path.dirname(path), False
            if len(path) <= len(self._prefix) or not path.startswith(self._prefix):
                return False
        return True

    def nearest_verdict(self, folder: str) -> bool:
        """That on a folder, or else on the nearest one between it and ours that has one."""
        while len(folder) > len(self._prefix) and folder.startswith(self._prefix):
            if (verdict := self.verdict(folder, os.path.basename(folder), False)) is not None:
                return verdict
            folder = os.path.dirname(folder)
        return False


def _translate(pattern: str) -> str:
    import re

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
    """As in git, a file that cannot be read ignores nothing."""
    patterns = []
    for line in lines_of(path):
        if (bare := line.rstrip(" ")) and not line.startswith("#"):
            patterns.append(line[: len(bare) + bare.endswith("\\")])
    return Globs(folder, patterns) if patterns else None


def from_setting(folder: str, patterns: Iterable[str]) -> Globs:
    """As users write them in a config or a flag, where `./build` and absolute paths are natural."""

    def anchored(pattern: str) -> str:
        sign = "!" if pattern.startswith("!") else ""
        for start in ("./", os.path.join(folder, "")):
            if pattern.startswith(start, len(sign)):
                return f"{sign}/{pattern[len(sign + start) :]}"
        return pattern

    return Globs(folder, map(anchored, patterns))
