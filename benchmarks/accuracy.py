"""Not a timing: how many default findings on real repositories are worth acting on, by labels.tsv."""

from __future__ import annotations

import csv
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from timing import SPAWNLINT, print_table

_LABELS = ("ACT", "PEDANTIC", "FALSE", "unlabelled")
_INPUT_RULES = ("SPW101", "SPW102")  # finding these is the job itself, whatever the input's size


def main(rounds: int, checkouts: list[Path]) -> None:
    with open(Path(__file__).with_name("labels.tsv"), encoding="utf-8") as file:
        rows = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE)
        labels = {(row["repo"], row["path"], int(row["line"]), row["code"]): row["label"] for row in rows}
    for folder in checkouts:
        tallies: dict[str, Counter[str]] = defaultdict(Counter)
        for checkout in sorted(folder.iterdir()):
            done = subprocess.run([SPAWNLINT, "--output-format", "json"], cwd=checkout, capture_output=True)
            for each in json.loads(done.stdout):
                if (code := each["code"]) not in _INPUT_RULES:
                    tallies[code][
                        labels.get((checkout.name, each["path"], each["line"], code), "unlabelled")
                    ] += 1
        total = sum(tallies.values(), Counter())
        shares = [f"{total[label]} ({total[label] / total.total():.0%})" for label in _LABELS]
        by_rule = ([code, *(str(tallies[code][label]) for label in _LABELS)] for code in sorted(tallies))
        print_table([folder.name, *_LABELS], [*by_rule, ["All", *shares]])
