"""What becomes of an argument list when the shell is on."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from spawnlint.catalog.origins import Origin
from spawnlint.dataflow import sequences
from spawnlint.dataflow.values import Many, Splat, Value, Values, is_nothing, is_speculative, unedited
from spawnlint.facts import platform
from spawnlint.facts.shells.position import START
from spawnlint.facts.shells.sketches import HOLE, sketch, sketches

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.shells.interpolation import Hole
    from spawnlint.facts.spawn import SpawnCall

# One word, an operator that is meant for the shell, or what is already in quotes.
_FIT_FOR_SHELL = rf"""[\w@%+=:,./^~\\{HOLE}-]+|[|&<>12]+|(?:[\w=-]|"[^"]*"|'[^']*')+"""


def uses_shell_on_windows(call: SpawnCall) -> bool:
    """As with `shell: process.platform === "win32"`."""
    found = call.options["shell"].found
    return bool(found) and all(
        platform.truth_on(call.flow.brief, each.value, platform.WINDOWS) for each in found
    )


def drops_arguments(call: SpawnCall) -> bool:
    """Python: the command is sure to be a list, and may have later items that the first does not ask for."""

    def has_arguments(argv: Values) -> bool:
        if len(argv) == 1:
            return type(argv[0]) is Splat and type(unedited(argv[0].value)) is Many
        return len(argv) > 1 and not any(
            re.search(r"\$\{?[\d@*]", text) for text in sketches(call.flow.brief, argv[0])
        )

    flow = call.flow.brief
    commands = [value for each in call.signatures for value in flow.force(each.command)]
    is_list = all(is_speculative(each) or sequences.is_list(flow, each) for each in commands)
    return is_list and any(map(has_arguments, call.command.argvs))


def unquoted_argument(call: SpawnCall) -> Value | Hole | None:
    """JavaScript: what in the argument list a shell would split or expand."""
    from spawnlint.facts.shells.interpolation import HoleFinder

    flow, finder = call.flow.brief, HoleFinder(call)
    arguments = [item for argv in call.command.argvs if not _is_split_line(flow, argv) for item in argv[1:]]
    for item in arguments:
        finder.read(item, START.after("program "))
    if hole := max(filter(_is_at_risk, finder.holes), key=lambda each: each.worst_origin, default=None):
        return hole
    return next((item for item in arguments if not _is_fit_for_shell(flow, item)), None)


def _is_at_risk(hole: Hole) -> bool:
    """Whoever quotes an argument knows that the list is joined, so only a value from outside counts there."""
    return bool(hole.sources) and (not hole.position.quote or hole.worst_origin > Origin.CALLER)


def _is_fit_for_shell(flow: Flow, item: Value) -> bool:
    values = () if type(item) is Splat else flow.force(item)
    return all(is_nothing(each) or re.fullmatch(_FIT_FOR_SHELL, sketch(flow, each)) for each in values)


def _is_split_line(flow: Flow, argv: Values) -> bool:
    """Program and arguments are the words of one command line, which the shell gets back as it was."""
    rest = argv[-1].value if len(argv) == 2 and type(argv[-1]) is Splat else None
    return type(rest) is Many and any(unedited(value) is rest.element for value in flow.force(argv[0]))
