from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives
from spawnlint.rules.rule import JAVASCRIPT, Problem, Rewrite, rule

if TYPE_CHECKING:
    from spawnlint.facts.children.child import Child
    from spawnlint.facts.children.collected import Collector
    from spawnlint.facts.children.listener import Listener
    from spawnlint.facts.spawn import SpawnCall

_TAKE_NO_CHUNKS = (("destroy",), ("pause",), ("resume",), ("unref",))


@rule("warning", JAVASCRIPT, has_fix=True, is_quiet_in_tests=True, options=())
def split_characters(call: SpawnCall) -> Iterator[Problem]:
    """Each chunk of output is decoded alone, so a character that spans two chunks is garbled.

    A pipe cuts its bytes anywhere. `setEncoding` keeps the start of a character until the rest arrives.
    Text that goes only into an error message, is searched for ASCII, or is cut to its tail is left alone.

    The fix is safe where every reader of the stream wants only text. It then calls `setEncoding?.(…)`,
    since the emitters that stand in for streams in tests lack that method.

    Wrong:

    ```js
    import { spawn } from "node:child_process";

    const child = spawn("git", ["log"], { stdio: ["ignore", "pipe", "inherit"] });
    let text = "";
    child.stdout.on("data", (chunk) => (text += chunk));
    child.on("error", reject).on("close", () => resolve(text));
    ```

    Right:

    ```js
    import { spawn } from "node:child_process";

    const child = spawn("git", ["log"], { stdio: ["ignore", "pipe", "inherit"] });
    let text = "";
    child.stdout.setEncoding("utf8").on("data", (chunk) => (text += chunk));
    child.on("error", reject).on("close", () => resolve(text));
    ```
    """
    # `exec` and `execFile` set an encoding themselves.
    if call.api.gives is not Gives.PROCESS:
        return
    from spawnlint.facts.children.child import child_of
    from spawnlint.facts.children.collected import collectors_of
    from spawnlint.facts.children.pipes import prints_little

    if not (child := child_of(call)):
        return
    collectors = list(collectors_of(child))
    for collector in collectors:
        listener, stream = collector.listener, collector.stream
        is_decoded = any(use.member == f"{stream}.setEncoding" for use in child.uses)
        site = listener.site if listener else collector.loop
        if site and not is_decoded and _joins_data(child, collector) and not prints_little(call):
            yield Problem(
                site.region,
                "each chunk is decoded alone, so a character that spans two chunks becomes U+FFFD",
                f'call `{stream}.setEncoding("utf8")` first, or join the buffers and decode them once',
                mark=listener.head if listener else collector.stores[0].target.parent.region,
                fix=partial(_set_encoding, child, listener, collectors) if listener else None,
            )


def _joins_data(child: Child, collector: Collector) -> bool:
    from spawnlint.facts.children.purposes import Purpose, purposes_of

    stores = (store for store in collector.stores if store.is_joined_text and not store.keeps_only_tail)
    reads = (read for store in stores for read in store.reads)
    return any(Purpose.DATA in purposes_of(child.flow, read, collector.stream) for read in reads)


def _set_encoding(child: Child, listener: Listener, collectors: list[Collector]) -> Rewrite | str:
    from spawnlint.facts.children.pipes import readers_of
    from spawnlint.fix.edits.listeners import set_encoding, stream_in_statement

    for_text = [each.listener.use for each in collectors if each.listener and each.wants_only_text]
    readers = (each.use for each in readers_of(child, listener.name))
    if child.escapes:
        return "the child is handed to code that may want its output as bytes"
    if not all(use in for_text or use.path[-1:] in _TAKE_NO_CHUNKS for use in readers):
        return "other code takes this stream's chunks as bytes"
    title = "Decode the stream as a whole"
    if stream_in_statement(listener) and not listener.use.is_shared:
        return Rewrite("safe", title, set_encoding(listener, is_optional=True))
    risk = "other streams, or a test's stand-in, may get here too"
    return Rewrite("unsafe", title, set_encoding(listener, is_optional=False), risk=risk)
