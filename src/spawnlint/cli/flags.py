"""The command's flags, by the heading under which `--help` lists them."""

from __future__ import annotations

from spawnlint.report import FORMATS


class Flag:
    """A switch, unless it has a `value` to name, or `choices`. The first choice is the default."""

    def __init__(
        self, name: str, help: str, value: str = "", *, choices: tuple[str, ...] = (), is_list: bool = False
    ) -> None:
        self.name, self.help, self.value, self.choices, self.is_list = name, help, value, choices, is_list
        self.attribute = name[2:].replace("-", "_")
        self.is_switch = not (value or choices)
        self.default = choices[0] if choices else False if self.is_switch else None


GROUPS = {
    "fixing": (
        Flag("--fix", "apply the safe fixes"),
        Flag("--unsafe-fixes", "with --fix or --diff: the unsafe ones too"),
        Flag("--diff", "print the fixes as a patch, and change nothing"),
        Flag("--write-helper", "add or refresh the helper at FILE, and fix nothing", "FILE"),
    ),
    "rules (CODES are codes, prefixes, names or ALL, separated by commas)": (
        Flag("--select", "use only these rules", "CODES", is_list=True),
        Flag("--extend-select", "use these rules too", "CODES", is_list=True),
        Flag("--ignore", "leave these rules out", "CODES", is_list=True),
        Flag("--explain", "describe a rule", "CODE"),
    ),
    "files": (
        Flag("--exclude", "skip these too, separated by commas", "GLOBS", is_list=True),
        Flag("--force-exclude", "skip excluded and generated files even when they are named"),
        Flag("--include-generated", "check generated files too"),
        Flag("--changed-since", "check only files changed since this branch left a git revision", "REV"),
        Flag("--stdin-filename", "the path that standard input stands for", "NAME"),
        Flag("--config", "use this configuration for every file", "FILE"),
        Flag("--isolated", "read no configuration"),
        Flag("--no-cache", "neither read nor write the cache"),
        Flag("--cache-dir", "keep the cache there, and not in the user's cache folder", "FOLDER"),
    ),
    "output": (
        Flag("--output-format", "default: text", choices=FORMATS),
        Flag("--output-file", "write the report there", "FILE"),
        Flag("--list-spawns", "list each place that starts a process, in place of findings"),
        Flag("--statistics", "count the findings of each rule"),
        Flag("--quiet", "hide warnings, and do not fail on them"),
        Flag(
            "--fail-on",
            "the least severity that gives status 1; default: warning",
            choices=("warning", "error"),
        ),
        Flag("--exit-zero", "exit with 0 even if findings remain"),
        Flag("--baseline", "hide the findings recorded there", "FILE"),
        Flag("--no-baseline", "show the findings that the configured baseline hides"),
        Flag("--write-baseline", "record the findings there", "FILE"),
        Flag("--lsp", "serve an editor on standard input and output"),
    ),
}
FLAGS = {flag.name: flag for group in GROUPS.values() for flag in group}
