"""Files that people really have, and some that nobody should: the right findings, or a named cause."""

import json
import sys

import pytest
from support import ALL_CODES, lint, places, write_files

from spawnlint.check.files import LARGEST_FILE
from spawnlint.runtime import Limits, run_bounded

JS = 'const { execSync } = require("child_process");\n'
CALL = 'execSync("jq", { input: "x" });\n'
PY = "import subprocess\n"
PY_CALL = 'subprocess.run(["jq"], input=b"x")\n'


def test_coding_line_decides_the_columns():
    text = f'# coding: cp932\n{PY}print("表示"); {PY_CALL}'
    [finding] = lint("a.py", text.encode("cp932"))
    assert finding.location[:2] == (3, 14)


@pytest.mark.parametrize(
    "header", [b"// caf\xe9 \xa9\n", b"const s = 'caf\xe9';\n", b"const s = '\0';\n", b"/* \0 */\n"]
)
def test_stray_bytes_in_javascript_change_nothing(header):
    assert places(lint("a.js", header + (JS + CALL).encode())) == [(3, "SPW101")]


def test_latin_1_without_a_coding_line_is_still_checked():
    assert places(lint("a.py", f"# é\n{PY}{PY_CALL}".encode("latin-1"))) == [(3, "SPW102")]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be", "utf-32"])
@pytest.mark.parametrize(("name", "text"), [("a.ts", JS + CALL), ("a.py", PY + PY_CALL)])
def test_wide_encodings_are_named(name, text, encoding):
    [finding] = lint(name, text.encode(encoding))
    assert finding.code == "SPW001"
    assert "UTF-16" in finding.message


@pytest.mark.parametrize("coding", ["klingon", "hex"])
def test_unusable_coding_is_named(coding):
    [finding] = lint("a.py", f"# coding: {coding}\n{PY}{PY_CALL}")
    assert finding.code == "SPW001"
    assert coding in finding.message


def test_columns_count_characters_far_along_one_line():
    [finding] = lint("a.js", JS + f'f("{"🙂é" * 5000}"); ' + CALL)
    assert finding.location[:2] == (2, 10_008)
    assert len(finding.labels[0].excerpt) < 300


def test_size_limit_is_named():
    [finding] = lint("a.js", b" " * (LARGEST_FILE + 1))
    assert (finding.code, "32 MiB" in finding.message) == ("SPW001", True)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("a.py", PY + 'subprocess.run(["jq"], input=b"x"\n'),
        ("a.py", PY + 'text = """\n' + PY_CALL),
        ("a.py", PY + "call(1,\n" + PY_CALL + "x = = 2\n"),
        ("a.js", JS + 'execSync("jq", { input: "x" ;\n'),
        ("a.js", JS + "const text = `\n" + CALL),
        ("a.js", JS + "function f( {\n" + CALL),
        ("a.js", JS + "<<<<<<< ours\n" + CALL + "=======\n>>>>>>> theirs\n"),
        ("a.mjs", 'import { execSync as run from "child_process";\nrun("jq", { input: "x" });\n'),
    ],
)
def test_broken_code_around_a_spawn_is_never_passed_in_silence(name, text):
    assert lint(name, text)


def test_a_large_class_is_followed_across_its_methods():
    filler = "".join(
        f'    def method_{n}(self):\n        """{"text " * 60}\nunindented\n        """\n\n'
        for n in range(20)
    )
    text = (
        f"{PY}class Tool:\n    def __init__(self):\n        self.options = {{}}\n{filler}"
        f"    @logged\n    def run(self, **extra):\n        subprocess.run([], **self.options, **extra)\n{filler}"
        f"    def feed(self):\n        self.run(input=b'')\n{filler}"
    )
    assert places(lint("a.py", text)) == [(107, "SPW102")]
    assert lint("a.py", text, ALL_CODES) == lint("a.py", text, ALL_CODES, shortcuts=False)


def lines(template, count):
    return "".join(template.format(n=n, m=n + 1) for n in range(count))


