"""Which fixes wait for `--unsafe-fixes`."""

import pytest


def python(arguments, above=""):
    return {"a.py": f"import os, subprocess\n{above}\nsubprocess.run({arguments})\n"}


def javascript(arguments, above=""):
    return {"a.mjs": f'import {{ execSync }} from "child_process";\n{above}\nexecSync({arguments});\n'}


def runs(path, name, script):
    """A test that runs a script of the project, through a function of its own."""
    test = f"""import {{ spawnSync }} from "child_process";
import {{ join }} from "path";
const run = (script) => spawnSync("env", [script], {{ input: "x" }});
const FIRST = "first.js", SCRIPT = {path}, LAST = "last.js";
run(FIRST);
run(SCRIPT);
run(LAST);
"""
    return {"test/a.mjs": test, f"bin/{name}": script}


@pytest.mark.parametrize(
    ("files", "risk"),
    [
        (python('["a"], input=user.password.encode()'), "secret"),
        (python('["a"], input=os.environ["NPM_TOKEN"], text=True'), "secret"),
        (python('["a"], input=line, text=True', 'api_key = "abc"\nline = api_key + "\\n"'), "secret"),
        (python('["a"], **options', 'options = {"input": passphrase}'), "secret"),
        (python('["docker", "login", *more, "--password-stdin"], input=data'), "secret"),
        (python('["sudo", "-k", "-S", "ls"], input=data'), "secret"),
        (javascript('"a", { input }', "const input = `${process.env.DB_PASSWORD}\\n`;"), "secret"),
        (
            {"a.cjs": 'const feed = (x) => execSync("a", { input: x + "\\n" });\nfeed(process.env.TOKEN);'},
            "secret",
        ),
        (
            {"a.cjs": 'const send = (input) => execSync("a", { input });\nconst token = "a";\nsend(token);'},
            "secret",
        ),
        (
            {
                "a.py": 'import subprocess\ndef send(data): subprocess.run(["a"], input=data)\n'
                'password = b"x"\nsend(password)\n'
            },
            "secret",
        ),
        (javascript('"a", { input: config.clientSecret }'), "secret"),
        (javascript("`sudo -S ${command}`, { input }"), "secret"),
        (python('["/usr/bin/gzip", "-9"], input=data'), "differently"),
        (python('["sh", "-c", "cd a && wc"], input=data'), "differently"),
        (javascript('"tail -n 5 -f", { input }'), "differently"),
        (javascript('"LC_ALL=C wc -l", { input }'), "differently"),
        (python('["a"], input=data'), "real pipe"),
        (javascript('"a", { input: `user=a\\npassword=${b}` }'), "`password` suggests"),
        (javascript("`cat ${process.env.GITHUB_HEAD_REF}`, { input }"), "SPW401"),
        (javascript("`node -e 'process.stdin.unref()'`, { input }"), "stdin.unref"),
        (runs('join(import.meta.dirname, "..", "bin", "a.js")', "a.js", "process.stdin.ref();"), "bin/a.js"),
        (
            runs(
                'fileURLToPath(new URL("../bin/a.py", import.meta.url))', "a.py", "loop.connect_read_pipe(f)"
            ),
            "bin/a.py",
        ),
        (runs('require.resolve("../bin/a")', "a.js", "fstatSync(0).isFIFO();"), "bin/a.js"),
        (runs('"python3 -m bin.a"', "a.py", "loop.add_reader(0, read)"), "bin/a.py"),
        (runs('"bin/a.js"', "a.js", 'require("./b");') | {"bin/b.js": "process.stdin.ref();"}, "b.js"),
        (runs('"bin/a.py"', "a.py", "selector.register(sys.stdin, 1)"), "bin/a.py"),
        (runs("`${root}/bin/a`", "a", "[ -p /dev/stdin ] && cat"), "bin/a"),
    ],
)
def test_unsafe(sandbox, files, risk):
    sandbox.write(files)
    before = sandbox.files()
    [finding] = sandbox.fix().remaining
    assert finding.fix.safety == "unsafe" and risk in finding.fix.risk
    assert sandbox.files() == before
    assert sandbox.fix(unsafe=True).fixed == 1


@pytest.mark.parametrize(
    "files",
    [
        javascript('"a", { input: tokenizer.dump(tokens) }'),
        javascript('"a", { input, env: { TOKEN: token } }'),
        javascript('"a", { input }', "function other() { const input = password; }"),
        javascript('"a", { input: JSON.stringify({ command: "pwd", text: "no secret here" }) }'),
        javascript('"a", { input: /* not a password */ data }'),
        runs('"bin/a.js"', "a.js", "if (process.stdin.unref) process.stdin.unref();"),
        {"a.cjs": 'const send = (input) => execSync("a", { input });\nsend("pwd");'},
        javascript('"grep wc /etc/passwd", { input }'),
        javascript('"sudo tee a", { input }'),
        javascript('"gzip -dc", { input }'),
        runs('"bin/a.js"', "a.js", "// process.stdin.unref() would throw\nprocess.stdin.unref?.();"),
        {"a.cjs": 'const send = (input, token) => execSync("a", { input });\nsend("a", token);'},
        javascript('"sort | wc -l", { input }'),
        javascript('"tail -n 5", { input }'),
        javascript('"cat /dev/stdin", { input }'),
    ],
)
def test_safe(sandbox, files):
    sandbox.write(files)
    assert [finding.fix.safety for finding in sandbox.findings()] == ["safe"]
