from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.dataflow.values import External, Pending, Record, unedited
from spawnlint.facts.environment import bare_environments
from spawnlint.rules.rule import BOTH, Problem, Rewrite, rule
from spawnlint.syntax import forms
from spawnlint.syntax.targets import binder_of, last_name

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.forms import Node


@rule("warning", BOTH, has_fix=True, options=("env",), is_quiet_in_tests=True)
def replaced_environment(call: SpawnCall) -> Iterator[Problem]:
    """`env` has neither `PATH` nor the parent's environment.

    `env` replaces the environment; it does not add to it. The child loses `PATH`, `HOME`, the locale and
    proxy settings, and programs outside the system's folders are no longer found. To keep a child's
    environment small on purpose, give it a `PATH`, write `env={}`, or name a system program by its
    full path.

    The fix spreads the parent's environment first. It is unsafe, since the child then sees every variable.

    Wrong:

    ```python
    import subprocess

    subprocess.run(["make"], env={"CC": "clang"})
    ```

    ```js
    import { execSync } from "node:child_process";

    execSync("make", { env: { CC: "clang" } });
    ```

    Right:

    ```python
    import os
    import subprocess

    subprocess.run(["make"], env={**os.environ, "CC": "clang"})
    ```

    ```js
    import { execSync } from "node:child_process";

    execSync("make", { env: { ...process.env, CC: "clang" } });
    ```
    """
    if records := bare_environments(call):
        parent = "**os.environ" if call.language == "python" else "...process.env"
        yield Problem(
            call.region,
            "`env` replaces the whole environment, so the child has no `PATH`",
            f"start from the parent's: `{{{parent}, …}}`",
            mark=call.head,
            note=(records[0].node.region, "the child gets only this"),
            fix=lambda: _spread_parent(call),
        )


def _spread_parent(call: SpawnCall) -> Rewrite | str:
    """Edits the value of the option itself, since a mapping that it names may have other uses."""
    from spawnlint.fix.edits import lists, surround
    from spawnlint.fix.edits.imports import imported

    given = [found.value for found in call.options["env"].found if found.span]
    if len(given) != 1 or type(value := given[0]) is not Pending:
        return "`env` is set in several places"
    node = value.node
    is_sure = all(type(unedited(each)) is Record for each in call.flow.values(node))
    if call.language == "python":
        environ, changes = imported(node, "os", "environ")
        spread, opening, closing = f"**{environ}", f"{{**{environ}, **", "}"
        if not isinstance(node.form, forms.Name | forms.Member | forms.Call):
            opening, closing = opening + "(", ")}"
        if not is_sure:
            return "`env` may be `None`"
    else:
        if _shadows_process(call, node):
            return "`process` means something else here"
        key = "env: " if node.type == "shorthand_property_identifier" else ""
        spread, opening, closing, changes = "...process.env", key + "{ ...process.env, ...", " }", []
    form = node.form
    if isinstance(form, forms.Mapping):
        changes += lists.prepend_item(node, spread)
    elif isinstance(form, forms.Call) and last_name(form.callee) == "dict" and not form.arguments:
        changes += lists.prepend_item(node, spread.removeprefix("**"))
    else:
        changes += surround(node, opening, closing)
    risk = "the child then sees all of the parent's variables, secrets included"
    return Rewrite("unsafe", "Start from the parent's environment", *changes, risk=risk)


def _shadows_process(call: SpawnCall, at: Node) -> bool:
    names = [node for node in at.tree.nodes_of("process", at.tree.root) if isinstance(node.form, forms.Name)]
    values = (unedited(value) for name in names if binder_of(name) for value in call.flow.local.values(name))
    return any(type(value) is not External or value.path != "process" for value in values)
