from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Shell
from spawnlint.rules.rule import BOTH, Problem, Rewrite, rule

if TYPE_CHECKING:
    from spawnlint.facts.shells.interpolation import Hole
    from spawnlint.facts.shells.scripts import Script
    from spawnlint.facts.spawn import SpawnCall


@rule("warning", BOTH, has_fix=True, is_quiet_in_tests=True, options=())
def shell_interpolation(call: SpawnCall) -> Iterator[Problem]:
    """A run-time value is built into shell text, where it can split or run commands.

    The shell splits it at spaces and runs whatever follows a `;`. Double quotes and `JSON.stringify` do not
    stop `$(…)`. The text given to `sh -c`, `su -c`, `ssh`, `pwsh -Command` and their kin counts too.

    Not reported:

    - constants, numbers, hashes and temporary names;
    - versions, ids and modes that a tool prints or the operator gives;
    - the program's own paths and settings, inside quotes;
    - a value that is quoted for the place where it stands, by a library or by the project's own function;
    - a value that has passed a pattern, a comparison, a filter, a zod schema or a function that throws;
    - a value whose type is a number, an enum or a few literals;
    - the name of a tool in `which …`, unless it comes from outside the program;
    - shell text itself: a whole command, or a part named `command` or `flags`;
    - code for Windows alone.

    The fix turns one plain command into an argument list, and gives other Python text `shlex.quote`. It is
    not offered where a value may be several words or none, or for a shell builtin or a Windows `.cmd`.

    Wrong:

    ```python
    import subprocess

    subprocess.run(f"cat {name}", shell=True)
    ```

    ```js
    import { execSync } from "node:child_process";

    execSync(`git checkout ${branch}`);
    ```

    Right:

    ```python
    import subprocess

    subprocess.run(["cat", name])
    ```

    ```js
    import { execFileSync } from "node:child_process";

    execFileSync("git", ["checkout", branch]);
    ```
    """
    from spawnlint.facts.shells.scripts import scripts_of

    if not any(script.holes for script in scripts_of(call)):
        return
    from spawnlint.facts.shells.worst_hole import worst_hole

    if found := worst_hole(call):
        hole, script = found
        message, help, note = _message(hole), _help(call, script), (hole.shown.region, _note(hole))
        yield Problem(call.region, message, help, mark=call.head, note=note, fix=lambda: _fix(call, script))


def _fix(call: SpawnCall, script: Script) -> Rewrite | None:
    from spawnlint.fix.edits import shell

    if not script.program and (changes := shell.to_argument_list(call)):
        risk = "values are no longer split or expanded, and a missing program gives another error"
        return Rewrite(
            "unsafe", "pass an argument list", *changes, risk=risk, drops=shell.replaced_names(call)
        )
    if call.language == "python" and (changes := shell.with_values_quoted(call)):
        risk = "the value is no longer split or expanded, and the quoting is wrong for Windows"
        return Rewrite("unsafe", "quote with `shlex.quote`", *changes, risk=risk)
    return None


def _note(hole: Hole) -> str:
    from spawnlint.catalog.origins import Origin

    return {
        Origin.OWN_PATH: "this path may hold a space",
        Origin.SETTING: "this setting may hold a space",
        Origin.DATA: "this comes from a file or another program",
        Origin.ARGUMENT: "this comes from the user",
        Origin.THIRD_PARTY: "someone else may choose this value",
    }.get(hole.danger or Origin.UNKNOWN, "this value")


def _message(hole: Hole) -> str:
    from spawnlint.catalog.origins import Origin

    if hole.position.quote and hole.is_already_quoted:
        return "a value is escaped for the shell, but not for the quotes that it stands in"
    if hole.position.quote == '"':
        return "a value is built into shell text, and double quotes do not stop `$(…)` or backticks"
    if hole.position.quote == "'":
        return "a value is built into shell text, and a `'` in it ends the quotes around it"
    if hole.danger in (Origin.OWN_PATH, Origin.SETTING):
        return "an unquoted value is built into shell text, which splits it at spaces"
    return "an unquoted value is built into shell text, where it can split or run commands"


def _help(call: SpawnCall, script: Script) -> str:
    from spawnlint.catalog.shells import WITHOUT_SHELL, Dialect
    from spawnlint.facts.shells.sketches import needs_shell, sketches

    is_python, program = call.language == "python", script.program
    if script.dialect is not Dialect.POSIX:
        return "pass the value in `env`, and name that variable in the text"
    if program and "sh" not in program.names:
        return "quote the value with " + ("`shlex.quote`" if is_python else "a package such as shell-quote")
    if program:
        return 'write `"$1"` in the script, and pass the value after it: `"-c", script, "sh", value`'
    if any(map(needs_shell, sketches(call.flow.brief, script.text))):
        by_name = 'pass the value in `env`, and write `"$NAME"` in the text'
        return "quote the value with `shlex.quote`, outside any quotes" if is_python else by_name
    if call.api.shell is Shell.OPTION:
        return f"pass an argument list, without `{'shell=True' if is_python else 'shell'}`"
    function = WITHOUT_SHELL.get(call.api.path, "subprocess.run" if is_python else "execFile")
    return f"pass an argument list to `{function.removeprefix('child_process.')}`"
