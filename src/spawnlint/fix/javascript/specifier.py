"""The text that names the helper in an import."""

from __future__ import annotations

import os
import re

from spawnlint.fix.javascript.manifests import TypeScriptConfig
from spawnlint.fix.javascript.placement import relative_path
from spawnlint.fix.javascript.usage import Usage
from spawnlint.fix.plan import HeldBack
from spawnlint.fix.shipping import is_transpiled_singly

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
    package = usage.package
    is_module = package.type == "module" or usage.extension == ".mts"
    styles = {_style_under(usage, config, is_module) for config in usage.tsconfigs}
    if is_transpiled_singly(usage.path, package.root, package.scripts):
        _refuse_if_run_by_node(usage, is_built=True)
        styles.add("compiled" if is_module or "--format=esm" in package.scripts else "bare")
    if len(styles) == 1:
        return styles.pop()
    return "compiled" if is_module or "compiled" in styles else "bare"  # every compiler takes `.js`


def _style_under(usage: Usage, config: TypeScriptConfig, is_module: bool) -> str:
    package = usage.package
    if not config.exists:
        if package.uses("tsc", "ts-node", "ts-jest") or re.match(rb"#!.*ts-node", usage.tree.code):
            return "compiled" if is_module else "bare"
        return "source"  # the only name that Node itself finds
    if config.options.get("rewriteRelativeImportExtensions") or config.options.get(
        "allowImportingTsExtensions"
    ):
        return "source"
    _refuse_if_run_by_node(usage, is_built=any(each.emits for each in usage.tsconfigs))
    module = config.word("module")
    if module.startswith("node"):
        return "compiled" if is_module else "bare"
    is_bundled = not config.emits or (
        config.word("moduleResolution") == "bundler" and "outDir" not in config.options
    )
    is_commonjs = module == "commonjs" or (not is_module and package.uses("ts-node", "ts-jest", "jest"))
    return "bare" if is_bundled or is_commonjs else "compiled"


def _refuse_if_run_by_node(usage: Usage, is_built: bool) -> None:
    if _is_run_by_node_itself(usage, is_built):
        raise HeldBack("Node needs a `.ts` specifier here, which `tsconfig.json` or the build does not allow")


def _is_run_by_node_itself(usage: Usage, is_built: bool) -> bool:
    run = re.findall(r"\bnode(?: --(?!import|loader|require)\S+)* (?:\S*/)?([\w.-]+)", usage.package.scripts)
    if os.path.basename(usage.path) in run:
        return True
    if is_built or usage.package.uses("tsx"):
        return False
    has_hashbang = re.match(rb"#!.*[/ ]node\b(?!.*tsx)", usage.tree.code)
    config = usage.tsconfig
    strips_types = config.options.get("erasableSyntaxOnly") and config.word("moduleResolution") != "bundler"
    return bool(has_hashbang or strips_types)
