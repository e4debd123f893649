"""Each record of the catalog is true of the real package: a child reports how it was started."""

import json
import shutil
import sys

import pytest
from catalog.calls import PATHS, program
from support import ROOT

from spawnlint.catalog import catalog_of
from spawnlint.catalog.records import Input, Shape, Shell
from spawnlint.testing import run_script

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the child reads /proc")

# Its arguments are the report's path, how long to wait for input, and a word that a shell would expand.
CHILD = """#!/bin/sh
PATH=/usr/bin:/bin
printf '%s\\n' "$3" "$FROM_PARENT" "$(readlink /proc/$$/fd/0)" "$(timeout --foreground "$2" head -c 4)" > "$1.part"
mv "$1.part" "$1"
"""
# These take a script for Node, unless they are told to use another interpreter.
INTERPRETER = {
    "fork": {"execPath": "/bin/sh", "execArgv": []},
    "execaNode": {"nodePath": "/bin/sh", "nodeOptions": []},
}
WAIT = {
    "python": "while not os.path.exists('report'): time.sleep(0.01)",
    "javascript": """const fs = await import("node:fs");
if (child.constructor.name === "Command") child.output();
child.then?.(() => {}, () => {}); // some start only when awaited
while (!fs.existsSync("report")) await new Promise((resolve) => setTimeout(resolve, 10));
process.exit(0);""",
}
OTHER_SPELLING = {"nano-spawn.spawn": "nano-spawn"}
FUNCTIONS = [
    (language, OTHER_SPELLING.get(path, path))
    for language, path in PATHS
    if catalog_of(language).apis[path].path == path
    or path.partition(".")[0] in catalog_of(language).installers
]


def keys_of(api, role):
    return (role,) if api.options is None else api.options.get(role, ())


def run(folder, name, source):
    runtime = next((each for each in ("Bun", "Deno") if f"{each}." in source), "node").lower()
    if not shutil.which(runtime):
        pytest.skip("the runtime is not installed")
    (folder / "node_modules").symlink_to(ROOT / "tests" / "node" / "node_modules")
    (folder / name).write_text(source)
    command = [sys.executable] if name.endswith(".py") else [runtime, *["run", "-A"] * (runtime == "deno")]
    env = {"FROM_PARENT": "inherited", "HOME": folder, "DENO_NO_UPDATE_CHECK": "1", "DO_NOT_TRACK": "1"}
    result = run_script(*command, name, cwd=folder, env=env)
    assert result.returncode == 0, result.stderr
    return result.stdout


def report_of(folder, language, path, options, patience=0.01, as_line=False):
    api = catalog_of(language).apis[path]
    (child := folder / "child").write_text(CHILD)
    child.chmod(0o755)
    (folder / "data").write_text("data")
    words = [str(child), "report", str(patience), "$FROM_PARENT$0"]
    source = program(language, path, [*map(json.dumps, words)], options | INTERPRETER.get(api.name, {}))
    if as_line:
        source = source.replace(json.dumps(words), json.dumps(" ".join(words)))
    run(folder, "a.py" if language == "python" else "a.mjs", source.replace("AFTER", WAIT[language]))
    word, inherited, stdin, received = (folder / "report").read_text().splitlines()
    return {"shell": word != words[3], "inherits": bool(inherited), "stdin": stdin, "received": received}


@pytest.mark.parametrize(("language", "path"), FUNCTIONS)
def test_the_default_shell_and_the_environment(tmp_path, language, path):
    api = catalog_of(language).apis[path]
    takes_env = language == "javascript" or keys_of(api, "env")
    report = report_of(tmp_path, language, path, {"env": {"PATH": "/usr/bin:/bin"}} if takes_env else {})
    assert report["shell"] == (api.shell is Shell.ALWAYS)
    assert report["inherits"] == (not keys_of(api, "env"))


def with_role(is_wanted, role):
    apis = ((language, path, catalog_of(language).apis[path]) for language, path in FUNCTIONS)
    return [
        (language, path, key) for language, path, api in apis if is_wanted(api) for key in keys_of(api, role)
    ]


@pytest.mark.parametrize(
    ("language", "path", "key"), with_role(lambda api: api.shell is Shell.OPTION, "shell")
)
def test_the_shell_option(tmp_path, language, path, key):
    as_line = catalog_of(language).apis[path].shape is Shape.ARGV
    assert report_of(tmp_path, language, path, {key: True}, as_line=as_line)["shell"]


@pytest.mark.parametrize(
    "path", [p for p, api in catalog_of("python").apis.items() if api.shell is Shell.IF_LINE]
)
def test_a_line_goes_to_a_shell(tmp_path, path):
    assert report_of(tmp_path, "python", path, {}, as_line=True)["shell"]


@pytest.mark.parametrize(
    ("language", "path", "key"), with_role(lambda api: api.input is not Input.NO_HAZARD, "input")
)
def test_what_becomes_of_input(tmp_path, language, path, key):
    fate = catalog_of(language).apis[path].input
    options = {key: b"data" if language == "python" else "data"}
    report = report_of(tmp_path, language, path, options, patience=0.2 if fate is Input.DROPPED else 30)
    assert report["received"] == ("" if fate is Input.DROPPED else "data")
    assert fate is Input.DROPPED or report["stdin"].startswith(fate.name.lower())


@pytest.mark.parametrize(
    ("path", "advice", "source"),
    [
        ("tinyexec.x", "`stdin`", 'import { x } from "tinyexec"; await x("cat", [], { stdin: input })'),
        (
            "nano-spawn.spawn",
            "`stdin: { string: input }`",
            'import spawn from "nano-spawn"; await spawn("cat", [], { stdin: { string: input } })',
        ),
        (
            "shelljs.exec",
            "`ShellString(input).exec(command)`",
            'import shell from "shelljs"; shell.ShellString(input).exec("cat", { silent: true })',
        ),
    ],
)
def test_the_advice_for_dropped_input_works(tmp_path, path, advice, source):
    assert advice in catalog_of("javascript").apis[path].input_advice
    header, call = source.split("; ")
    assert run(tmp_path, "a.mjs", f'{header}; const input = "data"; console.log(({call}).stdout)') == "data\n"


def test_a_bun_child_counts_as_killed_only_once_it_has_exited(tmp_path):
    source = """const child = Bun.spawn(["sh", "-c", "trap '' TERM; echo; exec sleep 60"]);
await child.stdout.getReader().read();
child.kill();
console.log(child.killed);
child.kill(9);
await child.exited;
console.log(child.killed);"""
    assert catalog_of("javascript").apis["Bun.spawn"].killed_means_exited
    assert run(tmp_path, "a.mjs", source).split() == ["false", "true"]
