"""The helper's text: whole as a file, or its wrapper alone as a private copy."""

from __future__ import annotations

import os
import re
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from spawnlint.catalog.helper import HELPER_MARK, HELPER_WRAPPERS, is_helper
from spawnlint.source.text import parseable
from spawnlint.syntax.languages import language_named
from spawnlint.syntax.parsing import parse

if TYPE_CHECKING:
    from spawnlint.model import Span
    from spawnlint.source.text import Source

HELPER_FORMAT = 2
_RUNTIME = os.path.join(os.path.dirname(os.path.dirname(__file__)), "runtime")
_COPY_MARK = "spawnlint private copy, format"
_JAVASCRIPT_HEADER = f"// {_COPY_MARK} {HELPER_FORMAT}. SPDX-License-Identifier: MIT-0\n"
_PYTHON_HEADER = f"""\
# Passes `input=` as a file. {_COPY_MARK} {HELPER_FORMAT}, licence MIT-0.
if True:  # Lets this import stand anywhere in the file.
    import typing as _typing_

    _InputFileSpawn = _typing_.TypeVar("_InputFileSpawn")


"""


class PrivateCopy(NamedTuple):
    span: Span  # from its header comment to the end of the function, without the last line end
    name: str
    is_unedited: bool


@cache
def helper_text(form: str) -> str:
    """`form` is the extension of one of the helper's forms."""
    name = "_with_input_file.py" if form == ".py" else f"js/with-input-file{form.replace('.mts', '.ts')}"
    with open(os.path.join(_RUNTIME, name), encoding="utf-8") as file:
        return file.read()


def helper_format(data: bytes) -> int | None:
    """The format that a helper file's header gives, or None for any other file."""
    number = re.search(re.escape(HELPER_MARK) + rb"(\d{1,9})", data[:1000])
    return int(number[1]) if number and is_helper(data) else None


def private_copy(dialect: str, name: str) -> str:
    """The wrapper of the helper file, called `name`, without the count of unread bytes."""
    if dialect == "python":
        text, header = helper_text(".py"), _PYTHON_HEADER
        wrapper = HELPER_WRAPPERS["python"]
        start = text.index(f"def {wrapper}(")
        end = text.index("\n\n\n", start) + 1
    else:
        text, header = helper_text(".mjs" if dialect == "javascript" else ".ts"), _JAVASCRIPT_HEADER
        wrapper = HELPER_WRAPPERS["javascript"]
        start = text.rindex("/**", 0, text.index(f"export function {wrapper}"))
        end = text.index("\n}\n", start) + 3
    function = re.sub(r"(?:noteUnread|_note_unread)\((.*\)), .*\)", r"\1", text[start:end])
    return header + function.replace("export ", "", 1).replace(wrapper, name, 1)


def private_copies(source: Source) -> list[PrivateCopy]:
    """Each top-level wrapper that stands under the header of a private copy."""
    headers = list(re.finditer(rf"(?://|#)[^\r\n#/]*{_COPY_MARK} \d".encode(), source.code))
    if not headers:
        return []
    code = parseable(source.code)
    root = parse(next(language_named(source.language).parsers(source.dialect)), code, (0, len(code)))
    starts = {header.start() for header in headers}
    copies, start = [], None
    for node in root.children:
        if node.type == "comment" and node.start_byte in starts:
            start = node.start_byte
        elif start is not None and node.type in ("function_definition", "function_declaration"):
            written = node.child_by_field_name("name")
            name = source.text(written.byte_range) if written else ""
            if name.lstrip("_").startswith(HELPER_WRAPPERS[source.language]):
                span = start, node.end_byte
                is_unedited = _essence(source.text(span)) == _essence(private_copy(source.dialect, name))
                copies.append(PrivateCopy(span, name, is_unedited))
            start = None
        elif node.type not in ("comment", "if_statement"):
            start = None
    return copies


def _essence(text: str) -> str:
    """`text` without what formatters add and remove: spaces, brackets, separators and quotes."""
    return re.sub(r"""[\s(){};,'"]""", "", text)
