"""The text of a private copy, and finding it again."""

import sys

import pytest
from helper.support import NODE_MODULES, output_of
from support import ALL_CODES, lint

from spawnlint.fix.helper_text import helper_format, private_copies, private_copy
from spawnlint.source.text import Source

NAMES = {"javascript": "withInputFile2", "typescript": "withInputFile", "tsx": "withInputFile"}
NAMES["python"] = "_with_input_file"
FILE_NAMES = {"javascript": "a.mjs", "typescript": "a.ts", "tsx": "a.tsx", "python": "a.py"}
each_dialect = pytest.mark.parametrize("dialect", NAMES)


def program(dialect):
    copy = private_copy(dialect, name := NAMES[dialect])
    if dialect == "python":
        call = f'{name}(subprocess.run)(["cat"], input=b"x", check=True, timeout=9)'
        return f"import subprocess  # é\n\n{copy}\n\n{call}\n"
    call = f'{name}(execSync)("cat", {{ input: "é", timeout: 9, maxBuffer: 9 }});'
    return f'import {{ execSync }} from "node:child_process";\n{call}\n{copy}'


def copies_in(dialect, text):
    source = Source(FILE_NAMES[dialect], dialect, text.encode())
    return [(source.text(copy.span), copy.name, copy.is_unedited) for copy in private_copies(source)]


@each_dialect
def test_a_copy_is_short_and_licensed(dialect):
    lines = private_copy(dialect, NAMES[dialect]).splitlines()
    assert len(lines) <= (35 if dialect == "python" else 60)
    assert "MIT-0" in lines[0]
    assert not any("nread" in line or line.startswith(("import", "export")) for line in lines)


@each_dialect
@pytest.mark.parametrize("shortcuts", [True, False])
def test_no_rule_reports_a_copy(dialect, shortcuts):
    assert lint(FILE_NAMES[dialect], program(dialect), ALL_CODES, shortcuts=shortcuts) == []
    assert helper_format(private_copy(dialect, NAMES[dialect]).encode()) is None


@each_dialect
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_copy_is_found_whole(dialect, newline):
    copy = private_copy(dialect, NAMES[dialect]).rstrip().replace("\n", newline)
    assert copies_in(dialect, program(dialect).replace("\n", newline)) == [(copy, NAMES[dialect], True)]


@each_dialect
def test_an_edit_is_noticed(dialect):
    edited = program(dialect).replace("0o600", "0o640").replace("seek(0)", "seek(1)")
    assert [is_unedited for *_, is_unedited in copies_in(dialect, edited)] == [False]


@each_dialect
def test_a_function_without_the_header_is_no_copy(dialect):
    assert copies_in(dialect, program(dialect).replace("spawnlint private copy", "ours")) == []
    assert copies_in(dialect, f"text = {program(dialect)!r}") == []


@pytest.mark.parametrize("dialect", ["javascript", "typescript", "python"])
def test_another_layout_is_no_edit(dialect, tmp_path):
    path = tmp_path / FILE_NAMES[dialect]
    path.write_text(program(dialect), "utf-8")
    if dialect == "python":
        style = ["--config=format.quote-style='single'", "--config=format.indent-style='tab'"]
        output_of(sys.executable, "-m", "ruff", "format", "--no-cache", "--line-length=50", *style, path)
    else:
        style = ["--print-width=50", "--single-quote", "--no-semi", "--use-tabs", "--arrow-parens=avoid"]
        output_of("node", NODE_MODULES / "prettier/bin/prettier.cjs", "--write", *style, path)
    assert (formatted := path.read_text("utf-8")) != program(dialect)
    assert [is_unedited for *_, is_unedited in copies_in(dialect, formatted)] == [True]


def test_a_star_import_takes_nothing_from_a_copy(tmp_path):
    (tmp_path / "private.py").write_text(private_copy("python", "_with_input_file"))
    code = "names = {}; exec('from private import *', names); print(*names)"
    assert output_of(sys.executable, "-c", code, cwd=tmp_path) == "__builtins__\n"


def test_a_copy_works_once_bundled_and_minified(tmp_path):
    call = 'console.log(`${withInputFile(execSync)("test -f /dev/stdin && cat", { input: "x" })}`);'
    copy = private_copy("typescript", "withInputFile")
    (tmp_path / "a.ts").write_text(f'import {{ execSync }} from "child_process";\n{call}\n{copy}')
    options = ["--bundle", "--minify", "--platform=node", "--target=es2015", "--outfile=a.cjs"]
    output_of(NODE_MODULES / ".bin/esbuild", "a.ts", *options, cwd=tmp_path)
    assert output_of("node", "a.cjs", cwd=tmp_path) == "x\n"


def test_component_compilers_accept_a_copy():
    code = """
    const script = `withInputFile(console.log)(1);\\n${process.argv[1]}`;
    const vue = require("@vue/compiler-sfc");
    const compiled = [
      vue.compileScript(vue.parse(`<script setup lang="ts">${script}</script>`).descriptor, { id: "a" }).content,
      require("svelte/compiler").compile(`<script lang="ts">${script}</script>`, { generate: "server" }).js.code,
    ];
    import("@astrojs/compiler").then(async ({ transform }) => {
      compiled.push((await transform(`---\\n${script}---\\n<p />`)).code);
      for (const code of compiled) require("esbuild").transformSync(code, { loader: "ts" });
      console.log(compiled.map((code) => code.includes("function withInputFile")).join());
    });
    """
    copy = "\n" + private_copy("typescript", "withInputFile")
    assert output_of("node", "-e", code, copy, cwd=NODE_MODULES.parent) == "true,true,true\n"


@pytest.mark.parametrize(
    ("first_lines", "number"),
    [
        ("// spawnlint helper, format 1. Copied in", 1),
        ("#!x\n# spawnlint helper, format 12.", 12),
        ("x = 1", None),
    ],
)
def test_the_format_is_read_from_the_header(first_lines, number):
    assert helper_format(first_lines.encode()) == number
