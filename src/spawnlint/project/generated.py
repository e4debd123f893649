"""Which files a program wrote. A walk skips them, and no fix edits them."""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence

from spawnlint.project.globs import Globs
from spawnlint.project.reading import lines_of, names_in, read_or_none
from spawnlint.source import generated as signs

_SCRIPTS = (".js", ".cjs", ".mjs", ".jsx")
_COMPILED = (*_SCRIPTS, ".d.ts", ".d.cts", ".d.mts")
_TYPESCRIPT = (".ts", ".tsx", ".cts", ".mts")
_ATTRIBUTE = "linguist-generated"


def is_generated(path: str, raw: bytes | None = None) -> bool:
    """By an absolute path. `raw` stands for the file's bytes, which are read otherwise."""
    folder, name = os.path.split(path)
    verdict = marks_in(folder, {}).verdict(path, name)
    if verdict is not None:
        return verdict
    return text_shows_generated(path, (read_or_none(path) or b"") if raw is None else raw)


def text_shows_generated(path: str, raw: bytes) -> bool:
    if own_text_shows_generated(path, raw):
        return True
    if not names_its_source(path, raw):
        return False
    from spawnlint.project.source_maps import has_source_above, maps_to_present_source

    if url := signs.source_map_url(raw):
        return maps_to_present_source(path, url)
    return has_source_above(path, map(os.fsdecode, signs.bundled_files(raw)))


def own_text_shows_generated(path: str, raw: bytes) -> bool:
    """This verdict rests on no other file."""
    return signs.has_generated_header(raw) or (path.endswith(_SCRIPTS) and signs.is_minified(raw))


def names_its_source(path: str, raw: bytes) -> bool:
    return path.endswith(_SCRIPTS) and bool(signs.source_map_url(raw) or signs.bundled_files(raw))


class Marks:
    """What `.gitattributes` and `tsconfig.json` files say about the files directly in one folder."""

    def __init__(
        self, attributes: Sequence[Globs] = (), builds: Sequence[_Build] = (), folder: str = ""
    ) -> None:
        self._attributes, self._builds, self._folder = attributes, builds, folder
        self._source_stems: set[str] | None = None

    def entering(self, folder: str, names: Collection[str]) -> Marks:
        """The marks of a folder directly inside this one, given its entries."""
        attributes, builds = ((), ()) if ".git" in names else (self._attributes, self._builds)
        if ".gitattributes" in names and (own := _attributes_in(folder)):
            attributes = [own, *attributes]
        if "tsconfig.json" in names or "package.json" in names:
            configs = [name for name in names if name.startswith("tsconfig") and name.endswith(".json")]
            builds = [*builds, *(_Build(os.path.join(folder, name)) for name in configs)]
        return Marks(attributes, builds, folder)

    def verdict(self, path: str, name: str) -> bool | None:
        """None leaves it to the file's text. False, which only `.gitattributes` can say, overrules that."""
        for globs in self._attributes:
            if (verdict := globs.verdict(path, name, True)) is not None:
                return verdict
        if self._builds and name.endswith(_COMPILED):
            if self._source_stems is None:
                self._source_stems = {stem for each in self._builds for stem in each.sources_of(self._folder)}
            if name.rpartition(".")[0].removesuffix(".d") in self._source_stems:
                return True
        return signs.has_generated_name(name) or None


def marks_in(folder: str, known: dict[str, Marks]) -> Marks:
    """As a walk down from the top of the repository would find them. `known` remembers them by folder."""
    if folder not in known:
        names, parent = names_in(folder), os.path.dirname(folder)
        above = Marks() if ".git" in names or parent == folder else marks_in(parent, known)
        known[folder] = above.entering(folder, names)
    return known[folder]


def _attributes_in(folder: str) -> Globs | None:
    patterns = []
    for line in lines_of(os.path.join(folder, ".gitattributes")):
        if _ATTRIBUTE not in line or (line := line.strip()).startswith(("#", "!", "[attr]")):
            continue
        pattern, *rest = line[1:].split('"', 1) if line.startswith('"') else line.split(None, 1)
        for word in "".join(rest).split():
            name, _, value = word.partition("=")
            if name.lstrip("-!") == _ATTRIBUTE:
                patterns.append(pattern if name == _ATTRIBUTE and value != "false" else f"!{pattern}")
    return Globs(folder, patterns) if patterns else None


class _Build:
    """One `tsconfig*.json`, read when a script is first met below it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._options: dict[str, object] | None = None
        self._roots: list[str] | None = None

    def sources_of(self, folder: str) -> list[str]:
        """The names, without their extensions, of the present sources that compile into a folder."""
        if self._options is None:
            from spawnlint.source.tsconfig import read_tsconfig

            self._options = read_tsconfig(self._path, read_or_none) or {}
        out = self._options.get("outDir")
        if not isinstance(out, str) or not (folder + os.sep).startswith(out + os.sep):
            return []
        if self._roots is None:
            root = self._options.get("rootDir")
            self._roots = (
                [root] if isinstance(root, str) else _possible_roots(os.path.dirname(self._path), out)
            )
        stems = []
        for mirror in (root + folder[len(out) :] for root in self._roots):
            takes_scripts = self._options.get("allowJs") and mirror != folder
            endings = _TYPESCRIPT + _SCRIPTS if takes_scripts else _TYPESCRIPT
            stems += [name.rpartition(".")[0] for name in names_in(mirror) if name.endswith(endings)]
        return stems


def _possible_roots(folder: str, out: str, depth: int = 2) -> list[str]:
    """Without `rootDir`, the output mirrors whichever folder is common to all the sources."""
    roots = [folder]
    for name in names_in(folder) if depth else ():
        if "." not in name and name != "node_modules" and (path := os.path.join(folder, name)) != out:
            roots += _possible_roots(path, out, depth - 1)
    return roots
