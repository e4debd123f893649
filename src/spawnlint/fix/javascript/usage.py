"""How a JavaScript or TypeScript file is evidently loaded."""

from __future__ import annotations

import os
import re
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.fix import disk
from spawnlint.fix.javascript.manifests import Package, TypeScriptConfig, typescript_configs

if TYPE_CHECKING:
    from spawnlint.syntax.tree import Tree

_STARTS_A_STATEMENT = rb"(?:^|[\n;}]|\*/)[ \t]*\Z"
_COMPILERS = ("jest", "babel", "babel-jest", "@babel/cli", "@babel/core", "@babel/register", "@swc/cli")
_COMPILER_CONFIGS = (".babelrc", "babel.config.js", "babel.config.cjs", "babel.config.json")


class Usage:
    def __init__(self, tree: Tree, path: str) -> None:
        self.tree, self.path = tree, path
        self.folder, self.extension = os.path.dirname(path), os.path.splitext(path)[1]
        self.is_typescript = tree.source.dialect != "javascript"
        self.package = Package(self.folder)

    @cached_property
    def tsconfigs(self) -> list[TypeScriptConfig]:
        return typescript_configs(self.path)

    @property
    def tsconfig(self) -> TypeScriptConfig:
        return self.tsconfigs[0]

    @cached_property
    def is_transpiled(self) -> bool:
        """JavaScript that goes through Babel or the like, which may skip or rename `.mjs` and `.cjs`."""
        return self.package.uses(*_COMPILERS) or disk.has(self.package.root, *_COMPILER_CONFIGS)

    @cached_property
    def uses_import(self) -> bool:
        """Whether the helper is to come by `import`, not by `require`."""
        if self.extension in (".mjs", ".mts") or self.tree.source.container:
            return True
        if self.extension == ".cjs":
            return False
        if self._has_module_statement():
            return True
        if self.is_typescript and self.tsconfig.options.get("outDir"):
            # The top-level names of TypeScript files that are not modules clash with one another.
            return not needs_commonjs_text(self.package, self.tsconfig) and not self._has_word("module")
        if self.extension == ".cts" or self._has_word("require") or self._has_word("exports"):
            return self.package.type == "module" and self._has_word("createRequire")
        return self.package.type == "module" or b"import.meta" in self.tree.code or self._awaits_at_top()

    def lacks_node_types(self) -> bool:
        """Possible where the spawn function is injected."""
        if not self.is_typescript or b"child_process" in self.tree.code or not self.tsconfig.exists:
            return False
        if isinstance(listed := self.tsconfig.options.get("types"), list):
            return "node" not in listed and "*" not in listed
        return not (self.package.uses("@types/node") or disk.nearest(self.folder, "node_modules/@types/node"))

    def _has_word(self, word: str) -> bool:
        return any("identifier" in self.tree.at(at).type for at in self.tree.find(word, self.tree.root))

    def _awaits_at_top(self) -> bool:
        nodes = self.tree.nodes_of("await", self.tree.root)
        return any(node.type == "await_expression" and node.owner is self.tree.root for node in nodes)

    def _has_module_statement(self) -> bool:
        tree, commonjs = (
            self.tree,
            re.compile(rb"import\s+(?:type\b|[\w$]+\s*=)|export\s*(?:=|type\b|interface\b)"),
        )
        only_values_count = self.is_typescript and self.package.type != "module"
        for word in ("import", "export"):
            for offset in tree.find(word, tree.root):
                if re.search(_STARTS_A_STATEMENT, tree.code[max(0, offset - 40) : offset]):
                    node = tree.at(offset)
                    if node.type == f"{word}_statement" and node.depth == 1:
                        if not (only_values_count and commonjs.match(tree.code, offset)):
                            return True
        return only_values_count and self._has_only_types_in_common_with_modules()

    def _has_only_types_in_common_with_modules(self) -> bool:
        has_types = re.search(rb"(?m)^(?:import type|export (?:type|interface))\b", self.tree.code)
        return bool(has_types) and not self._has_word("require") and not self._has_word("exports")


def needs_commonjs_text(package: Package, tsconfig: TypeScriptConfig) -> bool:
    """Whether a `.ts` file here is forbidden to use `import` and `export`."""
    if package.type == "module":
        return False
    if not tsconfig.exists:
        return package.type == "commonjs"
    is_commonjs = tsconfig.word("module").startswith(("node", "commonjs"))
    return is_commonjs and bool(tsconfig.options.get("verbatimModuleSyntax"))
