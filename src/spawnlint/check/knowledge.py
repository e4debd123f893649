"""A workspace's scans and summaries as plain data, for the cache and between processes."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from spawnlint.check.imports import Scan
from spawnlint.check.summaries import UNKNOWN, Summarised
from spawnlint.modules.summary import Export, Summary

if TYPE_CHECKING:
    from spawnlint.check.workspace import Workspace

Knowledge = dict[Any, tuple[dict[str, Any], dict[str, Any]]]  # by variant: the scans and the summaries


def knowledge_of(workspace: Workspace) -> Knowledge:
    plain_summary = cache(lambda summary: (tuple(map(tuple, summary.exports)), summary.forwards))

    def plain(module: Summarised) -> object:
        return (
            None
            if module is UNKNOWN
            else (plain_summary(module.summary), plain_summary(module.own), *module[2:])
        )

    return {
        variant: (
            {path: scan[:] for path, scan in imports.scans.items()},
            {path: plain(module) for path, module in imports.summaries.modules.items()},
        )
        for variant, imports in workspace.variants.items()
    }


def learn(workspace: Workspace, knowledge: Knowledge) -> None:
    summary = cache(lambda plain: Summary(frozenset(map(Export._make, plain[0])), plain[1]))
    for variant, (scans, modules) in knowledge.items():
        imports = workspace.imports_for(variant)
        imports.scans.update(zip(scans, map(Scan._make, scans.values()), strict=True))
        for path, plain in modules.items():
            module = Summarised(summary(plain[0]), summary(plain[1]), *plain[2:]) if plain else UNKNOWN
            imports.summaries.modules.setdefault(path, module)
