"""The rules about shell text, held against a real shell: the faults, the advice, the fix and the quoting."""

import itertools
import re
import subprocess
import sys

import pytest
from support import lint, spawnlint

from spawnlint.catalog.shells import SHELL_PROGRAMS, may_invoke_shell

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the children are POSIX programs")

PRELUDES = {
    "py": "import asyncio, os, re, subprocess, sys\nword = sys.argv[1]\n",
    "mjs": """\
import { exec, execFileSync, execSync, spawnSync } from "node:child_process";
import { promisify } from "node:util";
const word = process.argv[2], shown = { stdio: "inherit" };
""",
}
HOSTILE = ["a b", "a; touch injected", "$(touch injected)", "`touch injected`", "a'b", 'a"b']


class Program:
    def __init__(self, folder, run_script, language, code):
        self.path, self._run_script = folder / f"program.{language}", run_script
        self.path.write_text(PRELUDES[language] + code + "\n")

    @property
    def findings(self):
        return lint(self.path.name, self.path.read_text(), {"SPW203", "SPW401", "SPW402"})

    @property
    def codes(self):
        return [finding.code for finding in self.findings]

    def output(self, word):
        return self._run_script(self.path, word).stdout

    def passes_on(self, words=HOSTILE):
        return all(self.output(word) == f"[{word}]" for word in words)

    def fix(self):
        flags = "--isolated", "--fix", "--unsafe-fixes", "--select", "SPW401"
        spawnlint(*flags, self.path.name, cwd=self.path.parent)


@pytest.fixture
def program(tmp_path, run_script):
    return lambda language, code: Program(tmp_path, run_script, language, code)


def in_asyncio(*lines):
    return "async def main():\n" + "".join(f"    {line}\n" for line in lines) + "asyncio.run(main())"


INJECTIONS = {
    "execSync": ("mjs", "execSync(`printf [%s] ${word}`)", 'execFileSync("printf", ["[%s]", word], shown)'),
    "double quotes": (
        "mjs",
        'await promisify(exec)(`printf [%s] "${word}"`)',
        """execSync('printf [%s] "$WORD"', { ...shown, env: { ...process.env, WORD: word } })""",
    ),
    "sh -c": (
        "mjs",
        'spawnSync("sh", ["-c", "printf [%s] " + JSON.stringify(word)])',
        """spawnSync("sh", ["-c", 'printf [%s] "$1"', "sh", word], shown)""",
    ),
    "argument list": (
        "mjs",
        'spawnSync("printf", ["[%s]", word], { shell: true })',
        'spawnSync("printf", ["[%s]", word], shown)',
    ),
    "asyncio": (
        "py",
        in_asyncio('await (await asyncio.create_subprocess_shell(f"printf [%s] {word}")).wait()'),
        in_asyncio('await (await asyncio.create_subprocess_exec("printf", "[%s]", word)).wait()'),
    ),
}


@pytest.mark.parametrize(("language", "wrong", "right"), INJECTIONS.values(), ids=INJECTIONS)
def test_the_shell_runs_an_injected_word(program, tmp_path, language, wrong, right):
    advised = program(language, right)
    assert (advised.codes, advised.passes_on(["$(touch injected)"])) == ([], True)
    assert not (tmp_path / "injected").exists()

    reported = program(language, wrong)
    reported.output("$(touch injected)")
    assert reported.codes in (["SPW401"], ["SPW402"])
    assert (tmp_path / "injected").exists()


def test_python_drops_the_arguments_of_a_list_given_to_the_shell(program):
    wrong = program("py", 'subprocess.run(["echo", word], shell=True)')
    assert (wrong.codes, wrong.output("a")) == (["SPW402"], "\n")


LINGERING = "(sleep 0.4; touch late) | cat"
TIMEOUTS = {
    "visible": ("py", f'subprocess.run("{LINGERING}", shell=True, timeout=0.2)'),
    "from elsewhere": ("mjs", "execSync(word, { timeout: 200 })"),
}


@pytest.mark.parametrize(("language", "code"), TIMEOUTS.values(), ids=TIMEOUTS)
def test_a_timeout_kills_only_the_shell(program, tmp_path, language, code):
    wrong = program(language, code)
    wrong.output(LINGERING)
    subprocess.run(["sh", "-c", "until [ -e late ]; do sleep 0.05; done"], cwd=tmp_path, timeout=20)
    assert wrong.codes == ["SPW203"]


def test_killing_the_group_ends_what_the_shell_started(program):
    right = program(
        "py",
        """child = subprocess.Popen(word, shell=True, start_new_session=True)
try:
    child.wait(timeout=0.2)
except subprocess.TimeoutExpired:
    os.killpg(child.pid, 9)""",
    )
    assert (right.codes, right.output("(sleep 5; echo late) | cat")) == ([], "")


ESCAPES = [
    "word",
    "__import__('shlex').quote(word)",
    r"""word.replace("'", "'\\''")""",
    r"""word.replace("'", "\\'")""",
    r"""word.replace('"', '\\"')""",
    r"""re.sub(r'(["$`\\])', r"\\\1", word)""",
    r"""re.sub(r"(\W)", r"\\\1", word)""",
]


