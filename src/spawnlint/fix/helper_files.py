"""Helper files: their forms, and how a source file names one that it can import."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

from spawnlint.catalog.helper import is_helper
from spawnlint.fix.edits.imports import mentions, uses_import
from spawnlint.fix.helper_text import helper_text
from spawnlint.modules.disk import is_inside
from spawnlint.project.reading import read_or_none
from spawnlint.source.jsonc import parse_object
from spawnlint.source.tsconfig import read_tsconfig
from spawnlint.syntax.targets import binder_of

if TYPE_CHECKING:
    from spawnlint.source.text import Source
    from spawnlint.syntax.tree import Tree

_COMPILED = {".ts": ".js", ".mts": ".mjs", ".cts": ".cjs"}
_RELATIVE_IMPORT = rb"""(?m)^(?:import (?!type)[^'"]*|\} from )['"](\.\.?/[^'"\n]*)['"]"""
_PLAIN_PATH = r"[\w./@+ ()\[\]-]+"  # needs no escaping, in a string or as a URL


class Helper(NamedTuple):
    path: str
    specifier: str  # as one importer writes it
    new_text: str | None = None  # if it has yet to be written

    @property
    def stem(self) -> str:
        return os.path.splitext(os.path.basename(self.path))[0]


def is_helper_file(path: str) -> bool:
    return is_helper(read_or_none(path) or b"")


def upward(folder: str) -> Iterator[str]:
    """`folder` and those above it, within its repository."""
    yield folder
    while not os.path.exists(os.path.join(folder, ".git")) and folder != (folder := os.path.dirname(folder)):
        yield folder


def nearest(folder: str, name: str) -> str | None:
    return next(filter(os.path.isfile, (os.path.join(above, name) for above in upward(folder))), None)


def package_of(folder: str) -> dict[str, Any]:
    path = nearest(folder, "package.json")
    return parse_object((path and read_or_none(path)) or b"{}") or {}


def tsconfig_of(folder: str) -> dict[str, Any] | None:
    path = nearest(folder, "tsconfig.json")
    return read_tsconfig(path, read_or_none) if path else None


def refreshed_text(helper: Source) -> str:
    return text_for(helper.path, is_module(helper.path, helper.data))


def is_module(path: str, data: bytes | None = None) -> bool:
    """Whether the helper at `path` has `export` statements or, if there is none yet, should have."""
    if data := data or read_or_none(path):
        return re.search(rb"\nexport (?!=)", data) is not None
    folder, extension = os.path.dirname(path), os.path.splitext(path)[1]
    kind = package_of(folder).get("type")
    if extension != ".ts" or kind == "module":
        return extension in (".mjs", ".mts") or (extension in (".js", ".ts") and kind == "module")
    if (options := tsconfig_of(folder)) is None:
        return kind != "commonjs"
    is_commonjs = str(options.get("module")).lower().startswith(("node", "commonjs"))
    return not (is_commonjs and options.get("verbatimModuleSyntax"))


def text_for(path: str, has_exports: bool) -> str:
    extension = os.path.splitext(path)[1]
    by_kind = {".js": (".cjs", ".mjs"), ".ts": (".cts", ".ts")}
    return helper_text(by_kind[extension][has_exports] if extension in by_kind else extension)


def python_specifier(path: str, helper: str) -> str | None:
    """Dotted from the helper's top package, or else from the folder that it shares with the file."""
    root = os.path.dirname(helper)
    while os.path.isfile(os.path.join(root, "__init__.py")) and root != os.path.dirname(root):
        root = os.path.dirname(root)
    if root == os.path.dirname(helper) and os.path.basename(root) != "src":
        root = os.path.commonpath([root, os.path.dirname(path)])
    steps = os.path.relpath(helper, root).removesuffix(".py").split(os.sep)
    return ".".join(steps) if all(step.isidentifier() for step in steps) else None


def javascript_specifier(
    tree: Tree, helper: str, has_exports: bool, peers: Iterable[Source] = ()
) -> str | None:
    """None unless the file is sure to be able to load the helper. `peers` are loaded in the same way."""
    source, folder = tree.source, os.path.dirname(tree.source.path)
    stem, extension = os.path.splitext(os.path.relpath(helper, folder).replace(os.sep, "/"))
    stem = stem if stem.startswith("../") else f"./{stem}"
    if not re.fullmatch(_PLAIN_PATH, stem) or not (
        uses_import(tree) or (_can_require(tree) and not has_exports)
    ):
        return None
    options = None if source.dialect == "javascript" else tsconfig_of(folder)
    root = (options or {}).get("rootDir")
    if root and is_inside(source.path, root) and not is_inside(helper, root):
        return None
    if (
        extension == ".mjs"
        and not source.path.endswith(".mjs")
        and "jest" in str(package_of(folder).get("scripts"))
    ):
        return None  # Jest compiles the file's `import`, but not the helper's `export`
    if extension not in _COMPILED:
        return stem + extension if options is None or options.get("allowJs") else None
    if source.dialect == "javascript":
        return None
    written = _written_extension([source, *peers], options, package_of(folder))
    if written == ".js" or (written == "" and extension != ".ts"):
        return stem + _COMPILED[extension]
    return None if written is None else stem + (written and extension)


def _can_require(tree: Tree) -> bool:
    uses = mentions(tree, "require")
    return not any(map(binder_of, uses)) and (bool(uses) or tree.source.path.endswith((".cjs", ".cts")))


def _written_extension(
    sources: list[Source], options: dict[str, Any] | None, package: dict[str, Any]
) -> str | None:
    """How imports name a `.ts` file here: with `.ts`, with `.js` or with nothing."""
    for source in sources:
        for written in re.findall(_RELATIVE_IMPORT, source.code):
            path = os.path.join(os.path.dirname(source.path), os.fsdecode(written))
            for extension in (".ts", ".js", ""):
                if path.endswith(extension) and os.path.isfile(path.removesuffix(extension) + ".ts"):
                    return extension
    scripts = str(package.get("scripts"))
    if options is None:
        return None if re.search(r"\b(?:tsc|ts-node|jest)\b", scripts) else ".ts"
    if options.get("allowImportingTsExtensions") or options.get("rewriteRelativeImportExtensions"):
        return ".ts"
    is_package_module = package.get("type") == "module"
    # Node itself finds only `.ts`, and Jest only no extension, which this tsconfig may not allow.
    if re.search(r"\bnode (?:(?!tsx|ts-node)[^'&;])*(?:\.ts\b|--test')", scripts) and "tsx" not in scripts:
        return None
    return None if is_package_module and "jest" in scripts else ".js" * is_package_module
