"""How a Python file is evidently run and shipped."""

from __future__ import annotations

import os
import re
import sys
from functools import cached_property
from typing import TYPE_CHECKING

from spawnlint.fixing import disk

if TYPE_CHECKING:
    from spawnlint.syntax.tree import Tree

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_PYTEST_CONFIGS = ("pyproject.toml", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "setup.cfg")
_LOADED_BY_PATH = r"(?:setup|conf|noxfile|conanfile|hatch_build|pdm_build|\w+customize|.*\.conf)\.py"
_LOADERS = rb"spec_from_file_location|SourceFileLoader|run_path|load_source"
_LISTS_OF_FILES = (
    r"""(?:py[_-]modules|scripts|script[_-]files|only-include)["']?\s*[=:]\s*(\[[^\]]*|.*(?:\n[ \t]+.*)*)"""
)
_NEIGHBOURS = (".py", ".toml", ".cfg", ".ini", ".md", ".sh", ".yml", ".yaml", "Makefile", "Dockerfile")
_MOST_NEIGHBOURS = 50  # read in each folder
_NEIGHBOUR_BYTES = 1 << 14


def is_python_2(tree: Tree) -> bool:
    if re.match(rb"#!.*python2", tree.code):
        return True
    old_syntax = re.finditer(rb"print [ \t]*[\w'\"]", tree.code)
    return any(tree.at(match.start()).type == "print_statement" for match in old_syntax)


