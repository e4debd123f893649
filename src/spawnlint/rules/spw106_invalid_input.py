from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives, Input
from spawnlint.rules.rule import PYTHON, Problem, rule
from spawnlint.rules.shared import input_note

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


_ADVICE = {  # by the type that is given
    "str": ("text without text mode", "encode the text"),
    "bytes": ("bytes in text mode", "give it text, or turn text mode off"),
}


@rule("error", PYTHON, options=("input",))
def invalid_input(call: SpawnCall) -> Iterator[Problem]:
    """Input is given in a way that is certain to raise.

    `subprocess` takes bytes, unless `text`, `encoding` or `errors` puts it in text mode, where it takes only
    text. That holds for `input=`, `communicate` and `stdin.write`. It also refuses `input` beside `stdin`.
    Such a call gets this finding in place of SPW102.

    Wrong:

    ```python
    import json
    import subprocess

    subprocess.run(["jq", "."], input=json.dumps(data))
    ```

    Right:

    ```python
    import json
    from subprocess import PIPE, Popen

    Popen(["jq", "."], stdin=PIPE, encoding="utf-8").communicate(json.dumps(data))
    ```
    """
    if call.api.gives in (Gives.PROCESS, Gives.ASYNCIO) and call.options.stream("stdin") == "pipe":
        problems = list(_invalid_writes(call))
    elif call.api.input is Input.PIPE and call.options["input"].set_at:
        problems = list(_invalid_option(call))
    else:
        return
    from spawnlint.facts.invalid_input import is_expected_to_raise

    if problems and not is_expected_to_raise(call):
        yield from problems


def _invalid_option(call: SpawnCall) -> Iterator[Problem]:
    from spawnlint.facts.invalid_input import has_stdin_beside_input, wrong_input_type

    if has_stdin_beside_input(call):
        message = f"`{call.name}` is given both `input` and `stdin`, so it raises `ValueError`"
        note = call.options["stdin"].set_at, "`stdin` is set here"
        yield Problem(call.region, message, "leave out `stdin`: `input` sets it", mark=call.head, note=note)
    elif wrong := wrong_input_type(call):
        fault, help = _ADVICE[wrong.value]
        help += ', or pass `encoding="utf-8"`' if wrong.value == "str" else ""
        message = f"`{call.name}` is given {fault}, so it raises"
        yield Problem(call.region, message, help, mark=call.head, note=input_note(call))


def _invalid_writes(call: SpawnCall) -> Iterator[Problem]:
    from spawnlint.facts.invalid_input import wrong_writes

    for region, wrong in wrong_writes(call):
        fault, help = _ADVICE[wrong.value]
        message = f"the child's stdin is given {fault}, so this raises"
        yield Problem(region, message, help, note=(call.head, "started here"))