@pytest.mark.parametrize(("escape", "quote"), list(itertools.product(ESCAPES, ["", "'", '"'])))
def test_escaping_is_accepted_exactly_where_it_works(escape, quote, tmp_path):
    text = f"{f'printf [%s] {quote}'!r} + {escape} + {quote!r}"

    def output(word):
        line = eval(text, {"re": re, "word": word})
        return subprocess.run(line, shell=True, capture_output=True, text=True, cwd=tmp_path).stdout

    outputs = [output(word) for word in HOSTILE]
    # A backslash too many spoils the value, but splits nothing and runs nothing.
    works = [each.replace("\\", "") for each in outputs] == [f"[{word}]" for word in HOSTILE]
    assert works == (not lint("a.py", PRELUDES["py"] + f"os.system({text})\n", {"SPW401"}))


FIXABLE = {
    "template": ("mjs", "execSync(`printf '[%s]' \"${word}\"`, shown);"),
    "sum": ("mjs", """exec("printf '[%s]' " + word, (_, text) => process.stdout.write(text));"""),
    "shell option": ("mjs", """spawnSync(`printf "[%s]" ${word}`, { shell: true, stdio: "inherit" });"""),
    "f-string": ("py", """subprocess.run(f"printf '[%s]' '{word}'", shell=True)"""),
    "percent": ("py", """subprocess.check_call("printf \\\\[%%s\\\\] %s" % word, shell=True)"""),
    "pipeline": ("py", """os.system(f"printf '[%s]' '{word}' | cat")"""),
    "script": ("py", """subprocess.run(["sh", "-c", "printf '[%s]' " + word])"""),
}


@pytest.mark.parametrize(("language", "code"), FIXABLE.values(), ids=FIXABLE)
def test_the_fix_keeps_what_worked_and_mends_what_did_not(program, language, code):
    fixed = program(language, code)
    assert (fixed.codes, fixed.passes_on(["plain"]), fixed.passes_on()) == (["SPW401"], True, False)
    fixed.fix()
    assert (fixed.codes, fixed.passes_on(["plain", "a' \"b $(touch injected)"])) == ([], True)


@pytest.mark.parametrize(
    ("code", "marked", "message", "help"),
    [
        ("execSync(`cp ${import.meta.dirname} ${word}`)", "word", "an unquoted", "`execFileSync`"),
        ('exec(`cp "${word}" a`)', "word", "double quotes do not stop", "`execFile`"),
        ("exec(`cat '${word}' | wc`)", "word", "ends the quotes", "`env`"),
        ('spawnSync("sh", ["-c", `cat ${word}`])', "word", "an unquoted", '"$1"'),
        (
            "const sh = (line) => exec(line); sh(`head -${count}`); sh(`cat ${word}`)",
            "word",
            "an unquoted",
            "`execFile`",
        ),
        ('const file = word + ".txt"; exec(`cat ${file}`)', "file", "an unquoted", "`execFile`"),
    ],
)
def test_the_message_fits_the_call(program, code, marked, message, help):
    (finding,) = program("mjs", code).findings
    assert (message in finding.message, help in finding.help) == (True, True)
    place = finding.labels[-1].location
    assert code[place.column - 1 : place.end_column - 1] == marked


@pytest.mark.parametrize("name", SHELL_PROGRAMS)
def test_every_shell_program_gets_past_the_prefilter(name):
    program = SHELL_PROGRAMS[name]
    flags = [each for each in ("-c", "/c", "--run") if re.fullmatch(program.flag or "", each)]
    words = ", ".join(map(repr, [f"/usr/bin/{name}", *(flags[:1] or ["host"] * program.operands)]))
    source = PRELUDES["py"] + f'subprocess.run([{words}, f"cat {{word}}"])\n'
    assert [finding.code for finding in lint("a.py", source)] == ["SPW401"]


def test_other_argument_lists_do_not_get_past_it():
    assert not may_invoke_shell(b'subprocess.run(["git", "push", "-c", "flash", "bash.txt"])')


def test_a_shell_and_a_type_are_found_in_other_files(tmp_path):
    (tmp_path / "kinds.ts").write_text('export type Speed = "fast" | "slow";\n')
    (tmp_path / "index.ts").write_text('export * from "./kinds.js";\nexport const BASH = "/bin/bash";\n')
    (tmp_path / "main.ts").write_text(
        'import { spawnSync } from "node:child_process";\n'
        'import { BASH, type Speed } from "./index.js";\n'
        'export const go = (speed: Speed) => spawnSync(BASH, ["-c", `go ${speed}`]);\n'
        'export const say = (text: string) => spawnSync(BASH, ["-c", `say ${text}`]);\n'
    )
    flags = "--isolated", "--select", "SPW401", "--output-format", "concise"
    assert re.findall(r"main.ts:(\d+)", spawnlint(*flags, "main.ts", cwd=tmp_path).stdout) == ["4"]
