"""Rules about waiting for a child and ending it."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.rules.rule import Problem

if TYPE_CHECKING:
    from spawnlint.facts.child import Child
    from spawnlint.facts.spawn import SpawnCall

_OR_RUN_BOUNDED = ", or use `spawnlint.runtime.run_bounded`"


def undrained_pipe(call: SpawnCall) -> Iterator[Problem]:
    """The program waits for a child while nobody reads its piped output.

    A pipe holds some tens of kilobytes. Once it is full the child blocks, and a parent that is waiting
    for it, or reading its other pipe to the end, waits for ever. Node's `spawn` pipes both streams unless
    told otherwise. In Python, `spawnlint.runtime.run_bounded` drains both, within a bound.

    Wrong:

    ```python
    from subprocess import PIPE, Popen

    child = Popen(["git", "log"], stdout=PIPE)
    child.wait()
    log = child.stdout.read()
    ```

    ```js
    import { spawn } from "node:child_process";

    spawn("make").on("error", fail).on("close", done);
    ```

    Right:

    ```python
    from subprocess import PIPE, Popen

    child = Popen(["git", "log"], stdout=PIPE)
    log, _ = child.communicate()
    ```

    ```js
    import { spawn } from "node:child_process";

    spawn("make", { stdio: "inherit" }).on("error", fail).on("close", done);
    ```
    """
    if call.api.gives not in ("status", "process", "asyncio"):
        return
    child = call.own_child
    if call.api.gives != "status" and not (child and child.uses):
        return
    streams = {name: call.options.stream(name) for name in ("stdout", "stderr")}
    piped = [name for name, kind in streams.items() if kind in ("pipe", "sometimes")]
    if not child:
        stuck, help = piped, "use `subprocess.run`, which reads them, or `DEVNULL`"
    elif call.language == "python":
        stuck = [name for name in piped if _can_fill(child, name, piped, streams[name] == "pipe")]
        help = "read both streams at once with `communicate()`" + _OR_RUN_BOUNDED
    else:
        stuck = [name for name in piped if _is_unread_until_the_end(child, name)]
        help = 'read it, call `.resume()` on it, or set its `stdio` to `"ignore"` or `"inherit"`'
    if stuck:
        message = f"nobody reads the child's {' or '.join(stuck)} in time, so it hangs once the pipe is full"
        yield Problem(call.span, message, help, mark=call.head)


def _can_fill(child: Child, stream: str, piped: list[str], is_always_piped: bool) -> bool:
    """The program blocks, on the child or on the other pipe, before anything relieves this one."""
    blocks = [wait for wait in child.waits if wait.blocks_without_reading]
    reads = [read for other in piped if other != stream for read in child.reads_to_end(other)]
    readers = [*child.touches(stream), *(wait for wait in child.waits if wait.name == "communicate")]
    if readers and not is_always_piped:
        return False  # the same condition may decide on the pipe and on the reading
    relief = [*readers, *child.possible_kills]
    return any(not any(block.can_follow(earlier) for earlier in relief) for block in (*blocks, *reads))


def _is_unread_until_the_end(child: Child, stream: str) -> bool:
    touches = child.touches(stream)
    return any(
        not touches or ((awaited := listener.awaited) and all(map(awaited.always_precedes, touches)))
        for listener in child.end_listeners
    )


def timeout_without_kill(call: SpawnCall) -> Iterator[Problem]:
    """`wait` or `communicate` has a timeout, and the child is left running when it expires.

    Unlike `subprocess.run`, these only raise; so does `asyncio.wait_for`. Leaving `with Popen(…)` then
    waits without any limit. `spawnlint.runtime.run_bounded` ends the child, and all that it started.

    Wrong:

    ```python
    from subprocess import Popen

    child = Popen(["ping", "host"])
    child.wait(timeout=5)
    ```

    Right:

    ```python
    from subprocess import Popen, TimeoutExpired

    child = Popen(["ping", "host"])
    try:
        child.wait(timeout=5)
    except TimeoutExpired:
        child.kill()
        child.wait()
    ```
    """
    child = call.own_child
    if not child or child.is_stopped_elsewhere:
        return
    for wait in child.waits:
        if not wait.has_timeout or any(wait.can_follow(kill) for kill in child.possible_kills):
            continue
        later = [*child.possible_kills, *(other for other in child.waits if other.name != "poll")]
        if not wait.is_retried and not any(wait.is_followed_on_timeout_by(event) for event in later):
            message = f"when `{wait.name}` times out, the child is left running"
            help = "catch the timeout, then `kill()` the child and wait for it" + _OR_RUN_BOUNDED
            yield Problem(wait.span, message, help, mark=wait.head, note=(call.head, "started here"))


def timeout_orphans(call: SpawnCall) -> Iterator[Problem]:
    """A shell command with several parts has a timeout, which kills only the shell.

    What the shell started may live on, holding ports, locks and the output pipes. In Python,
    `spawnlint.runtime.run_bounded` ends the whole tree.

    Wrong:

    ```python
    import subprocess

    subprocess.run("make | tee log", shell=True, timeout=60)
    ```

    ```js
    import { execSync } from "node:child_process";

    execSync("cd web && npm test", { timeout: 60_000 });
    ```

    Right:

    ```python
    from spawnlint.runtime import run_bounded

    run_bounded(["sh", "-c", "make | tee log"], timeout=60)
    ```

    ```js
    import { execFileSync } from "node:child_process";

    execFileSync("npm", ["test"], { cwd: "web", timeout: 60_000 });
    ```
    """
    if call.api.has_timeout:
        has_timeout = bool(call.options["timeout"].set_at)
    else:
        child = call.own_child
        kills_only_shell = child and child.kills and len(child.kills) == len(child.possible_kills)
        has_timeout = bool(child and kills_only_shell and any(wait.has_timeout for wait in child.waits))
    if has_timeout and call.command.has_several_parts:
        message = "the timeout kills only the shell, and the commands that it started may live on"
        help = "run one program without a shell"
        help += (
            _OR_RUN_BOUNDED if call.language == "python" else ", or spawn it `detached` and kill its group"
        )
        yield Problem(call.span, message, help, mark=call.head)


def kill_without_reap(call: SpawnCall) -> Iterator[Problem]:
    """`kill()` or `terminate()` has no wait after it.

    Both return at once. The child may still hold its files and ports, and once it has ended it stays a
    zombie until something waits for it. Leaving `with Popen(…)` waits, and so does
    `spawnlint.runtime.run_bounded`.

    Wrong:

    ```python
    from subprocess import Popen

    server = Popen(["server"])
    run_tests()
    server.terminate()
    ```

    Right:

    ```python
    from subprocess import Popen

    server = Popen(["server"])
    run_tests()
    server.terminate()
    server.wait()
    ```
    """
    child = call.own_child
    if not child or child.is_asyncio or child.is_context_managed:  # asyncio reaps by itself
        return
    for kill in child.kills:
        reapers = [*child.waits, *(event for event in child.possible_kills if event.name == "pid")]
        is_last = not any(other.comes_after(kill) for other in child.kills)
        is_reaped = any(
            w.name != "poll" and not w.has_timeout and w.always_precedes(kill) for w in child.waits
        )
        if (
            kill.name != "send_signal"
            and is_last
            and not is_reaped
            and not any(event.can_follow(kill) for event in reapers)
        ):
            message = f"nothing waits after `{kill.name}()`, so the child lingers, at last as a zombie"
            yield Problem(kill.span, message, "call `wait()` after it" + _OR_RUN_BOUNDED, mark=kill.head)


def no_timeout(call: SpawnCall) -> Iterator[Problem]:
    """A blocking spawn has no timeout.

    A child that hangs then hangs its parent, with no word of why. In Python,
    `spawnlint.runtime.run_bounded` also ends what the child started.

    Wrong:

    ```python
    import subprocess

    subprocess.run(["make"])
    ```

    Right:

    ```python
    import subprocess

    subprocess.run(["make"], timeout=600)
    ```
    """
    if call.api.blocking and not call.is_configured and call.options["timeout"].is_never_set:
        help = "set `timeout`" if call.api.has_timeout else "use `subprocess.run` with `timeout`"
        help += _OR_RUN_BOUNDED if call.language == "python" else ""
        yield Problem(
            call.span,
            f"`{call.name}` has no timeout, so a stuck child blocks it for ever",
            help,
            mark=call.head,
        )
