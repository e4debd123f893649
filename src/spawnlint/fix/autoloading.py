"""Code that loads every file of a folder, and would take a helper there for one of them."""

from __future__ import annotations

import os
import re
from typing import NamedTuple

from stringzilla import contains

from spawnlint.fix import disk
from spawnlint.fix.snapshot import remembered

_LOADS_ITS_OWN_FOLDER = ("__", "index", "main", "load", "_load", "regist")  # how such a file's name starts


class Signs(NamedTuple):
    """How such code looks in one language."""

    endings: tuple[str, ...]
    lists: tuple[bytes, ...]
    loads: bytes
    own_folder: bytes
    beside_the_point: bytes  # text that names a folder for another purpose
    spares_helper: bytes


PYTHON = Signs(
    endings=(".py",),
    lists=(b"iter_modules(", b"walk_packages(", b"glob(", b"listdir(", b"iterdir(", b"scandir(", b"os.walk("),
    loads=rb"import_module|__import__|spec_from_file_location|find_spec|load_module|run_path|__all__ *=.*for",
    own_folder=rb"(?<![\w.])__path__|(?:dirname\(__file__\)|__file__\)(?:\.resolve\(\))?\.parent)(?! *[/,+])",
    beside_the_point=rb"(?m)^\s*#.*",
    spares_helper=rb"""startswith\(\(?['"]_['"]|\[[!^]_\]""",
)
JAVASCRIPT = Signs(
    endings=(".js", ".cjs", ".mjs", ".ts", ".cts", ".mts"),
    lists=(b"readdir", b"glob", b"require.context(", b"autoload"),
    loads=rb"(?s)meta\.glob|require\.context|fastify.autoload|(?:readdir|\bglob(?!al)).*\b(?:require|import)\(",
    own_folder=rb"""readdir\w*\(\s*(?:__dirname|import\.meta\.dirname|new URL\(['"]\./?['"])\s*[,)]""",
    beside_the_point=rb"""(?:require|import)\((['"])\.[^'"]*\1\)|from\s*['"]\.[^'"]*['"]|require\(['"][\w:/-]+['"]\)""",
    spares_helper=rb"with-input-file",
)


@remembered
def autoloaders_of(folder: str, root: str, signs: Signs) -> list[bytes]:
    """The texts that do so, among the folder's own files and those of its parent and of the root."""
    found = [
        text
        for text in _autoloaders_in(folder, signs, _LOADS_ITS_OWN_FOLDER)
        if re.search(signs.own_folder, text)
    ]
    if folder != root:
        name = re.escape(os.fsencode(os.path.basename(folder)))
        names_it = rb"""['"`/]%s['"`/]|\b%s\.__(?:path|file)__""" % (name, name)
        for above in dict.fromkeys((os.path.dirname(folder), root)):
            found += [text for text in _autoloaders_in(above, signs) if re.search(names_it, text)]
    return found


@remembered
def _autoloaders_in(folder: str, signs: Signs, starts: tuple[str, ...] = ("",)) -> list[bytes]:
    listing = (
        re.sub(signs.beside_the_point, b"", text)
        for text in disk.texts_in(folder, signs.endings, starts)
        if any(contains(text, sign) for sign in signs.lists)
    )
    return [
        text for text in listing if re.search(signs.loads, text) and not re.search(signs.spares_helper, text)
    ]
