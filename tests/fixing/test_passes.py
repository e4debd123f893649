"""Fixes that replace and delete, that overlap, and that edit another file."""

import json
import random

import pytest

from spawnlint.check.findings import checksum_of
from spawnlint.fix import diff
from spawnlint.fix.draft import Draft
from spawnlint.model import Edit, Fix
from spawnlint.source.text import Source

WRAPPER = """const { spawnSync } = require("child_process");
exports.run = (program, options) => spawnSync(program, [], options);
"""


def fix_of(draft, *changes, drops=()):
    source = draft.source
    edits = tuple(Edit(span, source.locate(span), text) for span, text in changes)
    return Fix("safe", "Title", edits, source.path, checksum_of(source), drops=drops)


def caller(value):
    return f'console.log(require("./proc.cjs").run("sink", {{ input: {value} }}).status);\n'


def test_a_fix_that_touches_another_waits():
    draft = Draft(Source("/a.js", "javascript", b"one(two, three);"))
    first, overlapping, touching, apart = (
        fix_of(draft, change) for change in [((4, 7), "2"), ((0, 6), "x"), ((7, 7), "!"), ((9, 14), "3")]
    )
    assert draft.apply([first, overlapping, touching, apart]) == [first, apart]
    assert draft.source.data == b"one(2, 3);"


def test_an_import_goes_with_its_last_use():
    draft = Draft(Source("/a.js", "javascript", b'import { a, b } from "m";\na();\na();\n'))
    draft.apply([fix_of(draft, ((start, start + 1), "b"), drops=("a",)) for start in (26, 31)])
    assert draft.source.data == b'import { b } from "m";\nb();\nb();\n'


def test_the_edits_and_the_patch_of_several_passes_give_the_draft(sandbox):
    chance, expected, patch = random.Random(1), {}, b""
    for number in range(60):
        original = "".join(chance.choices(["a", "b\n", "c\n", "\n"], k=60)).encode()
        sandbox.write({f"{number}.js": original})
        draft = Draft(Source(str(sandbox.root / f"{number}.js"), "javascript", original))
        for _ in range(3):
            cuts = sorted(chance.choices(range(len(draft.source.data) + 1), k=2))
            span = cuts[0], min(cuts[1], cuts[0] + 9)
            draft.apply([fix_of(draft, (span, chance.choice(["X", "X\nY", "\nX\n"])))])
        replayed = original
        for edit in reversed(draft.edits()):
            replayed = replayed[: edit.span[0]] + edit.text.encode() + replayed[edit.span[1] :]
        assert replayed == draft.source.data
        expected[f"{number}.js"], patch = replayed, patch + diff.change(draft)
    sandbox.write({"../patch": patch})
    sandbox.run("git init -q && git apply ../patch 2> /dev/null && rm -r .git")
    assert sandbox.files() == expected


def test_a_wrapper_in_another_file_is_fixed_once(sandbox):
    callers = {"a.cjs": caller('"a"'), "b.cjs": caller('"b"')}
    sandbox.write({"proc.cjs": WRAPPER, **callers})
    result = sandbox.spawnlint("--fix a.cjs b.cjs")
    assert (result.returncode, "Fixed 2 findings" in result.stdout) == (0, True)
    assert "Edited proc.cjs" in result.stderr
    assert sandbox.read("proc.cjs").count("withInputFile(spawnSync)") == 1
    assert sandbox.run("node a.cjs && node b.cjs")[1] == ["file", "file"]
    assert all(sandbox.read(name) == text for name, text in callers.items())


@pytest.mark.parametrize(
    "files",
    [
        {"proc.cjs": WRAPPER, "a.cjs": caller('"a"'), "b.cjs": caller("process.env.TOKEN")},
        {"proc.cjs": WRAPPER, ".gitattributes": "proc.cjs linguist-generated", "a.cjs": caller('"a"')},
    ],
    ids=["one caller passes a secret", "generated"],
)
def test_a_wrapper_that_must_not_change(sandbox, files):
    sandbox.write(files)
    before = sandbox.files()
    left = json.loads(sandbox.spawnlint("--fix --output-format json").stdout)
    assert left and "safe" not in [each["fix"] for each in left]
    assert sandbox.files() == before
