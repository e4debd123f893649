"""The rules, one in each file. A file is imported when its rule first runs, so a clean run imports none."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spawnlint.rules.rule import Rule


def _modules_in(*folders: str) -> dict[str, str]:
    """`spw101_socket_input.py` holds `socket_input`, which is SPW101."""
    names = os.listdir(os.path.join(os.path.dirname(__file__), *folders))
    return {name[:6].upper(): ".".join((*folders, name[:-3])) for name in names if name.startswith("spw")}


_DEFAULT = _modules_in()
_MODULES = dict(sorted((_DEFAULT | _modules_in("opt_in")).items()))
DEFAULT_CODES = frozenset(_DEFAULT)
NAMES = {code: module.rpartition(".")[2][7:].replace("_", "-") for code, module in _MODULES.items()}


@cache
def _load(code: str) -> Rule:
    rule: Rule = getattr(import_module(f"{__name__}.{_MODULES[code]}"), NAMES[code].replace("-", "_"))
    return rule


class _Rules(Mapping[str, "Rule"]):
    def __getitem__(self, code: str) -> Rule:
        return _load(code)

    def __contains__(self, code: object) -> bool:
        return code in _MODULES

    def __iter__(self) -> Iterator[str]:
        return iter(_MODULES)

    def __len__(self) -> int:
        return len(_MODULES)


RULES = _Rules()
