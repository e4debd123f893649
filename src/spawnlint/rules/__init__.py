"""The rules. Each is a small function over facts, with its documentation as its docstring."""

from __future__ import annotations

from spawnlint.rules import inputs, lifecycle, listeners, meta, results, shells
from spawnlint.rules.rule import Rule

_PYTHON, _JAVASCRIPT = ("python",), ("javascript",)
_BOTH = _PYTHON + _JAVASCRIPT

RULES = {
    rule.code: rule
    for rule in (
        Rule("SPW001", meta.unanalysed_code, "error", _BOTH, subjects="doubts"),
        Rule("SPW002", meta.unused_ignore, "warning", _BOTH, is_default=False, subjects="ignores"),
        Rule("SPW101", inputs.socket_input, "error", _JAVASCRIPT, has_fix=True),
        Rule("SPW102", inputs.pipe_input, "warning", _PYTHON, has_fix=True),
        Rule("SPW103", inputs.dropped_input, "error", _BOTH),
        Rule("SPW104", inputs.opaque_options, "warning", _BOTH, is_default=False, has_fix=True),
        Rule("SPW201", lifecycle.undrained_pipe, "error", _BOTH),
        Rule("SPW202", lifecycle.timeout_without_kill, "error", _PYTHON),
        Rule("SPW203", lifecycle.timeout_orphans, "warning", _BOTH),
        Rule("SPW204", lifecycle.kill_without_reap, "warning", _PYTHON),
        Rule("SPW205", listeners.dead_kill_guard, "error", _JAVASCRIPT, subjects="kill_guards"),
        Rule("SPW206", listeners.uncleared_watchdog, "warning", _JAVASCRIPT),
        Rule("SPW207", listeners.unhandled_spawn_error, "warning", _JAVASCRIPT),
        Rule("SPW208", lifecycle.no_timeout, "warning", _BOTH, is_default=False),
        Rule("SPW301", results.lost_failure, "error", _BOTH, has_fix=True),
        Rule("SPW302", results.output_at_exit, "warning", _JAVASCRIPT, has_fix=True),
        Rule("SPW401", shells.shell_interpolation, "warning", _BOTH),
        Rule("SPW402", shells.shell_with_argv, "error", _BOTH),
    )
}
DEFAULT_CODES = frozenset(code for code, rule in RULES.items() if rule.is_default)
