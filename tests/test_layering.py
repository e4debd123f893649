"""Imports point one way. Those for type checking, and those inside functions, count too."""

import ast

import pytest
from support import ROOT

PACKAGE = ROOT / "src/spawnlint"
# A layer is a package, or the part of one that is named with a dot.
LINTER = """
    model settings signals catalog source syntax modules dataflow facts fix.edits rules
    project check report fix server flake8_plugin cli __main__
""".split()  # noqa: SIM905
MAY_IMPORT = {name: set(LINTER[:index]) for index, name in enumerate(LINTER)}
MAY_IMPORT |= {"runtime": set(), "testing": {"runtime"}, "__init__": set()}


def layer_of(dotted):
    return max((name for name in MAY_IMPORT if f"{dotted}.".startswith(f"{name}.")), key=len)


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [(prefix + alias.name).partition(".") for alias in node.names]
            yield from (rest for top, _, rest in names if top == "spawnlint" and rest != "__version__")


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(layer):
    modules = {
        ".".join(path.relative_to(PACKAGE).with_suffix("").parts): path for path in PACKAGE.rglob("*.py")
    }
    upward = [
        (name, imported)
        for name, path in modules.items()
        if layer_of(name) == layer
        for imported in imported_by(path)
        if layer_of(imported) not in {layer, *MAY_IMPORT[layer]}
    ]
    assert upward == []
