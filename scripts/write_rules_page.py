"""Write docs/rules.md from the rules' docstrings."""

from pathlib import Path

from spawnlint.rules.manual import manual

(Path(__file__).parent.parent / "docs/rules.md").write_text(manual(), "utf-8", newline="\n")
