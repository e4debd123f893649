"""How a Python file is evidently run and shipped."""

from __future__ import annotations

import os
import re
import sys
from functools import cached_property
from typing import TYPE_CHECKING

from stringzilla import contains

from spawnlint.fix import disk
from spawnlint.fix.snapshot import remembered

if TYPE_CHECKING:
    from spawnlint.syntax.tree import Tree

_MANIFESTS = ("pyproject.toml", "setup.py", "setup.cfg")
_PYTEST_CONFIGS = ("pyproject.toml", "pytest.ini", ".pytest.ini", "pytest.toml", "tox.ini", "setup.cfg")
_LOADED_BY_PATH = r"(?:setup|conf|noxfile|conanfile|hatch_build|pdm_build|\w+customize|.*\.conf)\.py"
_LOADERS = (b"spec_from_file_location", b"SourceFileLoader", b"run_path", b"load_source")
_LISTS_OF_FILES = (
    r"""(?:py[_-]modules|scripts|script[_-]files|only-include)["']?\s*[=:]\s*(\[[^\]]*|.*(?:\n[ \t]+.*)*)"""
)
_NAME_OR_ENTRY_POINT = r"""\b(?:name|module)\s*=\s*["']?([\w.-]++)(?!:)|=\s*["']?([\w-]+):\w"""
_NEIGHBOURS = (".py", ".toml", ".cfg", ".ini", ".md", ".sh", ".yml", ".yaml", "Makefile", "Dockerfile")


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
        stem = os.fsencode(self.stem)
        lines = (line for text in disk.texts_in(self.folder, (".py",)) for line in _leading_to(stem, text))
        return self.stem not in sys.stdlib_module_names and any(
            re.fullmatch(rb"[ \t]*(?:from |import (?:[\w.]+, *)*)", line) for line in lines
        )

    def is_imported_through_folder(self) -> bool:
        folder = os.path.basename(self.folder)
        texts = _texts_around(self.folder, self.root)
        words = (os.fsencode(f"{folder}.{self.stem}"), os.fsencode(f"{folder} import"))
        return any(_leading_to(word, text) for text in texts for word in words)

    def is_loaded_by_path(self) -> bool:
        """As tests often load a script: its folder is then not on `sys.path`."""
        return self.name in _named_by_loaders(self.folder, self.root)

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
        if self.has_hashbang and re.match(rb"#!.*python[\d.]*(?: -\w+)* -[a-zA-Z]*[IP]", code):
            return "the `#!` line keeps the script's folder off `sys.path`"
        if b"AnsibleModule(" in code or self._is_listed_singly():
            return "the file is shipped without its neighbours"
        is_in_package = self.top_package and self.top_package != self.root
        if "alembic" in self.top_names or (not is_in_package and re.fullmatch(_LOADED_BY_PATH, self.name)):
            return "a tool loads the file by its path, so a neighbour cannot be imported"
        if not is_in_package and self._is_test_off_the_path():
            return "pytest's importlib mode does not let a test import its neighbours"
        return None

    def _is_listed_singly(self) -> bool:
        listed = _listed_files(self.root)
        if "/".join(disk.steps(self.root, self.path)) in listed:
            return True
        if self.top_package or disk.steps(self.root, self.folder) not in ([], ["src"], ["lib"]):
            return False
        # Build tools find a lone module by the project's name, or are pointed at it by an entry point.
        return self.stem in listed or self.stem.lower() in _lone_modules(self.root)

    def _is_test_off_the_path(self) -> bool:
        if not self.is_test:
            return False
        config = _read_all(self.root, _PYTEST_CONFIGS)
        on_path = re.findall(r"[\w./-]+", "".join(re.findall(r"pythonpath\s*=(.*)", config)))
        is_on_path = any(os.path.normpath(os.path.join(self.root, each)) == self.folder for each in on_path)
        return re.search(r"import-mode\W+importlib", config) is not None and not is_on_path


@remembered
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
    text = disk.read(marker)
    return b"extend_path" in text or b"declare_namespace" in text


def _leading_to(word: bytes, text: bytes) -> list[bytes]:
    """The start of the line before each use of a word. A pattern for each file would be slow to compile."""
    starts, at = [], text.find(word) if contains(text, word) else -1
    while at >= 0:
        after = text[at + len(word) : at + len(word) + 1]
        if not after.isalnum() and after != b"_":
            starts.append(text[text.rfind(b"\n", 0, at) + 1 : at])
        at = text.find(word, at + 1)
    return starts


@remembered
def _texts_around(folder: str, root: str) -> list[bytes]:
    above = [os.path.dirname(folder)] if folder != root else []
    others = [os.path.join(root, name) for name in ("tests", "test", ".github/workflows")]
    folders = dict.fromkeys([folder, *above, root, *others])
    return [text for each in folders for text in disk.texts_in(each, _NEIGHBOURS)]


@remembered
def _named_by_loaders(folder: str, root: str) -> set[str]:
    return {
        os.fsdecode(name)
        for text in _texts_around(folder, root)
        if any(contains(text, loader) for loader in _LOADERS) and b"sys.path" not in text
        for name in re.findall(rb"""[/'"]([^/'"\n]+)(?=['"])""", text)
    }


@remembered
def _read_all(folder: str, names: tuple[str, ...]) -> str:
    return (
        b"\n".join(disk.read(os.path.join(folder, name)) for name in names).decode(errors="replace").strip()
    )


@remembered
def _listed_files(root: str) -> set[str]:
    manifest = _read_all(root, _MANIFESTS)
    lists = re.findall(_LISTS_OF_FILES, manifest) if manifest else []
    return {word for items in lists for word in re.findall(r"[\w./-]+", items)}


@remembered
def _lone_modules(root: str) -> set[str]:
    manifest = _read_all(root, _MANIFESTS).lower()
    matches = re.findall(_NAME_OR_ENTRY_POINT, manifest) if manifest else []
    return {"".join(match).replace("-", "_") for match in matches}
