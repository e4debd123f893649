"""Which dotted paths are spawn functions, or modules that hold one."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from spawnlint.catalog import catalog_of
from spawnlint.catalog.helper import HELPER_READY_MADE, HELPER_WRAPPERS
from spawnlint.syntax import forms

if TYPE_CHECKING:
    from spawnlint.catalog.records import Api
    from spawnlint.syntax.forms import Node
    from spawnlint.syntax.tree import Tree


class KnownNames:
    """The catalog of one language, with the `wrappers` setting."""

    def __init__(self, language: str, wrappers: tuple[tuple[str, str], ...]) -> None:
        catalog, self._is_python = catalog_of(language), language == "python"
        self.api, self._catalog = catalog.apis.get, catalog
        self.modules, self.members, self.distinctive = catalog.modules, catalog.members, catalog.distinctive
        self.globals, self.installable = catalog.globals, catalog.installable
        self._installed: dict[Tree, dict[str, str]] = {}
        self._wrappers = {_dotted(name): api for name, path in wrappers if (api := self.api(path))}
        self.wrapper_words = {name.rpartition(".")[2] for name in self._wrappers}
        self.helper_wrapper = HELPER_WRAPPERS[language]
        self.ready_made, self.ready_made_api = HELPER_READY_MADE[language]

    def leads_to_api(self, path: str) -> bool:
        return path in self._catalog.prefixes or bool(self.api(path) or self.configured(path))

    def installed_in(self, tree: Tree) -> dict[str, str]:
        """The globals that a file gets by an import such as `"zx/globals"`, each with its path."""
        if tree not in self._installed:
            self._installed[tree] = {
                name: f"{module}.{name}"
                for module, library in self._catalog.installers.items()
                if any(_is_specifier(node.parent, module) for node in tree.nodes_of(module, tree.root))
                for name in library.names
                if self.api(f"{module}.{name}")
            }
        return self._installed[tree]

    def is_constant(self, path: str) -> bool:
        """Such as `subprocess.PIPE`."""
        module, _, name = path.rpartition(".")
        return module in self.modules and name.isupper()

    def is_modelled(self, path: str) -> bool:
        """Whether a function of the project is known by its name, so that its code is not read."""
        return path.rpartition(".")[2] in (self.helper_wrapper, self.ready_made) or bool(
            self.configured(path)
        )

    def configured(self, path: str) -> Api | None:
        """The API to which a function of the project forwards, by the `wrappers` setting."""
        if not self._wrappers:
            return None
        dotted = "." + _dotted(path)
        return next((api for name, api in self._wrappers.items() if dotted.endswith("." + name)), None)

    def absolute(self, path: str, importer: Tree) -> str:
        """`wrappers` names modules from the project's top, so a relative import must tell where it stands."""
        if not (self._wrappers and path.startswith(".")):
            return path
        if self._is_python:
            name = path.lstrip(".")
            path = "../" * (len(path) - len(name) - 1) + name
        return "." + os.path.normpath(os.path.join(os.path.dirname(importer.source.path), path))

    @staticmethod
    def member_path(path: str, name: str) -> str:
        return path + name if path.endswith(".") else f"{path}.{name}"


def _is_specifier(node: Node, module: str) -> bool:
    is_text = isinstance(node.form, forms.Literal) and node.form.value == module
    return is_text and isinstance(node.parent.form, forms.Import | forms.Call)


def _dotted(path: str) -> str:
    """A module and a name in it, without what differs between ways to write the import."""
    path = re.sub(r"(?:[/\\]index)?(?:\.[cm]?[jt]sx?)?(?=\.[^.]*$)", "", path, count=1)
    return re.sub(r"[/\\]", ".", path).lstrip(".")
