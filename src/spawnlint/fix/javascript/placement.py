"""Where a JavaScript or TypeScript file's helper lives, and in which form."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator

from spawnlint.fix import disk
from spawnlint.fix.autoloading import JAVASCRIPT, autoloaders_of
from spawnlint.fix.disk import JAVASCRIPT_STEM
from spawnlint.fix.helper_files import helper_path_in, helpers_near, is_helper_file
from spawnlint.fix.javascript.manifests import Package, TypeScriptConfig, typescript_configs
from spawnlint.fix.javascript.usage import Usage, needs_commonjs_text
from spawnlint.fix.plan import HeldBack
from spawnlint.fix.shipping import travels_with
from spawnlint.fix.snapshot import remembered

_SHARED_FOLDERS = ("src", "lib", "scripts")
_TEST_FOLDERS = ("test", "tests", "__tests__", "spec", "e2e", "examples")
# Tools load every file in these, and fail on one that is not a test, a migration or a page.
_CLOSED_FOLDERS = ("__tests__", "migrations", "seeds", "seeders", "pages")
_SCANNED_FOLDERS = (*_CLOSED_FOLDERS, "test", "commands", "routes", "plugins", "rules", "api")
_PLAIN_PATH = r"[\w./@+ ()\[\]-]+"  # needs no escaping, in a string or as a URL


def place(usage: Usage, configured: str | None) -> str:
    """The path of the helper, which may have yet to be written."""
    if configured:
        return _configured(usage, configured)
    if usage.tree.source.container:
        raise HeldBack("a component needs `javascript-helper` to be configured")
    if usage.package.mocks_every_module or b"enableAutomock" in usage.tree.code:
        raise HeldBack("Jest's automock would replace the helper")
    if usage.lacks_node_types():
        raise HeldBack("the helper needs `@types/node`, which the project does not load")
    for helper in helpers_near(usage.folder, usage.package.root, JAVASCRIPT_STEM, "package.json"):
        if _can_load(usage, helper) and _goes_along(usage, helper) and not _is_for_other_tests(usage, helper):
            return helper
    for folder in _out_of_autoloading(_folders(usage), usage.package.root):
        for extension in _extensions(usage):
            helper = helper_path_in(folder, JAVASCRIPT_STEM, extension)
            if not disk.exists(helper) and _goes_along(usage, helper):
                return helper
    raise HeldBack("no helper would be committed, built and published with the file; set `javascript-helper`")


@remembered
def form_at(helper: str, is_imported: bool | None = None) -> str:
    """Which of the helper's forms belongs at a path. `is_imported` is how its first user loads it."""
    extension, package = os.path.splitext(helper)[1], Package(os.path.dirname(helper))
    if extension == ".js":
        return ".mjs" if package.type == "module" or is_imported else ".cjs"
    if extension == ".ts" and needs_commonjs_text(package, typescript_configs(helper)[0]):
        return ".cts"
    return extension


def relative_path(usage: Usage, helper: str) -> str:
    path = "/".join(disk.steps(usage.folder, helper))
    return path if path.startswith("../") else f"./{path}"


def _configured(usage: Usage, configured: str) -> str:
    if disk.leaves_project(configured) and not is_helper_file(configured):
        raise HeldBack("the helper's folder is a link that leaves the project")
    helper = os.path.realpath(configured)
    is_plain_for_typescript = usage.is_typescript and helper.endswith("js") and not usage.tsconfig.exists
    if _can_load(usage, helper) or (is_plain_for_typescript and (usage.uses_import or not is_module(helper))):
        if not usage.is_typescript or _is_compiled_along(usage, helper, is_chosen=True):
            return helper
    # One setting cannot serve every kind of module, so other kinds get a twin beside it.
    twin = os.path.splitext(helper)[0] + _extensions(usage)[0]
    if _can_load(usage, twin) and (
        not usage.is_typescript or _is_compiled_along(usage, twin, is_chosen=True)
    ):
        return twin
    raise HeldBack("the file cannot import the configured helper")


def _extensions(usage: Usage) -> list[str]:
    if usage.is_typescript:
        return [usage.extension if usage.extension in (".mts", ".cts") else ".ts"]
    explicit = ".mjs" if usage.uses_import else ".cjs"
    if usage.extension not in (".js", ".jsx"):
        return [explicit]
    # Whatever makes `import` work in a CommonJS package's `.js` file will do the same for a second one.
    if usage.uses_import and (usage.package.type != "module" or usage.is_transpiled):
        return [".js"]
    if not usage.uses_import and usage.package.type == "module":
        return [explicit]
    return [".js"] if usage.is_transpiled and _is_built(usage) else [explicit, ".js"]


@remembered
def is_module(helper: str) -> bool:
    if helper.endswith(".js") and (text := disk.read(helper)):
        return b"\nexport " in text
    return form_at(helper) in (".mjs", ".mts")


