"""Which dotted paths are spawn functions, or modules that hold one."""

from __future__ import annotations

import os
import re
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.catalog import APIS, DISTINCTIVE_NAMES, MEMBERS, SYNONYMS
from spawnlint.catalog.helper import HELPER_READY_MADE, HELPER_WRAPPERS
from spawnlint.catalog.records import Api

if TYPE_CHECKING:
    from spawnlint.syntax.tree import Tree


class KnownNames:
    def __init__(self, tree: Tree, wrappers: tuple[tuple[str, str], ...]) -> None:
        language = tree.language.name
        self._tree = tree
        self._apis, self._synonyms = APIS[language], SYNONYMS[language]
        self._wrappers = {_dotted(name): self._apis[api] for name, api in wrappers if api in self._apis}
        self.distinctive = DISTINCTIVE_NAMES[language]
        self.helper_wrapper = HELPER_WRAPPERS[language]
        self.ready_made, self.ready_made_api = HELPER_READY_MADE[language]
        self.wrapper_words = {name.rpartition(".")[2] for name in self._wrappers}
        paths = [*self._apis, *self._synonyms]
        self.modules = {path.partition(".")[0] for path in paths} | (
            {"subprocess32"} if language == "python" else set()
        )
        self._holders = {path.rpartition(".")[0] for path in paths}
        self.members = MEMBERS[language]

    def api(self, path: str) -> Api | None:
        return self._apis.get(self._synonyms.get(path, path))

    def leads_to_api(self, path: str) -> bool:
        return path in self._holders or bool(self.api(path) or self.configured(path))

    def configured(self, path: str) -> Api | None:
        """The API to which a function of the project forwards, by the `wrappers` setting."""
        if not self._wrappers:
            return None
        absolute = "." + self._absolute(path)
        return next((api for name, api in self._wrappers.items() if absolute.endswith("." + name)), None)

    def _absolute(self, path: str) -> str:
        folder = os.path.dirname(self._tree.source.path)
        if path.startswith(".") and self._tree.language.name == "python":
            name = path.lstrip(".")
            path = "./" + "../" * (len(path) - len(name) - 1) + name
        return _dotted(os.path.normpath(os.path.join(folder, path)) if path.startswith(".") else path)

    @cached_property
    def star_imports(self) -> list[str]:
        code = self._tree.code
        found = re.finditer(rb"\bimport[ \t]*\*", code) if self._tree.language.name == "python" else ()
        imports = (self._tree.at(match.start()).form for match in found)
        return [module for form in imports if (module := getattr(form, "star_from", None))]

    def star_imported(self, name: str) -> str | None:
        """The path of a name that `from module import *` may have brought in."""
        for module in self.star_imports:
            path = f"{module}.{name}"
            if self.api(path) or self.configured(path) or (module == "subprocess" and name.isupper()):
                return path
        return None


def _dotted(path: str) -> str:
    """A module and a name in it, without what differs between ways to write the import."""
    path = re.sub(r"(?:[/\\]index)?(?:\.[cm]?[jt]sx?)?(?=\.[^.]*$)", "", path, count=1)
    return re.sub(r"[/\\]", ".", path).lstrip(".")
