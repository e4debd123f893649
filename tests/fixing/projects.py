"""Small projects that are written out, really run, fixed and run again."""

import os
import sys
from pathlib import Path

from spawnlint.check.files import check_file
from spawnlint.fix.apply import Fixer
from spawnlint.project.project import Project
from spawnlint.testing import run_script

NODE_MODULES = Path(__file__).parents[1] / "node/node_modules"
# Echoes its input, and notes whether that was a regular file.
_SINK = '#!/bin/sh\nif [ -f /dev/stdin ]; then echo file; else echo stream; fi >> "$SINK_LOG"\nexec cat\n'


class Sandbox:
    def __init__(self, folder):
        self.root, self._tools, self._log = folder / "project", folder / "tools", folder / "sink.log"
        (self.root / ".git").mkdir(parents=True)
        (folder / "node_modules").symlink_to(NODE_MODULES)
        self._tools.mkdir()
        (self._tools / "sink").write_text(_SINK)
        (self._tools / "python").write_text(f'#!/bin/sh\nexec "{sys.executable}" -B "$@"\n')
        for tool in self._tools.iterdir():
            tool.chmod(0o755)

    def write(self, files):
        for name, text in files.items():
            path = self.root / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def read(self, name):
        return (self.root / name).read_bytes().decode()

    def files(self):
        paths = (path for path in sorted(self.root.rglob("*")) if path.is_file())
        return {path.relative_to(self.root).as_posix(): path.read_bytes() for path in paths}

    def helpers(self):
        return [name for name, data in self.files().items() if b"spawnlint helper" in data[:40]]

    def with_copies(self):
        return [name for name, data in self.files().items() if b"spawnlint private copy" in data]

    def shell(self, command, **options):
        tools = [self._tools, NODE_MODULES / ".bin"]
        env = {"SINK_LOG": str(self._log), "NO_COLOR": "1"}
        return run_script("sh", "-c", command, cwd=self.root, env=env, stub_dirs=tools, **options)

    def spawnlint(self, arguments, **options):
        return self.shell(f"python -m spawnlint {arguments}", **options)

    def run(self, command):
        """What a command printed, and how each `sink` got its input."""
        self._log.write_text("")
        result = self.shell(command)
        assert result.returncode == 0, result.stdout + result.stderr
        return (result.stdout, result.stderr), self._log.read_text().split()

    def findings(self):
        settings_for = _project().settings_for
        paths = [os.path.join(self.root, name) for name in self.files()]
        return [finding for path in paths for finding in check_file(path, settings_for(path))]

    def fix(self, findings=None, *, unsafe=False, write=True):
        findings = self.findings() if findings is None else findings
        fixer = Fixer(_project().settings_for, unsafe=unsafe, write=write, folders=[str(self.root)])
        return fixer.run(findings)

    def fix_all(self):
        """Fix, expecting to leave nothing and to lose nothing."""
        before = self.files()
        outcome = self.fix(unsafe=any(name.endswith(".py") for name in before))
        assert (outcome.failures, [each.held_back or each.fix.risk for each in outcome.remaining]) == ([], [])
        assert outcome.fixed and not self.findings()
        after = self.files()
        assert all(is_kept(data, after[name]) for name, data in before.items())

    def assert_same_after_fix(self, command):
        before, streams = self.run(command)
        assert set(streams) == {"stream"}
        self.fix_all()
        assert self.run(command) == (before, ["file"] * len(streams))

    def assert_held_back(self, reason):
        before = self.files()
        outcome = self.fix(unsafe=True)
        assert outcome.remaining and all(reason in (each.held_back or "") for each in outcome.remaining)
        assert self.files() == before


def is_kept(before, after):
    rest = iter(after)
    return all(byte in rest for byte in before)


def _project():
    return Project(select=["SPW101", "SPW102"])


def cases(**by_name):
    """Arguments for `parametrize`, from a table of named cases."""
    return {"argvalues": list(by_name.values()), "ids": list(by_name)}
