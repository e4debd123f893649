"""What a rule is, and what it reports."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.model import Safety, Severity, Span


class Rewrite:
    """A fix that a rule spells out itself."""

    def __init__(self, safety: Safety, title: str, *edits: tuple[Span, str], risk: str | None = None) -> None:
        self.safety, self.title, self.edits, self.risk = safety, title, edits, risk


class Problem:
    def __init__(
        self,
        span: Span,
        message: str,
        help: str,
        *,
        mark: Span | None = None,
        note: tuple[Span | None, str] = (None, ""),
        rewrite: Rewrite | None = None,
        wrap: SpawnCall | None = None,
    ) -> None:
        self.span, self.message, self.help = span, message, help
        self.mark = mark or span  # what to underline
        self.note = note  # another place worth showing
        self.rewrite = rewrite
        self.wrap = wrap  # the fix is to wrap this call in the helper


class Rule:
    """`check` is given each of a file's `subjects`. Its docstring is the rule's documentation."""

    def __init__(
        self,
        code: str,
        check: Callable[[Any], Iterable[Problem]],
        severity: Severity,
        languages: tuple[str, ...],
        *,
        is_default: bool = True,
        has_fix: bool = False,
        subjects: Literal["calls", "kill_guards", "doubts", "ignores"] = "calls",
    ) -> None:
        self.code, self.check, self.severity, self.languages = code, check, severity, languages
        self.is_default, self.has_fix, self.subjects = is_default, has_fix, subjects
        self.name = check.__name__.replace("_", "-")

    @property
    def documentation(self) -> str:
        """Markdown: a one-line summary, why it matters, and wrong and right examples."""
        from inspect import cleandoc

        return cleandoc(self.check.__doc__ or self.name)

    @property
    def summary(self) -> str:
        return (self.check.__doc__ or self.name).partition("\n")[0]
