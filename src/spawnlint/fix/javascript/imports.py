"""Importing the helper in JavaScript and TypeScript, in the file's own style."""

from __future__ import annotations

import os
import re
from typing import TYPE_CHECKING

from spawnlint.catalog.helper import HELPER_WRAPPERS, JAVASCRIPT_HELPER_EXTENSIONS
from spawnlint.fix.disk import JAVASCRIPT_STEM
from spawnlint.fix.header import Header, free_name, is_only_called, text_of
from spawnlint.fix.helper_files import is_helper_file, missing_helper
from spawnlint.fix.javascript.placement import form_at, place
from spawnlint.fix.javascript.specifier import specifier
from spawnlint.fix.javascript.usage import Usage
from spawnlint.fix.plan import HeldBack, HelperImport, Insertion

if TYPE_CHECKING:
    from tree_sitter import Node as RawNode

    from spawnlint.settings import Settings
    from spawnlint.syntax.tree import Tree

_WRAPPER = HELPER_WRAPPERS["javascript"]
_PLAIN_REQUIRE = (
    r"""(?:(?:const|let|var)\b[^=()]*=\s*)?require\((['"])[^'"]*\1\)(?:\.[\w$]+)*"""
    r"(?: as typeof import\([^()]*\))?\s*;?"
)
_OWN_MODULE = r"""['"]((?:[.~#]|@/)[^'"]*)['"]"""


def helper_import(tree: Tree, path: str, settings: Settings) -> HelperImport:
    if tree.source.container and _script_count(tree) > 1:
        raise HeldBack("the component has several scripts")
    header = Header(tree, lambda raw: _is_in_header(tree, raw))
    if name := _imported_name(header, os.path.dirname(path)):
        return HelperImport(name)
    usage = Usage(tree, path)
    if not usage.uses_import and _declares_require(tree):
        raise HeldBack("the file has a `require` of its own")
    helper = place(usage, settings.javascript_helper)
    name = free_name(tree, _WRAPPER, "")
    statement = _statement(header, usage, name, specifier(usage, helper))
    new_file = missing_helper(helper, form_at(helper, usage.uses_import))
    return HelperImport(name, _insertion(header, statement), new_file)


def _script_count(tree: Tree) -> int:
    data = tree.source.data
    return data.lower().count(b"<script") + data.lstrip().startswith(b"---")


def _is_in_header(tree: Tree, raw: RawNode) -> bool:
    if raw.type == "import_statement" or _is_directive(raw):
        return True
    return (
        raw.end_byte - raw.start_byte < 2000 and re.fullmatch(_PLAIN_REQUIRE, text_of(tree, raw)) is not None
    )


def _is_directive(raw: RawNode) -> bool:
    return raw.type == "expression_statement" and raw.named_children[0].type == "string"


def _declares_require(tree: Tree) -> bool:
    declares = re.compile(rb"\b(?:var|let|const|function)\s+\Z")
    for offset in tree.find("require", tree.root):
        before = tree.code[max(0, offset - 20) : offset]
        if (
            declares.search(before)
            and b"declare " not in before
            and (name := tree.at(offset)).type == "identifier"
        ):
            if name.parent.owner is tree.root:
                return True
    return False


def _imported_name(header: Header, folder: str) -> str | None:
    for statement in header.statements:
        text = header.text(statement)
        bound = _WRAPPER in text and re.search(rf"[{{,]\s*{_WRAPPER}(?:(?: as |: ?)([\w$]+))?\s*[,}}]", text)
        if bound and not text.startswith("import type") and (module := re.search(r"""['"](.*?)['"]""", text)):
            stem = os.path.join(folder, re.sub(r"\.[cm]?[jt]s$", "", module[1]))
            is_ours = stem.endswith(JAVASCRIPT_STEM) and not module[1].startswith(".")  # a path alias
            if is_ours or any(is_helper_file(stem + extension) for extension in JAVASCRIPT_HELPER_EXTENSIONS):
                name = bound[1] or _WRAPPER
                if name.startswith(_WRAPPER) and is_only_called(header.tree, name, statement):
                    return name
    return None


def _statement(header: Header, usage: Usage, name: str, module: str) -> str:
    """Without its semicolon."""
    texts = [header.text(raw) for raw in header.statements if not _is_directive(raw)]
    sample = "\n".join(texts) or header.tree.code.decode(errors="replace")
    quoted = re.search(r"""(?:from|import|require\()\s*(['"])""", sample) or re.search(
        r"""[(:=] ?(['"])""", sample
    )
    quote = quoted[1] if quoted else '"'
    pad = "" if re.search(r"(?:import|const|let|var) ?\{[\w$]", sample) else " "
    names = _WRAPPER if name == _WRAPPER else f"{_WRAPPER}{' as ' if usage.uses_import else ': '}{name}"
    pattern, literal = f"{{{pad}{names}{pad}}}", f"{quote}{module}{quote}"
    if usage.uses_import:
        return f"import {pattern} from {literal}"
    keyword = "var" if texts and all(text.startswith("var") for text in texts) else "const"
    types = f" as typeof import({literal})" if usage.is_typescript else ""
    return f"{keyword} {pattern} = require({literal}){types}"


def _insertion(header: Header, statement: str) -> Insertion:
    code, above = header.tree.code, None
    for raw in header.statements:
        # In an import cycle, one of the project's modules may call back before any later import has run.
        if not _is_directive(raw) and re.search(_OWN_MODULE, header.text(raw)):
            break
        above = raw
    if not above:
        return _at_top(header, statement)
    # Where semicolons are left out, one that starts the next line still belongs to this statement.
    end = [child for child in above.children if child.type != ";" and not child.is_extra][-1].end_byte
    if (offset := header.line_after(end)) is not None:
        semicolon = ";" if code[end:offset].lstrip().startswith(b";") else ""
        return offset, _indent(code, above.start_byte) + statement + semicolon + header.newline
    is_closed = code.endswith(b";", 0, above.end_byte)
    return above.end_byte, f"{'' if is_closed else ';'}{statement};"


def _at_top(header: Header, statement: str) -> Insertion:
    code, offset = header.tree.code, header.top()
    first = header.statements[0] if header.statements else header.following
    assert first
    if header.statements:
        has_semicolons = code.endswith(b";", 0, first.end_byte)
    else:
        has_semicolons = re.search(rb"(?m);[ \t]*(?://.*)?\r?$", code) is not None
    would_continue = code[first.start_byte] in b"([`+-/<"
    semicolon = ";" if has_semicolons or would_continue else ""
    return offset, statement + semicolon + header.newline + _indent(code, offset)


def _indent(code: bytes, offset: int) -> str:
    before = code[code.rfind(b"\n", 0, offset) + 1 : offset]
    return before.decode() if before.isspace() else ""
