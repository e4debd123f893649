"""Where a Python file's helper lives, and the module name that reaches it."""

from __future__ import annotations

import os
from keyword import iskeyword

from spawnlint.fix import disk
from spawnlint.fix.autoloading import PYTHON, autoloaders_of
from spawnlint.fix.disk import PYTHON_STEM
from spawnlint.fix.helper_files import helper_path_in, helpers_near, is_helper_file
from spawnlint.fix.plan import HeldBack
from spawnlint.fix.python.usage import Usage, top_package
from spawnlint.fix.shipping import travels_with

# What the helper loads that `subprocess` has not, so that a script's neighbour could stand in for it.
_HELPER_NEEDS = (
    "tempfile.py",
    "random.py",
    "shutil.py",
    "typing.py",
    "bisect.py",
    "fnmatch.py",
    "hashlib.py",
)


class Placement:
    """`is_both_ways`: `module` is a neighbour, to import relatively only when there is a package."""

    __slots__ = ("is_both_ways", "module", "path", "risk")

    def __init__(self, path: str, module: str, is_both_ways: bool = False, risk: str | None = None) -> None:
        self.path, self.module, self.is_both_ways, self.risk = path, module, is_both_ways, risk


def place(usage: Usage, configured: str | None) -> Placement:
    if configured:
        placement = _configured(usage, configured)
    elif reason := usage.why_it_stands_alone():
        raise HeldBack(reason)
    else:
        placement = _in_imported_package(usage) or _in_own_package(usage) or _beside(usage)
        if not disk.exists(placement.path):
            placement = _out_of_autoloading(usage, placement)
        if not travels_with(placement.path, usage.path, usage.root):
            raise HeldBack("no helper would be committed and copied with the file; set `python-helper`")
    if not _is_importable(placement.module):
        raise HeldBack("the helper's path is not a module name")
    return placement


def _is_importable(module: str) -> bool:
    return all(name.isidentifier() and not iskeyword(name) for name in module.lstrip(".").split("."))


def _dotted(import_root: str, helper: str) -> str:
    return ".".join(disk.steps(import_root, helper.removesuffix(".py")))


def _relative(usage: Usage, helper: str) -> Placement:
    steps = disk.steps(usage.folder, helper.removesuffix(".py"))
    ups = steps.count(os.pardir)
    return Placement(helper, "." * (ups + 1) + ".".join(steps[ups:]))


def _configured(usage: Usage, configured: str) -> Placement:
    if disk.leaves_project(configured) and not is_helper_file(configured):
        raise HeldBack("the helper's folder is a link that leaves the project")
    helper = os.path.realpath(configured)
    folder = os.path.dirname(helper)
    existing = next(above for above in disk.upward(folder) if os.path.isdir(above))
    package = top_package(existing, usage.root)
    absolute = _dotted(os.path.dirname(package) if package else folder, helper)
    if absolute.partition(".")[0] in usage.top_names:
        return Placement(helper, absolute)
    if usage.top_package and disk.is_inside(helper, usage.top_package) and _is_only_a_module(usage):
        return _relative(usage, helper)
    if folder == usage.folder:
        return _neighbour(usage, helper)
    is_below = disk.is_inside(helper, usage.import_root) and not (usage.top_package and usage.has_hashbang)
    if is_below and (not package or os.path.dirname(package) == usage.import_root):
        if not (usage.top_package and usage.says_it_is_a_script):
            return Placement(helper, _dotted(usage.import_root, helper))
    return Placement(helper, absolute, risk="nothing shows that the file can import the configured helper")


def _out_of_autoloading(usage: Usage, placement: Placement) -> Placement:
    """The helper moves one folder up, if the name that the loader imports shows how to reach that."""
    folder = os.path.dirname(placement.path)
    if not (loaders := autoloaders_of(folder, usage.root, PYTHON)):
        return placement
    parent = os.path.dirname(folder)
    if (
        folder != usage.root
        and not usage.says_it_is_a_script
        and not autoloaders_of(parent, usage.root, PYTHON)
    ):
        for import_root in disk.upward(parent, usage.root):
            prefixes = [os.fsencode(f"{quote}{_dotted(import_root, folder)}.") for quote in "'\""]
            if all(any(prefix in text for prefix in prefixes) for text in loaders):
                helper = helper_path_in(parent, PYTHON_STEM, ".py")
                return Placement(helper, _dotted(import_root, helper))
    raise HeldBack("the project loads every file in the helper's folder; set `python-helper`")


