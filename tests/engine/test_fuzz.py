"""Mutated fixtures never crash a front end."""

import os
import random
import re

import pytest
from support import ALL_CODES, FIXTURES, lint

ROUNDS = int(os.environ.get("SPAWNLINT_FUZZ_ROUNDS", "12"))
SCRAPS = [
    *"()[]{}'\"`\\,.:;=*#@\n\r\t\0é🙂",
    "...",
    "=>",
    "${",
    '"""',
    "/*",
    "?.",
    "<T>",
    "input",
    "lambda",
    "await ",
]


def mutated(text, chance):
    tokens = re.findall(r"\w+|\s+|.", text)
    for _ in range(chance.randint(1, 6)):
        at = chance.randrange(len(tokens))
        match chance.randrange(5):
            case 0:
                tokens[at] = ""
            case 1:
                tokens[at] += chance.choice(SCRAPS)
            case 2:
                tokens[at] = chance.choice(tokens)
            case 3:
                tokens[at : at + chance.randint(1, 30)] = [""]
            case 4:
                tokens[at:at] = tokens[max(at - 20, 0) : at]
    return "".join(tokens)


@pytest.mark.parametrize("path", FIXTURES, ids=lambda path: f"{path.parent.name}/{path.name}")
def test_mutations_give_findings_inside_the_file(path):
    chance, original = random.Random(path.name), path.read_text("utf-8")
    for _ in range(ROUNDS):
        text = mutated(original, chance)
        lines = re.split(r"\r\n|\r|\n", text)
        for finding in lint(path.name, text, ALL_CODES):
            where = finding.location
            assert where.column <= len(lines[where.line - 1]) + 1, text
            assert (where.line, where.column) <= (where.end_line, where.end_column), text
