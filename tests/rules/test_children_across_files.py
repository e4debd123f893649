"""A child is followed into and out of imported code."""

import json
from collections import Counter

import pytest
from support import expected_in, spawnlint, write_files

PROJECTS = {
    "handed to imported helpers": {
        "util.py": """\
def stop(child):
    child.kill()
def finish(child):
    return child.communicate(timeout=3)
def tidy(child):
    child.kill()
    child.wait()
""",
        "a.py": """\
import subprocess
from util import stop, finish, tidy
def a():
    p = subprocess.Popen(["x"])
    stop(p)  # expect: SPW204
def b():
    p = subprocess.Popen(["x"])
    finish(p)  # expect: SPW202
def c():
    p = subprocess.Popen(["x"])
    try:
        p.wait(3)
    except subprocess.TimeoutExpired:
        tidy(p)
""",
    },
    "left in a field by a base class": {
        "base.py": """\
import subprocess
class Base:
    def start(self):
        self.p = subprocess.Popen(["x"], stdout=subprocess.PIPE)
""",
        "a.py": """\
from base import Base
class A(Base):
    def go(self):
        self.start()  # expect: SPW201
        self.p.wait()
""",
    },
    "read by a base class": {
        "base.py": """\
class Base:
    p = None
    def drain(self):
        return self.p.stdout.read()
""",
        "a.py": """\
import subprocess
from base import Base
class A(Base):
    def go(self):
        self.p = subprocess.Popen(["x"], stdout=subprocess.PIPE)
        self.drain()
        self.p.wait()
""",
    },
    "from a factory, with an imported sleep": {
        "u.mjs": """\
import { spawn } from "node:child_process";
export const sleep = (ms) => new Promise((r) => setTimeout(r, ms));
export const start = (a) => spawn("tool", a);
export const status = (a) => new Promise((r, j) => spawn("tool", a, { stdio: "inherit" }).on("error", j).on("close", r));
""",
        "a.mjs": """\
import { sleep, start, status } from "./u.mjs";
const c = start([]); // expect: SPW201 SPW207
c.on("close", () => {});
sleep(9000).then(() => c.kill()); // expect: SPW206
process.exit(await status([])); // expect: SPW301
""",
    },
}


@pytest.mark.parametrize("files", PROJECTS.values(), ids=PROJECTS)
def test_findings_are_those_marked(files, tmp_path):
    write_files(tmp_path, files)
    report = spawnlint("--isolated", "--no-cache", "--output-format", "json", ".", cwd=tmp_path).stdout
    found = Counter((each["path"], each["line"], each["code"]) for each in json.loads(report))
    assert found == Counter((name, *place) for name, text in files.items() for place in expected_in(text))
