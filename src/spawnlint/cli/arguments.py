"""Reading the command line."""

from __future__ import annotations

from types import SimpleNamespace
from typing import TYPE_CHECKING, Any, cast

from spawnlint.cli.flags import FLAGS, Flag
from spawnlint.model import SpawnlintError
from spawnlint.rules.selection import did_you_mean

if TYPE_CHECKING:
    from argparse import Namespace

_QUESTIONS = {"-h": "help", "--help": "help", "--version": "version"}


def parse_arguments(argv: list[str]) -> Namespace:
    """Each flag's value under its name, and `paths`, `help` and `version`."""
    values: dict[str, Any] = {flag.attribute: flag.default for flag in FLAGS.values()}
    values |= {"paths": [], "help": False, "version": False}
    words = iter(argv)
    for word in words:
        if word == "--":
            values["paths"] += words
        elif word in _QUESTIONS:
            values[_QUESTIONS[word]] = True
            break
        elif not _is_flag(word):
            values["paths"].append(word)
        else:
            name, equals, text = word.partition("=")
            if not (flag := FLAGS.get(name)):
                raise SpawnlintError(f"unknown flag {name}{did_you_mean(name, FLAGS) or '; see --help'}")
            if flag.is_switch and equals:
                raise SpawnlintError(f"{name} takes no value")
            if not flag.is_switch and not equals and _is_flag(text := next(words, "--")):
                raise SpawnlintError(f"{name} needs {flag.value or ' or '.join(flag.choices)} after it")
            values[flag.attribute] = flag.is_switch or _value(flag, text, values[flag.attribute])
    arguments = cast("Namespace", SimpleNamespace(**values))
    if conflict := _conflict(arguments):
        raise SpawnlintError(conflict)
    return arguments


def _is_flag(word: str) -> bool:
    return word.startswith("-") and word != "-"


def _value(flag: Flag, text: str, so_far: list[str] | None) -> str | list[str]:
    if flag.is_list:
        return [*(so_far or ()), *(item.strip() for item in text.split(",") if item.strip())]
    if flag.choices and text not in flag.choices:
        raise SpawnlintError(f"{flag.name} takes one of {', '.join(flag.choices)}, not {text!r}")
    return text


def _conflict(arguments: Namespace) -> str | None:
    if arguments.paths == ["-"] and not arguments.stdin_filename:
        return "- needs --stdin-filename NAME, which tells the language and the configuration"
    if ("-" in arguments.paths or arguments.stdin_filename) and arguments.paths not in ([], ["-"]):
        return "standard input cannot be checked together with other paths"
    if arguments.config and arguments.isolated:
        return "--config and --isolated contradict each other"
    if arguments.baseline and arguments.no_baseline:
        return "--baseline and --no-baseline contradict each other"
    if arguments.statistics and arguments.output_format not in ("text", "concise", "json"):
        return f"--statistics has no {arguments.output_format} form"
    if arguments.list_spawns and arguments.output_format not in ("text", "concise", "json"):
        return f"--list-spawns has no {arguments.output_format} form"
    if arguments.list_spawns and (
        arguments.fix or arguments.diff or arguments.statistics or arguments.write_baseline
    ):
        return "--list-spawns reports no findings: leave out --fix, --diff, --statistics and --write-baseline"
    if arguments.diff and arguments.output_format not in ("text", "concise"):
        return f"--diff prints a patch, which has no {arguments.output_format} form"
    if arguments.write_baseline and (arguments.fix or arguments.diff or arguments.changed_since):
        return (
            "--write-baseline records the whole project as it is: leave out --fix, --diff and --changed-since"
        )
    return None
