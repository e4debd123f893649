"""What a rule is, and what it reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from spawnlint.fix.edits import Change
    from spawnlint.model import Safety, Severity
    from spawnlint.source.text import Region


class Rewrite:
    """A rule's fix: changes to one file, from `spawnlint.fix.edits`. An unsafe one says its `risk`.

    `drops` are imported names that the changes stop using. The import goes if nothing else uses it.
    `scripts` are paths that the command names: the fix is unsafe if one of them needs a stream as its stdin.
    """

    def __init__(
        self,
        safety: Safety,
        title: str,
        *changes: Change,
        risk: str | None = None,
        drops: tuple[str, ...] = (),
        scripts: tuple[str, ...] = (),
    ) -> None:
        self.safety, self.title, self.changes, self.risk, self.drops = safety, title, changes, risk, drops
        self.scripts = scripts


class Problem:
    def __init__(
        self,
        region: Region,
        message: str,
        help: str,
        *,
        mark: Region | None = None,
        note: tuple[Region | None, str] = (None, ""),
        fix: Callable[[], Rewrite | str | None] | None = None,
    ) -> None:
        self.region, self.message, self.help = region, message, help
        self.mark = mark or region  # what to underline
        self.note = note  # another place worth showing
        self.spawned_at: Region | None = None  # the real spawn, where that is in an imported file
        # Called only when fixes are wanted. Text in place of a fix says why it is held back.
        self.fix = fix


PYTHON, JAVASCRIPT = ("python",), ("javascript",)
BOTH = PYTHON + JAVASCRIPT
Check = Callable[[Any], Iterable[Problem]]
Subjects = Literal["calls", "kill_guards", "gaps", "ignores", "helpers"]


class Rule:
    """`check` is given each of a file's `subjects`. Its docstring is the rule's documentation."""

    def __init__(
        self,
        check: Check,
        severity: Severity,
        languages: tuple[str, ...],
        has_fix: bool,
        subjects: Subjects,
        options: tuple[str, ...] | None,
        is_quiet_in_tests: bool,
    ) -> None:
        self.check, self.severity, self.languages = check, severity, languages
        self.has_fix, self.subjects, self.options = has_fix, subjects, options
        self.is_quiet_in_tests = is_quiet_in_tests
        *folders, file_name = check.__module__.split(".")
        self.code, self.is_default = file_name[:6].upper(), "opt_in" not in folders
        self.name = check.__name__.replace("_", "-")

    @property
    def documentation(self) -> str:
        """Markdown: a one-line summary, why it matters, and wrong and right examples."""
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or self.name)

    @property
    def summary(self) -> str:
        return (self.check.__doc__ or self.name).partition("\n")[0]


def rule(
    severity: Severity,
    languages: tuple[str, ...],
    *,
    has_fix: bool = False,
    subjects: Subjects = "calls",
    options: tuple[str, ...] | None = None,
    is_quiet_in_tests: bool = False,
) -> Callable[[Check], Rule]:
    """Makes a function a rule. Its file's name gives the code, and its folder whether it is opt-in.

    `options` lets the prefilter pass over a blocking call that has no shell: the rule promises to report
    one only if it is given one of these options. With None, the rule may report any call.
    """
    return lambda check: Rule(check, severity, languages, has_fix, subjects, options, is_quiet_in_tests)
