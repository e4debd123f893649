"""What a baseline knows a finding by."""

from __future__ import annotations

import re
import zlib

from spawnlint.source.text import Region

_FINGERPRINTED_BYTES = 1000  # once the layout is gone
_LAYOUT = b" \t\r\n,;'\"`\\()"  # what formatters add, remove and swap
_STRING = rb""""(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*'"""
_STRING_OR_COMMENT = {
    "python": rb"(?s)(\"\"\".*?\"\"\"|'''.*?'''|%s)|#[^\r\n]*" % _STRING,
    "javascript": rb"(?s)(`(?:[^`\\]|\\.)*`|\\.|%s)|//[^\r\n]*|/\*.*?\*/" % _STRING,
}
_EXPRESSION = rb"(?:[^(),]|\([^()]*\))*"
_WRAPPED = rb"\b_*with_?[iI]nput_?[fF]ile\w*\((%s)(?:,%s(?:,\s*.required.,?\s*\)\?\.|,?\s*\)))?" % (
    _EXPRESSION,
    _EXPRESSION,
)


def fingerprints(region: Region) -> tuple[str, ...]:
    """That of the bare code, then those that release 0.1.0 gave, which counted comments and the wrapper."""
    written = region.source.data[region.start : min(region.end, region.start + 10 * _FINGERPRINTED_BYTES)]
    unwrapped = (
        re.sub(_WRAPPED, rb"\1", written) if b"nputFile" in written or b"_input_file" in written else written
    )
    bare = unwrapped
    if b"#" in bare or b"//" in bare or b"/*" in bare:
        bare = re.sub(_STRING_OR_COMMENT[region.source.language], rb"\1", bare)
    codes = (code.translate(None, _LAYOUT)[:_FINGERPRINTED_BYTES] for code in (bare, unwrapped, written))
    return tuple(dict.fromkeys(f"{zlib.crc32(code):08x}" for code in codes))