class Usage:
    def __init__(self, tree: Tree, path: str, modules: list[str]) -> None:
        self._tree, self.path = tree, path
        self.modules = modules  # that the file is sure to have imported before the helper
        self.top_names = {module.partition(".")[0] for module in modules} - {""}
        self.folder, self.name = os.path.split(path)
        self.stem = self.name.removesuffix(".py")
        self.root = disk.project_root(self.folder, *_MANIFESTS)
        self.top_package = top_package(self.folder, self.root)
        self.import_root = os.path.dirname(self.top_package) if self.top_package else self.folder

    @cached_property
    def relative_depth(self) -> int:
        """The most dots in a relative import that is sure to run."""
        tree, dots = self._tree, [len(module) - len(module.lstrip(".")) for module in self.modules]
        if not any(dots) and b"__package__" not in tree.code:  # a script can give itself a package
            later = re.finditer(rb"\nfrom (\.+)", tree.code)
            dots = [
                len(each[1]) for each in later if tree.at(each.start() + 1).type == "import_from_statement"
            ]
        return max(dots, default=0)

    @property
    def is_test(self) -> bool:
        return re.fullmatch(r"tests?|test_.*|.*_test|conftest", self.stem) is not None

    @property
    def is_in_src(self) -> bool:
        return os.path.basename(self.import_root) == "src"

    @property
    def is_distributed(self) -> bool:
        """Whether the top package is evidently imported under its own name."""
        return self.is_in_src or disk.has(self.import_root, *_MANIFESTS)

    @property
    def has_hashbang(self) -> bool:
        return self._tree.code.startswith(b"#!")

    @property
    def says_it_is_a_script(self) -> bool:
        has_guard = b"__main__" in self._tree.code and re.search(rb"if\W+__(?:name|main)__", self._tree.code)
        siblings = self.top_names - sys.stdlib_module_names
        imports_sibling = disk.has(self.folder, *(f"{name}.py" for name in siblings))
        return bool(self.has_hashbang or self.name == "__main__.py" or has_guard or imports_sibling)

    @property
    def acts_when_loaded(self) -> bool:
        statement = rb"\n(?:[\w.]+\(|for |with |while |(?:try:\s+)?(?:\w+ = )?(?:subprocess\.\w+|run)\()"
        return re.search(statement, self._tree.code) is not None or b"sys.argv" in self._tree.code

    def is_imported_by_bare_name(self) -> bool:
        stem = re.escape(os.fsencode(self.stem))
        pattern = rb"(?m)^[ \t]*(?:from |import (?:[\w.]+, *)*)%s\b" % stem
        return self.stem not in sys.stdlib_module_names and any(
            stem in text and re.search(pattern, text) for text in _texts_in(self.folder)
        )

    def is_imported_through_folder(self) -> bool:
        folder, stem = (re.escape(os.fsencode(name)) for name in (os.path.basename(self.folder), self.stem))
        return any(re.search(rb"%s(?:\.%s\b| import )" % (folder, stem), text) for text in self._texts_around)

    def is_loaded_by_path(self) -> bool:
        """As tests often load a script: its folder is then not on `sys.path`."""
        name = rb"""%s(?<=[/'"]%s)['"]""" % ((re.escape(os.fsencode(self.name)),) * 2)
        return any(
            re.search(name, text) and re.search(_LOADERS, text) and b"sys.path" not in text
            for text in self._texts_around
        )

    def imports_own_package(self) -> bool:
        """Whether an absolute import names the top package, and not another of the same name."""
        if not self.top_package or (name := os.path.basename(self.top_package)) not in self.top_names:
            return False
        members = [module.split(".")[1] for module in self.modules if module.startswith(f"{name}.")]
        has_member = disk.has(self.top_package, *members, *(f"{member}.py" for member in members))
        return has_member or self.is_distributed or self.import_root == self.root

    def why_it_stands_alone(self) -> str | None:
        code = self._tree.code
        if b"# /// script" in code and re.search(rb"(?m)^# /// script\s*$", code):
            return "a script with inline metadata (PEP 723) must stand alone"
        if re.match(rb"#!.*python[\d.]*(?: -\w+)* -[a-zA-Z]*[IP]", code):
            return "the `#!` line keeps the script's folder off `sys.path`"
        if b"AnsibleModule(" in code or self._is_listed_singly():
            return "the file is shipped without its neighbours"
        is_in_package = self.top_package and self.top_package != self.root
        if "alembic" in self.top_names or (not is_in_package and re.fullmatch(_LOADED_BY_PATH, self.name)):
            return "a tool loads the file by its path, so a neighbour cannot be imported"
        if not is_in_package and self._is_test_off_the_path():
            return "pytest's importlib mode does not let a test import its neighbours"
        return None

    @cached_property
    def _texts_around(self) -> list[bytes]:
        above = [os.path.dirname(self.folder)] if self.folder != self.root else []
        others = [os.path.join(self.root, name) for name in ("tests", "test", ".github/workflows")]
        folders = dict.fromkeys([self.folder, *above, self.root, *others])
        return [text for folder in folders for text in _texts_in(folder)]

    @cached_property
    def _manifest(self) -> str:
        return self._read_at_root(_MANIFESTS)

    def _read_at_root(self, names: tuple[str, ...]) -> str:
        return b"\n".join(disk.read(os.path.join(self.root, name)) for name in names).decode(errors="replace")

    def _is_listed_singly(self) -> bool:
        listed = {
            word
            for items in re.findall(_LISTS_OF_FILES, self._manifest)
            for word in re.findall(r"[\w./-]+", items)
        }
        if "/".join(disk.steps(self.root, self.path)) in listed:
            return True
        if self.top_package or disk.steps(self.root, self.folder) not in ([], ["src"], ["lib"]):
            return False
        # Build tools find a lone module by the project's name, or are pointed at it by an entry point.
        stem = re.escape(self.stem).replace("_", "[-_]")
        names_it = rf"""(?i)\b(?:name|module)\s*=\s*["']?{stem}(?![\w.-])|=\s*["']?{stem}:\w"""
        return self.stem in listed or re.search(names_it, self._manifest) is not None

    def _is_test_off_the_path(self) -> bool:
        if not self.is_test:
            return False
        config = self._read_at_root(_PYTEST_CONFIGS)
        on_path = re.findall(r"[\w./-]+", "".join(re.findall(r"pythonpath\s*=(.*)", config)))
        is_on_path = any(os.path.normpath(os.path.join(self.root, each)) == self.folder for each in on_path)
        return re.search(r"import-mode\W+importlib", config) is not None and not is_on_path


def top_package(folder: str, root: str) -> str | None:
    """The outermost package that holds `folder`, short of those that only have a stray `__init__.py`."""
    top = None
    for above in disk.upward(folder, root):
        name, marker = os.path.basename(above), os.path.join(above, "__init__.py")
        if not os.path.isfile(marker):
            break
        if top and (
            above == root or name == "src" or not name.isidentifier() or _is_shared_namespace(marker)
        ):
            break
        top = above
    return top


def _is_shared_namespace(marker: str) -> bool:
    text = disk.read(marker, _NEIGHBOUR_BYTES)
    return b"extend_path" in text or b"declare_namespace" in text


def _texts_in(folder: str) -> list[bytes]:
    paths = [entry.path for entry in disk.entries(folder) if entry.name.endswith(_NEIGHBOURS)]
    return [disk.read(path, _NEIGHBOUR_BYTES) for path in paths[:_MOST_NEIGHBOURS]]
