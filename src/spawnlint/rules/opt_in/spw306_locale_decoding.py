from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import PYTHON, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


_ALWAYS_TEXT = ("subprocess.getoutput", "subprocess.getstatusoutput", "os.popen")


@rule("warning", PYTHON, options=("text", "universal_newlines", "errors"), is_quiet_in_tests=True)
def locale_decoding(call: SpawnCall) -> Iterator[Problem]:
    """Text mode is on with no `encoding`.

    Before Python 3.15 the locale then chooses the encoding. On Windows, and in a service with a legacy
    locale, UTF-8 output raises `UnicodeDecodeError` or is garbled.

    Wrong:

    ```python
    import subprocess

    log = subprocess.check_output(["git", "log"], text=True)
    ```

    Right:

    ```python
    import subprocess

    log = subprocess.check_output(["git", "log"], encoding="utf-8")
    ```
    """
    if call.is_configured or not call.options["encoding"].is_never_set:
        return
    from spawnlint.facts.text_mode import DataType, mode_of

    if call.api.path in _ALWAYS_TEXT or (mode_of(call) is DataType.TEXT and _may_have_pipe(call)):
        help = "use `subprocess.run` with" if call.api.path == "os.popen" else "pass"
        message = f"`{call.name}` takes its encoding from the locale"
        yield Problem(call.region, message, f'{help} `encoding="utf-8"`', mark=call.head)


def _may_have_pipe(call: SpawnCall) -> bool:
    return (
        call.api.gives is Gives.OUTPUT
        or not all(call.options[name].is_never_set for name in ("input", "capture_output"))
        or any(call.options.stream(name) != "other" for name in ("stdin", "stdout", "stderr"))
    )
