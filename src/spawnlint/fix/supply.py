"""Giving a file the wrapper: the one that it has, an import of a helper file, or a private copy."""

from __future__ import annotations

import os
import re
import zlib
from typing import TYPE_CHECKING

from spawnlint.catalog.helper import HELPER_READY_MADE, HELPER_WRAPPERS, JAVASCRIPT_HELPER_EXTENSIONS
from spawnlint.fix.edits import Change, imports, insert, line_start, newline_of, next_line, string
from spawnlint.fix.edits.header import Header, top_level
from spawnlint.fix.helper_files import Helper, is_helper_file
from spawnlint.fix.helper_text import private_copies, private_copy
from spawnlint.source.text import Region
from spawnlint.syntax.targets import binder_of, call_of

if TYPE_CHECKING:
    from spawnlint.syntax.tree import Tree

_OTHER_EXPORTS = ("assertInputConsumed", "assert_input_consumed", "input_file")
_DEFINITIONS = ("function_definition", "class_definition", "decorated_definition")


class Supply:
    """The wrapper's `name` in a file, and the `changes` that define it before the offset `first_call`."""

    def __init__(self, tree: Tree, helper: Helper | None, first_call: int, vacated: str = "") -> None:
        """`vacated` is a name that only calls of the wrapper still use."""
        self._tree, self._first_call, self._vacated = tree, first_call, vacated
        self._is_python = tree.language.name == "python"
        self._wrapper = HELPER_WRAPPERS[tree.language.name]
        self.changes: list[Change] = []
        self.imports_helper = self.is_new_copy = False
        self.name = (
            self._own_copy() or self._own_import(helper) or (self._import(helper) if helper else self._copy())
        )

    def _own_copy(self) -> str | None:
        for copy in private_copies(self._tree.source):
            bindings = list(filter(binder_of, imports.mentions(self._tree, copy.name)))
            if len(bindings) == 1 and (copy.span[0] < self._first_call or not self._is_python):
                return copy.name
        return None

    def _own_import(self, helper: Helper | None) -> str | None:
        tree, use = self._tree, self._tree.at(self._first_call)
        for word in (self._wrapper, HELPER_READY_MADE[tree.language.name][0], *_OTHER_EXPORTS):
            for bound, path in imports.imports_naming(tree, word):
                module, _, name = path.rpartition(".")
                if name != word or not self._is_helper(module, helper):
                    continue
                is_visible = imports.is_visible(bound, use)
                # Release 0.1.0 imported it in both arms of `if __package__:`.
                is_both_ways = (
                    tree.has("__package__") and bound.owner is tree.root and bound.start < use.start
                )
                if name == self._wrapper and (is_visible or is_both_ways):
                    return bound.text
                if is_visible:
                    name, self.changes = imports.add_beside(bound, self._wrapper)
                    return name
        return None

    def _is_helper(self, module: str, configured: Helper | None) -> bool:
        if self._is_python or not module.startswith("."):  # a path alias
            is_configured = configured is not None and module.lstrip(".").endswith(configured.stem)
            return is_configured or bool(re.search(r"with.input.file|^spawnlint\.runtime", module))
        stem = os.path.join(os.path.dirname(self._tree.source.path), re.sub(r"\.[cm]?[jt]s$", "", module))
        return any(is_helper_file(stem + extension) for extension in JAVASCRIPT_HELPER_EXTENSIONS)

    def _import(self, helper: Helper) -> str:
        is_free, header = self._vacated == self._wrapper, Header(self._tree)
        name = self._wrapper if is_free else imports.free_name(self._tree, self._wrapper)
        if self._is_python:
            names = name if name == self._wrapper else f"{self._wrapper} as {name}"
            change = header.add_python(f"from {helper.specifier} import {names}", is_own_module=True)
        else:
            uses_import = imports.uses_import(self._tree)
            change = header.add_javascript(self._wrapper, name, helper.specifier, uses_import=uses_import)
        self.changes, self.imports_helper = [change], True
        return name

    def _copy(self) -> str:
        tree, source = self._tree, self._tree.source
        name = "_" * self._is_python + self._wrapper  # `import *` passes over a name with an underscore
        if source.dialect in ("typescript", "tsx") and not imports.uses_import(tree):
            name += f"{zlib.crc32(source.data) % 1000}"  # TypeScript gives all its scripts one global scope
        name = imports.free_name(tree, name)
        place = self._before_first_use if self._is_python else self._at_end
        copy = private_copy(source.dialect, name)
        offset, text = place(copy if "'" in copy else copy.replace('"', string(tree, "")[0]))
        self.changes = [insert(tree, offset, text.replace("\n", newline_of(tree)), True)]
        self.is_new_copy = True
        return name

    def _at_end(self, copy: str) -> tuple[int, str]:
        """A function declaration is hoisted, so it can stay out of the reader's way."""
        # A `//# sourceMappingURL` must stay last.
        last = [
            raw for raw in top_level(self._tree) if not self._tree.code.startswith(b"//#", raw.start_byte)
        ][-1]
        return len(self._tree.code[: last.end_byte].rstrip()), "\n\n" + copy.rstrip()

    def _before_first_use(self, copy: str) -> tuple[int, str]:
        """Above the first definition, or above the first call if that comes sooner."""
        tree, header, offset = self._tree, Header(self._tree), None
        for raw in top_level(tree):
            if raw.type in _DEFINITIONS or raw.end_byte > self._first_call:
                break
            if not raw.is_extra:
                offset = next_line(tree, raw.end_byte) or offset
        if offset is None:
            return line_start(tree, header.top()), copy + "\n\n"
        blank_lines = re.compile(rb"(?:[ \t]*\r?\n){0,2}").match(tree.code, offset)
        return offset, "\n\n" + copy + "\n" * (2 - (blank_lines[0].count(b"\n") if blank_lines else 0))


def copy_removal(tree: Tree) -> tuple[list[Change], str] | None:
    """What deletes a private copy that nobody has edited, and the copy's name."""
    for copy in private_copies(tree.source):
        uses = imports.mentions(tree, copy.name)
        if copy.is_unedited and sum(not call_of(use) for use in uses) == 1:
            start = len(tree.code[: copy.span[0]].rstrip())
            end = copy.span[1] if start else len(tree.code) - len(tree.code[copy.span[1] :].lstrip())
            return [Change(Region(tree.source, start, end), "")], copy.name
    return None
