from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import PYTHON, Problem, rule

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", PYTHON, options=("preexec_fn",), is_quiet_in_tests=True)
def preexec_function(call: SpawnCall) -> Iterator[Problem]:
    """`preexec_fn` is used where an option does the same, or beside threads.

    The function runs between `fork` and `exec`. If it needs a lock that another thread held at the fork, the
    child never starts and the parent waits for ever. It also rules out the faster `vfork`. Threads count
    where the file, or a module of the project that it imports, names them.

    Wrong:

    ```python
    import os
    import subprocess

    subprocess.run(["make"], preexec_fn=os.setsid)
    ```

    Right:

    ```python
    import subprocess

    subprocess.run(["make"], start_new_session=True)
    ```
    """
    option = call.options["preexec_fn"]
    if not option.set_at or option.is_never_set:
        return
    from spawnlint.facts.preexec import equivalent_options, has_known_function, thread_use

    if options := equivalent_options(call):
        message = "`preexec_fn` can deadlock the child once a thread runs, and an option does the same"
        note = option.set_at, "`preexec_fn` is set here"
        yield Problem(call.region, message, f"use {' and '.join(options)}", mark=call.head, note=note)
    elif has_known_function(call) and (threads := thread_use(call)):
        message = "`preexec_fn` can deadlock the child, because this program uses threads"
        help = "do that work in the child, or in a launcher such as `prlimit`, `nice` or `setpriv`"
        yield Problem(call.region, message, help, mark=call.head, note=(threads, "threads are used here"))
