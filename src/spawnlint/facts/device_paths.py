"""JavaScript: paths in a command that reopen one of the child's standard streams."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from spawnlint.catalog.records import Gives

if TYPE_CHECKING:
    from spawnlint.dataflow.flow import Flow
    from spawnlint.facts.spawn import SpawnCall
    from spawnlint.syntax.tree import Tree

_DEVICE = r"(?<![\w./])/(?:dev/(stdin|stdout|stderr)|(?:dev|proc/self)/fd/([012]))(?![\w/])"
_STREAMS = ("stdin", "stdout", "stderr")
# Commands that only look at a path.
_DOES_NOT_OPEN = r"\s*(?:if\s+)?(?:test|\[\[?|ls|ln|stat|readlink)\s"
# Programs that run the rest elsewhere, or know these paths by name.
_OPENS_ELSEWHERE = (
    r"(?:^|[\s;|&(/])(?:[gmn]?awk|ssh|adb|wsl|(?:docker|podman|kubectl)\s(?:[^;|&]*\s)?(?:run|exec))\s"
)
_SEPARATOR = r"&&|\|\||[;\n]"
# What, before or after the path in shell text, gives its command another stream than Node's.
_PIPE = r"(?<!\|)\|(?!\|)"
_REPLACED = {
    "stdin": (rf"{_PIPE}|<\s*[^\s<]+\s", r"<"),
    "stdout": (r"\$\(|`|(?<![\d>])>\s*[^\s>]+\s", rf"{_PIPE}|(?<![2-9>])>"),
    "stderr": (r"[2&]>\s*[^\s>]+\s", r"[2&]>|\|&"),
}


def device_paths(call: SpawnCall) -> Iterator[tuple[str, str]]:
    """Each path that the child cannot open, because Node made that stream a socket, and the stream."""
    trees = {each.tree for each in (call.node, *call.callers)}
    if call.flow.shortcuts and not any(call.flow.ask(_names_device, tree)[0] for tree in trees):
        return
    from spawnlint.facts.spellings import spellings

    for argv in call.command.argvs:
        words = [spellings(call.flow.brief, item) for item in argv]
        for index, text in ((index, text) for index, word in enumerate(words) for text in word):
            for path in re.finditer(_DEVICE, text):
                stream = path[1] or _STREAMS[int(path[2])]
                earlier_words = "".join(word[0] + " " for word in words[:index])
                if _is_socket(call, stream) and _opens(stream, earlier_words, path):
                    yield path[0], stream


def _names_device(flow: Flow, tree: Tree) -> tuple[bool]:
    return (any(start in tree.code for start in (b"/dev/std", b"/dev/fd", b"/proc/self/fd")),)


def _is_socket(call: SpawnCall, stream: str) -> bool:
    if stream == "stdin" and call.is_wrapped:
        return False
    return call.api.gives is Gives.BUFFERED or call.options.stream(stream) == "pipe"  # `exec` ignores `stdio`


def _opens(stream: str, earlier_words: str, path: re.Match[str]) -> bool:
    """Whether the command around a path opens it, and still has Node's stream then."""
    before, after = path.string[: path.start()], path.string[path.end() :]
    if re.search(_OPENS_ELSEWHERE, earlier_words + before):
        return False
    before, after = re.split(_SEPARATOR, before)[-1], re.split(_SEPARATOR, after)[0]
    earlier, later = _REPLACED[stream]
    return not (
        any(re.match(_DOES_NOT_OPEN, command) for command in (before, earlier_words + before))
        or re.search(earlier, before)
        or re.search(later, after)
    )
