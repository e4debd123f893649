"""Which files import a helper file. Every other file gets a private copy, and so needs no second file."""

from __future__ import annotations

import os
import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from spawnlint.catalog.helper import JAVASCRIPT_HELPER_EXTENSIONS
from spawnlint.check.surroundings import SURROUNDINGS
from spawnlint.fix import helper_files as files
from spawnlint.fix.edits.imports import uses_import
from spawnlint.fix.helper_files import Helper, is_helper_file, is_module
from spawnlint.fix.runner_settings import loads_every_script, mocks_every_import
from spawnlint.modules.disk import is_inside
from spawnlint.project.git import is_ignored, repository_of
from spawnlint.project.reading import names_in
from spawnlint.project.tests import is_test_folder, is_test_name

if TYPE_CHECKING:
    from spawnlint.settings import Settings
    from spawnlint.syntax.tree import Tree

MOST_COPIES = 3
_STEM = "with-input-file"
_LOADED_WHOLE = ("__tests__", "test")  # by Jest; by `node --test`, Mocha and AVA
_NOT_TESTS = r"(?i)[/\\]_*(?:fixtures?|mocks?|templates?|testdata)_*[/\\]"


def helper_for(tree: Tree, settings: Settings, *, may_create: bool = False) -> Helper | None:
    """The configured helper or, for a test, one that is there in its folder or above."""
    path = tree.source.path
    if configured := _configured(tree, settings):
        if not os.path.lexists(configured):
            return _new(tree, configured, is_module(configured)) if may_create else None
        # Release 0.1.0 put the forms for other kinds of module beside the configured one.
        stem, extension = os.path.splitext(configured)
        others = JAVASCRIPT_HELPER_EXTENSIONS if extension != ".py" else ()
        return next(filter(None, (_existing(tree, stem + each) for each in (extension, *others))), None)
    if _is_test(tree):
        top = _package_root(path)
        for folder in files.upward(os.path.dirname(path)):
            for name in sorted(names_in(folder)) if is_inside(folder, top) else ():
                if name.startswith(_STEM) and (helper := _existing(tree, os.path.join(folder, name))):
                    return helper
    return None


def new_test_helpers(trees: Iterable[Tree], settings_for: Callable[[str], Settings]) -> dict[str, Helper]:
    """For tests that would each get a copy, one helper for each body of them. By the path of the test."""
    bodies: dict[tuple[str, str, bool], list[Tree]] = defaultdict(list)
    for tree in trees:
        path = tree.source.path
        if _is_test(tree) and not _configured(tree, settings_for(path)):
            root, extension = _package_root(path), os.path.splitext(path)[1].removesuffix("x")
            top_folder = os.path.join(root, *os.path.relpath(path, root).split(os.sep)[:-1][:1])
            # What `require` finds of TypeScript depends on the runner.
            if (has_imports := uses_import(tree)) or "ts" not in extension:
                bodies[top_folder, extension if "ts" in extension else "js", has_imports].append(tree)
    helpers: dict[str, Helper] = {}
    for (*_, has_exports), body in bodies.items():
        if len(body) <= MOST_COPIES or not (folder := _folder_for([tree.source.path for tree in body])):
            continue
        # With the tests' own extension, every tool treats the helper as it treats them.
        extensions = {os.path.splitext(tree.source.path)[1].removesuffix("x") for tree in body}
        extension = extensions.pop() if len(extensions) == 1 else (".cjs", ".mjs")[has_exports]
        path, peers = os.path.join(folder, _STEM + extension), [tree.source for tree in body]
        is_taken = any(
            name.startswith(_STEM + ".") and not is_helper_file(os.path.join(folder, name))
            for name in names_in(folder)
        )
        if not is_taken and all(each.path != path for each in helpers.values()) and _may_create(path):
            for tree in body:
                if specifier := files.javascript_specifier(tree, path, has_exports, peers):
                    helpers[tree.source.path] = Helper(path, specifier, files.text_for(path, has_exports))
    return helpers


def _configured(tree: Tree, settings: Settings) -> str | None:
    return settings.python_helper if tree.language.name == "python" else settings.javascript_helper


def _existing(tree: Tree, path: str) -> Helper | None:
    specifier = is_helper_file(path) and _specifier(tree, path, is_module(path))
    return Helper(path, specifier) if specifier else None


def _new(tree: Tree, path: str, has_exports: bool) -> Helper | None:
    specifier = _may_create(path) and _specifier(tree, path, has_exports)
    return Helper(path, specifier, files.text_for(path, has_exports)) if specifier else None


def _specifier(tree: Tree, helper: str, has_exports: bool) -> str | None:
    if _has_several_names(tree.source.path):
        return None
    if tree.language.name == "python":
        return files.python_specifier(tree.source.path, helper)
    return files.javascript_specifier(tree, helper, has_exports)


def _has_several_names(path: str) -> bool:
    """An import that is right for one name of a linked file is wrong for another."""
    return os.path.islink(path) or (os.path.exists(path) and os.stat(path).st_nlink > 1)


def _is_test(tree: Tree) -> bool:
    """A file among tests may be a fixture that they copy elsewhere, so a folder alone does not make one."""
    source = tree.source
    if source.language != "javascript" or source.container or not source.on_disk:
        return False
    folder, name = os.path.split(source.path)
    is_test = is_test_name(name) or (is_test_folder(folder) and any(map(tree.has, ("it", "test", "assert"))))
    if not is_test or _has_several_names(source.path) or tree.has("enableAutomock"):
        return False
    root = _package_root(source.path)
    return not re.search(_NOT_TESTS, source.path[len(root) :]) and not mocks_every_import(root)


def _package_root(path: str) -> str:
    folder = os.path.dirname(path)
    if manifest := files.nearest(folder, "package.json"):
        return os.path.dirname(manifest)
    return repository_of(folder) or (os.getcwd() if is_inside(folder, os.getcwd()) else folder)


def _folder_for(tests: list[str]) -> str | None:
    """The deepest common folder whose files the test runner does not all load."""
    folder = root = _package_root(tests[0])
    common = os.path.commonpath([os.path.dirname(test) for test in tests])
    are_picked_by_name = all(is_test_name(os.path.basename(test)) for test in tests)
    for step in os.path.relpath(common, root).split(os.sep) if common != root else ():
        has_glob = loads_every_script(root, step)
        is_searched = is_test_folder(os.path.join(folder, step)) and (has_glob or not are_picked_by_name)
        if step in _LOADED_WHOLE or is_searched:
            break
        folder = os.path.join(folder, step)
    # A new file above the sources of a build would move all its output, or be left out of it.
    config, options = files.nearest(common, "tsconfig.json"), files.tsconfig_of(common) or {}
    if config and folder != common and tests[0].endswith(("ts", "tsx")):
        if not is_inside(folder, os.path.dirname(config)) or options.get("composite"):
            return None
        if "outDir" in options and "rootDir" not in options and not options.get("noEmit"):
            return (
                folder if any(name.endswith(".ts") for name in names_in(folder)) and folder != root else None
            )
    return folder


def _may_create(path: str) -> bool:
    return not os.path.lexists(path) and not SURROUNDINGS.leaves_project(path) and not is_ignored(path)
