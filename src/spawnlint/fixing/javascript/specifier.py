"""The text that names the helper in an import."""

from __future__ import annotations

import os
import re

from spawnlint.fixing.javascript.placement import relative_path
from spawnlint.fixing.javascript.usage import Usage
from spawnlint.fixing.plan import HeldBack

_RELATIVE_IMPORT = rb"""(?:\bfrom|\bimport|\brequire\()\s*['"](\.\.?/[^'"\n]*)['"]"""
_COMPILED = {".ts": ".js", ".mts": ".mjs", ".cts": ".cjs"}


def specifier(usage: Usage, helper: str) -> str:
    stem, extension = os.path.splitext(relative_path(usage, helper))
    if extension not in _COMPILED:
        return stem + extension
    style = _style_of_other_imports(usage) or _style_of_project(usage)
    if style == "source":
        return stem + extension
    return stem if style == "bare" and extension == ".ts" else stem + _COMPILED[extension]


def _style_of_other_imports(usage: Usage) -> str | None:
    tree, styles = usage.tree, set()
    for match in re.finditer(_RELATIVE_IMPORT, tree.code):
        path = os.path.join(usage.folder, match[1].decode(errors="replace"))
        statement = tree.at(match.start())
        if (
            "comment" in statement.type
            or "string" in statement.type
            or statement.text.startswith("import type")
        ):
            continue
        if re.search(r"\.[cm]?tsx?$", path):
            styles.add("source")
        elif re.search(r"\.[cm]?jsx?$", path):
            # The name of a real JavaScript file says nothing about how TypeScript is named.
            styles.update([] if os.path.exists(path) else ["compiled"])
        elif not os.path.isfile(path) and not re.search(r"\.(?:json|s?css|vue|svelte|svg|node)$|\?", path):
            styles.add("bare")
    return next((style for style in ("source", "compiled", "bare") if style in styles), None)


def _style_of_project(usage: Usage) -> str:
    config, package = usage.tsconfig, usage.package
    is_module = package.type == "module" or usage.extension == ".mts"
    if not config.exists:
        if package.uses("tsc", "ts-node", "ts-jest") or re.match(rb"#!.*ts-node", usage.tree.code):
            return "compiled" if is_module else "bare"
        return "source"  # the only name that Node itself finds
    if config.options.get("rewriteRelativeImportExtensions") or config.options.get(
        "allowImportingTsExtensions"
    ):
        return "source"
    if _is_run_by_node_itself(usage):
        raise HeldBack("Node needs a `.ts` specifier here, which `tsconfig.json` does not allow")
    module = config.word("module")
    if module.startswith("node"):
        return "compiled" if is_module else "bare"
    is_bundled = not config.emits or (
        config.word("moduleResolution") == "bundler" and "outDir" not in config.options
    )
    is_commonjs = module == "commonjs" or (not is_module and package.uses("ts-node", "ts-jest", "jest"))
    return "bare" if is_bundled or is_commonjs else "compiled"


def _is_run_by_node_itself(usage: Usage) -> bool:
    name = re.escape(os.path.basename(usage.path))
    if re.search(rf"\bnode(?: --(?!import|loader|require)\S+)* \S*\b{name}\b", usage.package.scripts):
        return True
    if usage.package.uses("tsx"):
        return False
    has_hashbang = re.match(rb"#!.*[/ ]node\b(?!.*tsx)", usage.tree.code)
    return not usage.tsconfig.emits and bool(has_hashbang or usage.tsconfig.options.get("erasableSyntaxOnly"))
