"""Not a timing: how many findings on real packages are true, by labels.tsv, beside ruff's count."""

from __future__ import annotations

import csv
import json
import subprocess
from collections import Counter, defaultdict
from pathlib import Path

from timing import SPAWNLINT, Command, print_table
from workspace import BIN, packages

_GROUPS = {"Tuned on": ("corpus", "spawning", "untuned"), "Held out": ("held-out",)}
_RUFF = [BIN / "ruff", "check", "--isolated", "--no-cache", "--exclude", "none", "--select", "S602,S603,S605"]


def main(rounds: int) -> None:
    with open(Path(__file__).with_name("labels.tsv"), encoding="utf-8") as file:
        labels = {
            (row["path"], int(row["line"]), row["code"]): row["label"]
            for row in csv.DictReader(file, delimiter="\t")
        }
    tallies: dict[str, dict[str, Counter[str]]] = defaultdict(lambda: defaultdict(Counter))
    python_rows = []
    for group, names in _GROUPS.items():
        ours = ruffs = 0
        for half in (packages(name) / language for name in names for language in ("py", "js")):
            findings = _findings([SPAWNLINT], half)
            for each in findings:
                tallies[each["code"]][group][
                    labels.get((each["path"], each["line"], each["code"]), "unlabelled")
                ] += 1
            if half.name == "py":
                ours += len(findings)
                ruffs += sum(each["code"] in _RUFF[-1] for each in _findings(_RUFF, half))
        python_rows.append([group, str(ours), str(ruffs)])
    rows = ([code, *(_cell(tallies[code][group]) for group in _GROUPS)] for code in sorted(tallies))
    print_table(["Rule", *_GROUPS], rows)
    print_table(["Python packages", "spawnlint, default rules", "ruff S602, S603, S605"], python_rows)


def _findings(command: Command, folder: Path) -> list[dict]:
    return json.loads(
        subprocess.run([*command, "--output-format", "json"], cwd=folder, capture_output=True).stdout
    )


def _cell(tally: Counter[str]) -> str:
    true, total = tally["true"] + tally["minor"], tally.total()
    unlabelled = f", {tally['unlabelled']} unlabelled" if tally["unlabelled"] else ""
    minor = f", {tally['minor']} minor" if tally["minor"] else ""
    return f"{true} of {total} ({true / total:.0%}){minor}{unlabelled}" if total else ""
