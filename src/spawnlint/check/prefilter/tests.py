"""JavaScript tests that only the rules which are quiet in tests could report. Most that spawn are such."""

from __future__ import annotations

import re

from stringzilla import contains

from spawnlint.catalog import catalog_of
from spawnlint.check.prefilter.javascript import names_library
from spawnlint.modules.summary import Export
from spawnlint.syntax.words import offsets_of

# Besides an input, the other rules report these in a blocking call: a device, a batch file, a lost status.
_SIGNS = {
    b"/dev/": rb"/dev/(?:std|fd)",
    b"/proc/": rb"/proc/self/fd",
    b".": rb"""\.(?i:cmd|bat)["'`]""",
    b"exit": rb"\.exit(?!(?:\(|Code = )(?:[\w .>=!]+\? \d+ : )?\d*\)?[;\r\n])(?:\b|Code\s*=(?!=))",
    b"process": rb"""\bexit\b[\w\s,]*\}\s*(?:from|=)""",  # taken out of `process`
    b"InputFile": rb"InputFile",  # the helper
}
_INPUT_KEY = rb"""input(?<![\w$]input)["']?\s*+[:,}]"""  # a wrapper's class may be given the options
_STRING = rb"""'(?:[^'\\\n]++|\\.)*+'|"(?:[^"\\\n]++|\\.)*+"|`(?:[^`\\]++|\\.)*+`"""
_NESTED = rb"""(?:[^()\[\]{}'"`/]++|%s|[(\[{]%%s[)\]}])*+""" % _STRING
_INNER = _NESTED % (_NESTED % (_NESTED % rb"""[^()\[\]{}'"`/]*+"""))
# Arguments that end in a string, a list, or an object with no spread and no computed key.
_ITEM = rb"""(?:[^()\[\]{}'"`/,]++|%s|[(\[{]%s[)\]}])++""" % (_STRING, _INNER)
_LITERAL_OPTIONS = rb"""\((?:%s,(?!\s*\)))*+\s*(?:%s|\[%s\]|\{(?:\s*[\w'"](?:%s)?,?)*+\s*\})\s*,?\s*\)""" % (
    *(_ITEM, _STRING, _INNER, _ITEM),
)


def may_be_reported(data: bytes, used: frozenset[Export]) -> bool:
    """`used` are the imported wrappers that it may call."""
    if used and (not all(each.is_quiet_in_tests for each in used) or re.search(_INPUT_KEY, data)):
        return True
    if any(contains(data, word) and re.search(sign, data) for word, sign in _SIGNS.items()):
        return True
    for library in catalog_of("javascript").libraries:
        if not library.distinctive_names:  # its functions go by whatever names the import gives them
            if names_library(data, library):
                return True
        elif any(_may_matter(data, api.name.encode(), api.blocking) for api in library.apis):
            return True
    return False


def _may_matter(data: bytes, name: bytes, is_blocking: bool) -> bool:
    for at in offsets_of(data, name):
        end = at + len(name)
        if data.startswith(b"(", end):
            is_regex = name == b"exec" and data.endswith((b"/.", b"/g.", b"/i.", b"/m."), 0, at)
            call = is_blocking and re.compile(_LITERAL_OPTIONS).match(data, end)
            if not is_regex and (not call or b"input" in call[0] or b"\\u" in call[0]):
                return True
        elif not _is_idle(data[max(at - 200, 0) : at].rpartition(b"\n")[2], data[end : end + 8]):
            return True
    return False


def _is_idle(before: bytes, after: bytes) -> bool:
    """Whether a mention neither calls a function nor renames it: it is prose, an import or a mock."""
    if after.startswith((b".mock", b": vi.", b": jest.")) or before.endswith((b"mocked(", b"expect(")):
        return True
    if after.startswith(b" as "):
        return False
    is_imported = after[:1] in b",} " and re.fullmatch(rb"\s*(?:import|const|let) \{[\w$, ]*", before)
    return bool(is_imported or re.match(rb" [a-zA-Z]", after))
