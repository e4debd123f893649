"""Turning the codes, prefixes and names that users write into rules."""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from spawnlint.model import SpawnlintError
from spawnlint.rules import DEFAULT_CODES, NAMES, RULES

_CODES_BY_NAME = {name: code for code, name in NAMES.items()}


def exact_code(selector: str) -> str | None:
    return selector if selector in RULES else _CODES_BY_NAME.get(selector)


def matching(selector: str) -> set[str]:
    """Every rule that a selector names, opt-in ones included. Empty for an unknown one."""
    if code := exact_code(selector):
        return {code}
    return {
        code
        for code in RULES
        if selector == "ALL" or (selector.startswith("SPW") and code.startswith(selector))
    }


def resolve(selectors: Iterable[str], *, turning_on: bool) -> set[str]:
    """A prefix turns off every rule under it, but turns on only the default ones."""
    codes = set()
    for selector in selectors:
        if not (matched := matching(selector)):
            raise SpawnlintError(
                f"unknown rule {selector!r}{did_you_mean(selector, [*RULES, *_CODES_BY_NAME, 'ALL'])}"
            )
        is_prefix = selector != "ALL" and not exact_code(selector)
        codes |= matched & DEFAULT_CODES if turning_on and is_prefix else matched
    return codes


def choose(
    current: frozenset[str], select: Sequence[str] | None, extend: Sequence[str], ignore: Sequence[str]
) -> frozenset[str]:
    """One layer of selection. As in ruff, the narrower selector wins, and `ignore` wins a tie."""
    codes = set(current if select is None else ())
    steps = [(selector, True) for selector in (*(select or ()), *extend)] + [
        (selector, False) for selector in ignore
    ]
    for selector, turning_on in sorted(
        steps, key=lambda step: 0 if step[0] == "ALL" else len(exact_code(step[0]) or step[0])
    ):
        matched = resolve([selector], turning_on=turning_on)
        codes = codes | matched if turning_on else codes - matched
    return frozenset(codes)


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    from difflib import get_close_matches

    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(word.lower().replace("_", "-"), by_lower_case, n=1)
    return f"; did you mean {by_lower_case[close[0]]!r}?" if close else ""