def _in_imported_package(usage: Usage) -> Placement | None:
    """A script or test that imports one of the project's packages can share that package's helper."""
    if usage.top_package:
        return None
    for name in sorted(usage.top_names):
        for import_root in (usage.root, os.path.join(usage.root, "src")):
            if is_helper_file(helper := os.path.join(import_root, name, f"{PYTHON_STEM}.py")):
                return Placement(helper, _dotted(import_root, helper))
    return None


def _in_own_package(usage: Usage) -> Placement | None:
    top = usage.top_package
    if not top:
        return None
    is_absolute = usage.imports_own_package()
    if not is_absolute and not _is_only_a_module(usage):
        return None
    near = helpers_near(usage.folder, top, PYTHON_STEM, "pyproject.toml")
    helper = next((each for each in near if _is_cheap_to_reach(usage, each)), None)
    if not helper:
        if not is_absolute and not usage.relative_depth and not usage.is_in_src and usage.acts_when_loaded:
            return None
        # Otherwise the top package may be a folder on `sys.path`, which no relative import can reach.
        proven = list(disk.upward(usage.folder, top))[: usage.relative_depth or 1][-1]
        helper = helper_path_in(top if is_absolute or usage.is_distributed else proven, PYTHON_STEM, ".py")
    if is_absolute and not usage.relative_depth:
        return Placement(helper, _dotted(usage.import_root, helper))
    return _relative(usage, helper)


def _is_only_a_module(usage: Usage) -> bool:
    if usage.relative_depth or usage.name == "__init__.py":
        return True
    is_stray_package = usage.top_package == usage.root or os.path.basename(usage.folder) == "src"
    # `unittest discover tests` imports a package's tests by their bare names.
    is_run_alone = is_stray_package or usage.is_test or usage.says_it_is_a_script
    return not (is_run_alone or usage.is_imported_by_bare_name())


def _is_cheap_to_reach(usage: Usage, helper: str) -> bool:
    """Loading another subpackage on the way could start an import cycle."""
    on_the_way = disk.upward(os.path.dirname(helper), usage.top_package)
    others = [folder for folder in on_the_way if not disk.is_inside(usage.folder, folder)]
    markers = [os.path.join(folder, "__init__.py") for folder in others]
    is_quiet = all(os.path.isfile(marker) and b"import" not in disk.read(marker) for marker in markers)
    is_for_tests = any(os.path.basename(folder) in ("test", "tests") for folder in others)
    return (
        is_quiet
        and not is_for_tests
        and helper.endswith(".py")
        and _is_importable(_relative(usage, helper).module)
    )


def _beside(usage: Usage) -> Placement:
    return _neighbour(usage, helper_path_in(usage.folder, PYTHON_STEM, ".py"))


def _neighbour(usage: Usage, helper: str) -> Placement:
    if usage.relative_depth:
        return _relative(usage, helper)
    if usage.is_loaded_by_path():
        raise HeldBack("a tool loads the file by its path, so a neighbour cannot be imported")
    # Only a folder on `sys.path` can hide anything.
    if disk.has(usage.folder, *_HELPER_NEEDS) and not (usage.top_package and _is_only_a_module(usage)):
        raise HeldBack("a neighbouring file hides a standard module that the helper needs")
    return Placement(helper, _dotted(usage.folder, helper), is_both_ways=_may_have_a_package(usage))


def _may_have_a_package(usage: Usage) -> bool:
    """Any folder can be a namespace package, so it takes evidence to rule that out."""
    folder = os.path.basename(usage.folder)
    if not usage.name.endswith(".py") or not usage.stem.isidentifier():
        return False
    if usage.top_package:
        return True
    if usage.folder == usage.root or not folder.isidentifier():
        return False
    if disk.has(os.path.dirname(usage.folder), "__init__.py") or usage.name == "__main__.py":
        return True
    # `python -m` is how unittest is run, and how a script gets at the packages in the root.
    if "unittest" in usage.top_names or disk.has(usage.root, *usage.top_names):
        return True
    is_run_by_path = usage.has_hashbang or (usage.is_test and folder in ("test", "tests"))
    return not is_run_by_path or usage.is_imported_through_folder()