HEAVY = {
    "video.ts": (lambda: bytes(range(256)) * 40_000, []),
    "bundle.js": (lambda: "var a=function(e,t){return e.x+t};" * 300_000 + JS + CALL, ["SPW101"]),
    "sum.js": (lambda: JS + 'execSync("a"' + ' + "b"' * 5000 + " + name, { input });", ["SPW101", "SPW401"]),
    "sum.py": (lambda: PY + 'subprocess.run("a"' + ' + "b"' * 5000 + " + name, shell=True)", ["SPW401"]),
    "either.js": (lambda: JS + 'execSync("a", ' + "given || " * 5000 + "{ input });", ["SPW101"]),
    "brackets.js": (lambda: JS + "[" * 20_000 + CALL[:-2] + "]" * 20_000, ["SPW101"]),
    "parentheses.py": (
        lambda: PY + "subprocess.run([], input=" + "(" * 20_000 + "x" + ")" * 20_001,
        ["SPW102"],
    ),
    "unclosed.js": (lambda: JS + CALL + "[" * 20_000, ["SPW101"]),
    "spreads.js": (
        lambda: JS + 'execSync("a", ' + "{ ..." * 5000 + "{ input }" + "}" * 5000 + ");",
        ["SPW001"],
    ),
    "cycle.js": (
        lambda: JS + 'var a = b, b = a || execSync, o = p, p = { ...o, input };\nb("a", p);',
        ["SPW101"],
    ),
    "cycle.py": (lambda: PY + "while 1:\n a = b\n b = a or subprocess.run\n a([], input=x)", ["SPW102"]),
    "doubling.js": (
        lambda: (
            JS
            + "const o0 = c ? { input } : {};"
            + lines("const o{m} = {{ ...o{n}, ...o{n} }};", 30)
            + 'execSync("a", o30);'
        ),
        ["SPW101"],
    ),
    "doubling-calls.py": (
        lambda: (
            PY
            + "def f0(): return {'input': x}\n"
            + lines("def f{m}(): return {{**f{n}(), **f{n}()}}\n", 30)
            + "subprocess.run([], **f30())"
        ),
        ["SPW102"],
    ),
    "doubling-text.js": (
        lambda: (
            JS
            + "const t0 = name;"
            + lines("const t{m} = t{n} + t{n};", 30)
            + 'execSync("a " + t30, { timeout: 1 });'
        ),
        ["SPW401"],
    ),
    "doubling-list.py": (
        lambda: PY + "a0 = [x]\n" + lines("a{m} = [*a{n}, *a{n}]\n", 30) + "subprocess.run(a30, shell=True)",
        ["SPW402"],
    ),
    "recursive-list.py": (
        lambda: (
            PY
            + "def words(node):\n"
            + lines(
                "    if node.kind == {n}:\n        out = words(node.a)\n        out.extend(words(node.b))\n        out.append(node.c)\n        return out + words(node.d)\n",
                12,
            )
            + "    return [node.name, node.value]\nsubprocess.run(words(tree), shell=True)"
        ),
        ["SPW402"],
    ),
    "aliases.js": (
        lambda: JS + "const a0 = execSync;" + lines("const a{m} = a{n};", 1000) + 'a1000("a", { input });',
        ["SPW101"],
    ),
    "one-key.js": (
        lambda: JS + "const o = {};" + 'if (a) o.input = x; execSync("a", o);' * 1500,
        ["SPW101"] * 1500,
    ),
    "tags.vue": (lambda: "<script " * 50_000 + f"<script>{JS}{CALL}</script>", ["SPW101"]),
    "one-line.js": (lambda: JS + CALL[:-1] * 3000, ["SPW101"] * 3000),
}


@pytest.mark.skipif(sys.platform != "linux", reason="the memory cap needs Linux")
@pytest.mark.parametrize("name", HEAVY)
def test_heavy_input_under_a_cap(name, tmp_path):
    make, codes = HEAVY[name]
    write_files(tmp_path, {name: make()})
    command = [sys.executable, "-m", "spawnlint", "--output-format", "json", "--include-generated"]
    done = run_bounded(command, cwd=tmp_path, timeout=60, limits=Limits(address_space=2 << 30))
    assert (done.timed_out, done.stderr) == (False, b"")
    assert [finding["code"] for finding in json.loads(done.stdout)] == codes
