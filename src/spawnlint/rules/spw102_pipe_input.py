from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Input
from spawnlint.facts.invalid_input import has_invalid_input
from spawnlint.rules.input_fix import gets_a_file, input_problem
from spawnlint.rules.rule import PYTHON, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", PYTHON, has_fix=True, options=("input",))
def pipe_input(call: SpawnCall) -> Iterator[Problem]:
    """`input=` reaches `subprocess.run` or `check_output`.

    Python uses a pipe, and does not have Node's stall on macOS. Its hazards are smaller: a child that
    stops reading is never reported, since `BrokenPipeError` is swallowed; a parent with `SIGPIPE` reset
    to its default is killed; and on Windows `timeout=` does not cover a blocked write in releases without
    the fix for CPython gh-87512.

    `--fix --unsafe-fixes` wraps the call in a small helper that gives the child a file. The fix is unsafe
    because some children need a real pipe, and ruff and bandit no longer see the wrapped call.

    Wrong:

    ```python
    import subprocess

    subprocess.run(["jq", "."], input=data, check=True)
    ```

    Right:

    ```python
    import subprocess

    from _with_input_file import with_input_file

    with_input_file(subprocess.run)(["jq", "."], input=data, check=True)
    ```
    """
    is_piped = call.api.input is Input.PIPE and not gets_a_file(call) and call.options["input"].set_at
    if is_piped and not has_invalid_input(call):
        message = f"`{call.name}` sends `input` over a pipe, so a child that stops reading goes unnoticed"
        yield input_problem(call, message)
