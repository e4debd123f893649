"""Imports point one way. Those for type checking, and those inside functions, count too."""

import ast

import pytest
from support import ROOT

PACKAGE = ROOT / "src/spawnlint"
LINTER = [
    *("model", "apis", "signals", "source", "syntax", "prefilter", "languages", "analysis", "facts", "rules"),
    *(
        "silencing",
        "loading",
        "project",
        "fixing",
        "findings",
        "engine",
        "files",
        "workers",
        "scan",
        "report",
    ),
    *("rewriting", "server", "flake8_plugin", "cli", "__main__"),
]
MAY_IMPORT = {name: set(LINTER[:index]) for index, name in enumerate(LINTER)}
MAY_IMPORT |= {"runtime": set(), "testing": {"runtime"}, "rules": {"model", "facts"}, "__init__": set()}


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            prefix = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
            parts = [(prefix + alias.name).split(".") for alias in node.names]
            yield from (each[1] for each in parts if each[0] == "spawnlint" and each[1] != "__version__")


@pytest.mark.parametrize(
    "layer", sorted({path.relative_to(PACKAGE).parts[0] for path in PACKAGE.rglob("*.py")})
)
def test_a_layer_imports_only_those_below_it(layer):
    name = layer.removesuffix(".py")
    paths = [PACKAGE / layer] if layer.endswith(".py") else (PACKAGE / layer).rglob("*.py")
    assert {imported for path in paths for imported in imported_by(path)} - {name} <= MAY_IMPORT[name]
