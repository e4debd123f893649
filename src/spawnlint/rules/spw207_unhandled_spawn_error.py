from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.forward import parameters_of
from spawnlint.dataflow.forward_uses import promise_around
from spawnlint.facts.child import own_child_of
from spawnlint.rules.rule import JAVASCRIPT, Problem, Rewrite, rule
from spawnlint.syntax.targets import last_name

if TYPE_CHECKING:
    from spawnlint.facts.child import Child
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", JAVASCRIPT, has_fix=True, is_quiet_in_tests=True, options=())
def unhandled_spawn_error(call: SpawnCall) -> Iterator[Problem]:
    """`spawn` has no `error` listener, so a missing program crashes the parent.

    The failure comes later, as an event, and no `try` around the call can catch it. `events.once` listens
    for it. A `cwd` that is missing and a `signal` that is aborted crash the parent in the same way.

    A program is taken to be there if it is `process.execPath` or the shell, if it was looked for or run just
    before, or if it is `node` or `bash` and no `catch` shows doubt of that.

    Inside a promise that waits for the child, the fix rejects that promise. It is unsafe, since a caller
    may swallow the rejection.

    Wrong:

    ```js
    import { spawn } from "node:child_process";

    spawn("xdg-open", [url], { stdio: "ignore" }).unref();
    ```

    Right:

    ```js
    import { spawn } from "node:child_process";

    spawn("xdg-open", [url], { stdio: "ignore" }).on("error", report).unref();
    ```
    """
    from spawnlint.facts.start_failure import cause_of_error, is_in_try

    child = own_child_of(call) if call.api.emits_error or call.api.path == "child_process.fork" else None
    if child and not child.handles_errors_of() and (cause := cause_of_error(call)):
        message = f"`{call.name}` has no `error` listener, so {cause.value} crashes this process"
        if is_in_try(call):
            message += "; the `try` around it will not catch that"
        help = 'add `.on("error", …)`, or await `events.once(child, "close")`'
        yield Problem(call.region, message, help, mark=call.head, fix=lambda: _reject(child))


def _reject(child: Child) -> Rewrite | str | None:
    from spawnlint.fix.edits import insert, insert_statement_after, string, surround

    waiting = (each for each in child.end_listeners if each.callback and promise_around(each.site.owner))
    if not (listener := next(waiting, None)):
        return None
    executor, tree = listener.site.owner, listener.site.tree
    parameters, changes = parameters_of(executor), []
    if len(parameters) > 1:
        reject = last_name(getattr(parameters[1].form, "target", parameters[1]))
    elif parameters and not tree.find("reject", executor):
        is_bare = executor.raw.child_by_field_name("parameter") is not None
        reject, changes = "reject", [*surround(parameters[0], "(" * is_bare, ", reject" + ")" * is_bare)]
    else:
        reject = ""
    if not reject:
        return "the promise has no `reject` to call"
    listening = f".on({string(tree, 'error')}, {reject})"
    if child.variable and child.variable.owner is executor:
        changes.append(insert_statement_after(child.variable, child.variable.text + listening))
    else:
        changes.append(insert(tree, listener.site.end, listening))
    risk = "a crash becomes a rejection, which a caller may swallow"
    return Rewrite(
        "unsafe", "Reject the promise on `error`", *(each for each in changes if each.text), risk=risk
    )
