"""Every guess that is made from a name. Each is a last resort, for when the code itself is not in view."""

from __future__ import annotations

import re
from collections.abc import Sequence
from enum import Enum, auto


class Content(Enum):
    """What a name says that its value is."""

    NUMBER = auto()
    TOKEN = auto()  # one word that a tool made, or one of a few: a hash, a version, an id, a mode
    SHELL_TEXT = auto()  # meant to be split or run
    WORDS = auto()  # several arguments, or a glob
    FREE_TEXT = auto()  # anyone may have chosen it


# By the last two words of the name if they are listed, or else by the last.
_CONTENTS = {
    Content.NUMBER: "pid pids ppid pgid processid sig signal",
    Content.TOKEN: """sha hash commit digest version versions tag id ids uuid uid gid baseref timestamp
        number num port ports count timeout duration interval iterations retries depth limit size
        channel arch platform model models region mode type kind level strategy priority
        repo owner org package packages packagename app service project""",
    Content.SHELL_TEXT: "cmd cmds command commands cmdline commandline cmdstr script flag flags opts options",
    Content.WORDS: "args argv arguments params argstr argsstr extra extras glob globs pattern patterns",
    Content.FREE_TEXT: """branch branches branchname headref refname title body message msg subject comment
        author file files filename filenames query prompt""",
}
_BY_WORD = {word: content for content, words in _CONTENTS.items() for word in words.split()}
_PREPOSITIONS = ("for", "of", "by", "per")


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def _is_like(pattern: str, name: str) -> bool:
    return re.fullmatch(pattern, " ".join(_words(name))) is not None


def content_of(name: str) -> Content | None:
    words = _words(name)
    # `files_for_app` are files.
    words = words[: next((at for at, word in enumerate(words) if at and word in _PREPOSITIONS), None)]
    return _BY_WORD.get("".join(words[-2:])) or _BY_WORD.get("".join(words[-1:]))


def may_be_several_words(name: str) -> bool:
    is_plural = _is_like(r".*(?:[^sua]s|list)", name)
    return is_plural or content_of(name) in (Content.SHELL_TEXT, Content.WORDS)


def is_argument_list(name: str) -> bool:
    pattern = r"(?i)(?:args?|argv|arguments|params|parameters|flags|list|files|rest|cmd|command)\d*$"
    return re.search(pattern, name) is not None


def is_request(name: str) -> bool:
    return _is_like(r"req|request", name)


def is_input(parameter: str) -> bool:
    """A handler's parameter, whose fields the sender fills."""
    return _is_like(r"(?:.* )?(?:args|arguments|params|input|payload|event|data|body|message|msg)", parameter)


def quotes_for_shell(function: str) -> bool:
    shell, verb = r"(?:shell|sh|shlex|bash|posix|cmd|args?|argument)", r"(?:quote|escape)"
    return _is_like(rf"quote|(?:\w+ )?{shell} ?{verb}(?: \w+)?|{verb} ?(?:for )?{shell} ?(?:\w+)?", function)


def tests_safety(function: str) -> bool:
    """True for a value that is safe."""
    return _is_like(r"is (?:valid|safe|allowed)(?: .*)?|validate(?: .*)?", function)


def asserts_safety(function: str) -> bool:
    """Raises for a value that is not."""
    return _is_like(r"(?:assert|ensure|require|check) (?:valid|safe)(?: .*)?|validate(?: .*)?", function)


def never_returns(function: str) -> bool:
    return _is_like(r"die|fatal|abort|bail|fail|panic|exit", function)


def means_windows(name: str) -> bool:
    return _is_like(
        r"(?:(?:is|on|running on|is on) )?(?:os )?(?:ms ?)?(?:win|windows)(?: os| platform)?", name
    )


def mentions_system(name: str) -> bool:
    """Only says where a closer look is worth its cost."""
    return _is_like(
        r"(?:.* )?(?:win|windows|mswindows|nt|posix|unix|linux|platform|system|os|shell)(?: .*)?", name
    )


def is_message_function(name: str) -> bool:
    """It only shows its arguments to a person, as `print`, `console.warn` and `logger.debug` do."""
    pattern = (
        r"(?i)_*(?:e?print\w*|log\w*|\w*log|trace|debug\w*|info|warn(?:ing)?|error|exception|critical|echo)"
    )
    return re.fullmatch(pattern, name) is not None


def is_brief_command(words: Sequence[str]) -> bool:
    """It prints a few lines at most, whatever it is given. `words` starts with the program."""
    programs = """which where true false sleep kill pkill taskkill mkdir touch chmod uname whoami hostname
        pwd pbcopy clip"""
    return bool(words) and (
        words[0].rpartition("/")[2] in programs.split() or list(words[1:]) == ["--version"]
    )
