"""Which fixes wait for `--unsafe-fixes`."""

import pytest


def python(arguments, above=""):
    return {"a.py": f"import os, subprocess\n{above}\nsubprocess.run({arguments})\n"}


def javascript(arguments, above=""):
    return {"a.mjs": f'import {{ execSync }} from "child_process";\n{above}\nexecSync({arguments});\n'}


@pytest.mark.parametrize(
    ("files", "risk"),
    [
        (python('["a"], input=user.password.encode()'), "secret"),
        (python('["a"], input=os.environ["NPM_TOKEN"]'), "secret"),
        (python('["a"], input=line', 'api_key = "abc"\nline = api_key + "\\n"'), "secret"),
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
        (python('["diff", "a", "/dev/stdin"], input=data'), "/dev/stdin"),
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
        python('["a"], input=tokenizer.dump(tokens)'),
        python('["a"], input=data, env={"TOKEN": token}'),
        python('["a"], input=data', "def other():\n    data = password"),
        python('["grep", "wc", "/etc/passwd"], input=data'),
        python('["sudo", "tee", "a"], input=data'),
        python('["gzip", "-dc"], input=data'),
        {"a.cjs": 'const send = (input, token) => execSync("a", { input });\nsend("a", token);'},
        javascript('"sort | wc -l", { input }'),
        javascript('"tail -n 5", { input }'),
        javascript('"cat /dev/stdin", { input }'),
    ],
)
def test_safe(sandbox, files):
    sandbox.write(files)
    assert [finding.fix.safety for finding in sandbox.findings()] == ["safe"]
