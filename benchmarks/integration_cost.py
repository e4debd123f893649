"""What the integrations cost: the flake8 plugin, a keystroke in the editor, and the pre-commit hook."""

import argparse
import shlex
import shutil
import statistics
import subprocess
import sys
import sysconfig
import tempfile
import time
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path

import psutil
import tree_sitter_python
import tree_sitter_typescript
import yaml
from tree_sitter import Language, Parser

ROOT = Path(__file__).parents[1]
sys.path.append(str(ROOT / "tests"))

from integrations.lsp_client import Editor  # noqa: E402

Row = tuple[str, float, float, float]  # the case, then seconds: the reference, ours, and the most allowed
LINES = 2000
SPAWN_EVERY = 20  # functions

# Times the plugin from inside one run, where the machine's noise cannot swamp a few percent.
FLAKE8_SHARE = """
import sys, time
from flake8.main.cli import main
start = time.process_time()
import spawnlint.flake8_plugin as plugin
spent, findings = time.process_time() - start, plugin._findings
def timed(*args):
    global spent
    start = time.process_time()
    found = findings(*args)
    spent += time.process_time() - start
    return found
plugin._findings = timed
main(["--isolated", "--jobs=1", "--quiet", "--quiet", sys.argv[1]])
print(time.process_time() - spent, time.process_time())
"""

PYTHON = {
    "name": "module.py",
    "grammar": tree_sitter_python.language(),
    "start": "import subprocess\n\n",
    "function": """
def total_NUMBER(items, limit=10):
    '''Add up the prices below the limit.'''
    kept = [item for item in items if item.price < limit]
    if not kept:
        raise ValueError(f"nothing below {limit}")
    result = STATEMENT
    return {"total": sum(item.price for item in kept), "result": result}

""",
    "plain": "sorted(kept, key=lambda item: item.name)",
    "spawn": 'subprocess.run(["sort"], input=repr(kept), text=True, check=True)',
    "half_typed": 'subprocess.run(["sort", ',
}
TYPESCRIPT = {
    "name": "module.ts",
    "grammar": tree_sitter_typescript.language_typescript(),
    "start": 'import { spawnSync } from "node:child_process";\n\n',
    "function": """
/** Add up the prices below the limit. */
export function total_NUMBER(items: Item[], limit = 10): Summary {
  const kept = items.filter((item) => item.price < limit);
  if (!kept.length) throw new Error(`nothing below ${limit}`);
  const result = STATEMENT;
  return { total: kept.reduce((sum, item) => sum + item.price, 0), result };
}
""",
    "plain": "kept.map((item) => item.name).sort()",
    "spawn": 'spawnSync("sort", [], { input: JSON.stringify(kept) })',
    "half_typed": 'spawnSync("sort", [], { inp',
}


def median_seconds(actions: list[Callable[[], object]], rounds: int) -> list[float]:
    """Interleaved, after one round to warm up, so that a noisy machine slows all of them alike."""
    samples: list[list[float]] = [[] for _ in actions]
    for _ in range(rounds + 1):
        for action, times in zip(actions, samples, strict=True):
            started = time.perf_counter()
            action()
            times.append(time.perf_counter() - started)
    return [statistics.median(times[1:]) for times in samples]


def flake8_rows(corpus: Path) -> Iterator[Row]:
    command = [sys.executable, "-c", FLAKE8_SHARE, str(corpus.absolute())]
    output = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout
    without, whole = map(float, output.split())
    yield "flake8 on Django, CPU time / the same less the plugin's", without, whole, without * 1.03


def module(sample: dict, middle: str) -> str:
    """`LINES` lines with a finding in some of the functions, and `middle` in the one being edited."""
    functions = LINES // sample["function"].count("\n")
    statements = [sample["plain" if number % SPAWN_EVERY else "spawn"] for number in range(functions)]
    statements[functions // 2 + 1] = middle
    return sample["start"] + "".join(
        sample["function"].replace("NUMBER", str(number)).replace("STATEMENT", statement)
        for number, statement in enumerate(statements)
    )


def keystroke_row(editor: Editor, sample: dict, state: str, rounds: int) -> Row:
    text = module(sample, sample["plain" if state == "complete" else "half_typed"])
    parser, data, strokes = Parser(Language(sample["grammar"])), text.encode(), count()

    def keystroke() -> None:
        if not editor.diagnose(sample["name"], text.replace("total_1(", f"total_1_{next(strokes)}(")):
            raise RuntimeError(f"no findings in {sample['name']}")

    parse, ours = median_seconds([partial(parser.parse, data), keystroke], rounds)
    return f"Keystroke in `{sample['name']}`, {state} / a bare parse", parse, ours, 1.5 * parse + 0.020


def server_memory(editor: Editor, keystrokes: int = 1000) -> str:
    text = module(PYTHON, PYTHON["plain"]) * 5
    sizes = []
    for stroke in range(keystrokes):
        editor.diagnose("large.py", text.replace("total_1(", f"total_1_{stroke}(", 1))
        sizes.append(psutil.Process(editor.process.pid).memory_info().rss / 1e6)
    return f"{keystrokes:,} keystrokes on {5 * LINES:,} lines: from {sizes[0]:.0f} to {max(sizes):.0f} MB"


def hook_rows(folder: Path, rounds: int) -> Iterator[Row]:
    hook = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_text())[0]
    name, *flags = shlex.split(hook["entry"])
    program = shutil.which(name, path=sysconfig.get_path("scripts")) or name
    run = partial(subprocess.run, cwd=folder, stdout=subprocess.DEVNULL)
    (folder / "empty.py").touch()
    texts = {
        "no spawn": PYTHON["function"].replace("STATEMENT", PYTHON["plain"]) * 20,
        "a finding": PYTHON["start"] + PYTHON["function"].replace("STATEMENT", PYTHON["spawn"]),
    }
    for case, text in texts.items():
        (folder / "changed.py").write_text(text)
        commands = [[program, "empty.py"], [program, *flags, *hook["args"], "changed.py"]]
        start_up, ours = median_seconds([partial(run, command) for command in commands], rounds)
        yield f"Hook on one file with {case} / the command on an empty file", start_up, ours, 2 * start_up


def main(python_corpus: Path, rounds: int = 30) -> None:
    rows = list(flake8_rows(python_corpus))
    with tempfile.TemporaryDirectory() as folder:
        with Editor(folder) as editor:
            for sample in PYTHON, TYPESCRIPT:
                rows += [keystroke_row(editor, sample, state, rounds) for state in ("complete", "half-typed")]
        with Editor(folder) as editor:
            print(server_memory(editor), end="\n\n")
        rows += hook_rows(Path(folder), rounds)
    print("| Case / reference | Time | Reference | Ratio | Allowed | Target |")
    print("|---|--:|--:|--:|--:|---|")
    for case, reference, ours, allowed in rows:
        print(
            f"| {case} | {ours * 1000:,.1f} ms | {reference * 1000:,.1f} ms | {ours / reference:.3f}x "
            f"| {allowed * 1000:,.1f} ms | {'met' if ours <= allowed else 'missed'} |"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("python_corpus", type=Path, help="a folder of Python code for flake8")
    parser.add_argument("--rounds", type=int, default=30, help="keystrokes and hook runs (default: 30)")
    main(**vars(parser.parse_args()))
