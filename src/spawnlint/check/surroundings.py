"""All that a check asks of the disk besides its file and imports, in one object that a cache can watch."""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, TypeVar

from spawnlint.modules.disk import is_inside
from spawnlint.project.generated import is_generated, names_its_source, text_shows_generated
from spawnlint.project.git import repository_of
from spawnlint.project.reading import read_or_none

if TYPE_CHECKING:
    from spawnlint.check.outcome import Question
    from spawnlint.source.text import Source

Answer = TypeVar("Answer")


class Surroundings:
    def stream_need(self, folder: str, scripts: Iterable[str]) -> str | None:
        """Why one of the scripts needs a stream."""
        from spawnlint.catalog.streams import stream_need_in
        from spawnlint.check.scripts import located

        for script, path in located(folder, scripts):
            text = read_or_none(path)
            if text and (word := stream_need_in(text.decode(errors="replace"))):
                return f"{script} needs a stream for `{word}`"
        return None

    def is_generated(self, source: Source) -> bool:
        return is_generated(source.path, source.data)

    def leaves_project(self, path: str) -> bool:
        """Whether writing to `path` would follow a link out of the repository, or the working directory."""
        real, working = os.path.realpath(path), os.getcwd()
        if real == path:
            return False
        start = working if is_inside(path, working) else os.path.dirname(path)
        return not real.startswith(os.path.join(os.path.realpath(repository_of(start) or start), ""))

    def text_shows_generated(self, path: str, raw: bytes) -> bool:
        return text_shows_generated(path, raw)


class RecordedSurroundings(Surroundings):
    """Notes each question in a form that `answer_to` can ask again."""

    def __init__(self) -> None:
        self.questions: dict[Question, None] = {}

    def _note(self, answer: Answer, method: str, *arguments: object) -> Answer:
        self.questions[method, arguments, answer] = None
        return answer

    def stream_need(self, folder: str, scripts: Iterable[str]) -> str | None:
        scripts = tuple(scripts)
        return self._note(super().stream_need(folder, scripts), "stream_need", folder, scripts)

    def is_generated(self, source: Source) -> bool:
        return self._note(super().is_generated(source), "is_generated", source.path)

    def leaves_project(self, path: str) -> bool:
        return self._note(super().leaves_project(path), "leaves_project", path)

    def text_shows_generated(self, path: str, raw: bytes) -> bool:
        answer = text_shows_generated(path, raw)
        return self._note(answer, "text_shows_generated", path) if names_its_source(path, raw) else answer


def answer_to(method: str, arguments: tuple[Any, ...]) -> object:
    if method == "text_shows_generated":
        return text_shows_generated(arguments[0], read_or_none(arguments[0]) or b"")
    return is_generated(*arguments) if method == "is_generated" else getattr(SURROUNDINGS, method)(*arguments)


SURROUNDINGS = Surroundings()