def _can_load(usage: Usage, helper: str) -> bool:
    extension = os.path.splitext(helper)[1]
    if not re.fullmatch(_PLAIN_PATH, relative_path(usage, helper)):
        return False
    if usage.tree.source.container:
        return True
    if usage.is_typescript:
        is_esm = usage.extension == ".mts" or (usage.package.type == "module" and usage.extension != ".cts")
        takes_commonjs = extension == ".cts" and is_esm and usage.tsconfig.word("module").startswith("node")
        takes_module = extension == ".ts" and is_esm and usage.package.type == "module"
        return (
            extension in _extensions(usage)
            or takes_commonjs
            or takes_module
            or (is_esm and extension == ".mts")
        )
    if extension == ".cjs":
        return not (usage.is_transpiled and _is_built(usage))
    if extension == ".js" and not is_module(helper):
        return True
    if extension == ".mjs":
        return usage.uses_import and not (usage.is_transpiled and usage.extension != ".mjs")
    return (
        extension == ".js"
        and usage.uses_import
        and (usage.package.type == "module" or ".js" in _extensions(usage))
    )


def _folders(usage: Usage) -> Iterator[str]:
    """Where a new helper could go, best first."""
    root = usage.package.root
    steps = disk.steps(root, usage.folder)
    if steps and steps[0] in _SHARED_FOLDERS and disk.has(root, "package.json", "tsconfig.json"):
        yield os.path.join(root, steps[0])
    for index, name in enumerate(steps):
        if name in _SCANNED_FOLDERS:
            yield os.path.join(root, *steps[:index])
            break
    if not any(name in _CLOSED_FOLDERS for name in steps):
        yield usage.folder


def _out_of_autoloading(folders: Iterator[str], root: str) -> Iterator[str]:
    for folder in folders:
        for above in disk.upward(folder, root):
            if not autoloaders_of(above, root, JAVASCRIPT):
                yield above
                break


def _top_folder(usage: Usage) -> str:
    return os.path.join(usage.package.root, *disk.steps(usage.package.root, usage.folder)[:1])


def _is_built(usage: Usage) -> bool:
    is_source = os.path.basename(_top_folder(usage)) == "src"
    return is_source and (usage.package.has_build_script or usage.package.uses("babel", "@babel/cli"))


def _goes_along(usage: Usage, helper: str) -> bool:
    """Whether the helper is wherever the file is built or published to."""
    if usage.package.publishes(usage.path) and not usage.package.publishes(helper):
        return False
    if not travels_with(helper, usage.path, usage.package.root, usage.package.scripts):
        return False
    if usage.is_typescript or any(each.options.get("allowJs") and each.emits for each in usage.tsconfigs):
        return _is_compiled_along(usage, helper) and all(
            _is_published_once_compiled(usage, config, helper) for config in usage.tsconfigs
        )
    return disk.is_inside(helper, _top_folder(usage)) or not _is_built(usage)


def _is_compiled_along(usage: Usage, helper: str, is_chosen: bool = False) -> bool:
    return all(_compiles_along(usage, config, helper, is_chosen) for config in usage.tsconfigs)


def _compiles_along(usage: Usage, config: TypeScriptConfig, helper: str, is_chosen: bool) -> bool:
    folder = os.path.dirname(helper)
    if config.options.get("composite") and config.includes(usage.path) and not config.includes(helper):
        return False
    if not config.emits or disk.is_inside(folder, usage.folder):
        return True
    root = config.options.get("rootDir")
    if root and disk.is_inside(usage.path, root):
        return disk.is_inside(helper, root)
    if root or not config.options.get("outDir") or not config.includes(usage.path):
        return True
    # With no `rootDir`, a file above all the others would move everything in the build folder.
    common = os.path.commonpath([folder, usage.folder])
    return any(map(config.includes, _typescript_in(common))) or (
        (is_chosen or disk.exists(helper)) and config.includes(helper)
    )


@remembered
def _typescript_in(folder: str) -> list[str]:
    return [
        os.path.join(folder, name) for name in disk.names(folder) if re.search(r"(?<!\.d)\.[cm]?tsx?$", name)
    ]


def _is_published_once_compiled(usage: Usage, config: TypeScriptConfig, helper: str) -> bool:
    options = config.options
    if not config.emits:
        return True

    def compiled(path: str) -> str:
        if "outDir" in options:
            root = options.get("rootDir") or _top_folder(usage)
            path = os.path.join(options["outDir"], os.path.relpath(path, root))
        return re.sub(r"tsx?$", "js", os.path.normpath(path))

    return usage.package.publishes(compiled(helper)) or not usage.package.publishes(compiled(usage.path))


def _is_for_other_tests(usage: Usage, helper: str) -> bool:
    return any(name in _TEST_FOLDERS for name in disk.steps(usage.folder, helper))
