"""A call of a wrapper that looks harmless is not followed. That shortcut must lose no finding."""

import pytest
from imports.tables import findings_in, write_project

from spawnlint.rules import DEFAULT_CODES

PYTHON = {
    "keywords": "def go(argv, **options): return subprocess.run(argv, **options)",
    "typed": "def go(argv: list[str], check: bool = True, **options: Any) -> int:\n"
    "    return subprocess.call(argv, **options)",
    "words": "def go(*argv: str, **options): subprocess.run(['git', *argv], **options)",
    "named": "def go(argv, data=None, *, shell: bool = False, env=None, timeout: float | None = None):\n"
    "    return subprocess.run(argv, input=data, shell=shell, env=env, timeout=timeout)",
    "text-mode": "def go(argv, data=None, text=False): subprocess.run(argv, input=data, text=text)",
    "line": "def go(line: str, **options): subprocess.run(line, shell=True, **options)",
    "joined": "def go(argv: list[str], **options): subprocess.run(' '.join(argv), shell=True)",
    "remote": "def go(argv, **options): subprocess.run(['ssh', 'host', *argv], **options)",
    "script": "def go(script, **options): subprocess.run(['bash', '-c', script], **options)",
    "either": "def go(command, **options): subprocess.run(command, shell=isinstance(command, str), **options)",
    "child": "def go(argv, stdout=None, **options): return subprocess.Popen(argv, stdout=stdout, **options)",
    "waits": "def go(argv, stdout=None, **options): subprocess.Popen(argv, stdout=stdout, **options).wait()",
    "status": "def go(line, **options): return os.system(line)",
}
PYTHON_CALLS = [
    "go(['ls'])",
    "go(['cat'], input=b'x')",
    "go(['cat'], 'text')",
    "go(['cat'], data=b'x', text=True)",
    "go(['ls', '-l'], shell=True)",
    "go(['sh', '-c', f'cat {sys.argv[1]}'])",
    "go(['cat', sys.argv[1]])",
    "go(sys.argv[1:])",
    "go('cat ' + sys.argv[1])",
    "go('sh', '-c', 'cat ' + sys.argv[1])",
    "go('make | tee log', timeout=5)",
    "go(['make'], env={'A': '1'})",
    "go(['make'], preexec_fn=os.setsid)",
    "go(['yes'], stdout=PIPE)",
    "go(['yes'], stdout=PIPE).wait()",
    "go(['make']).communicate(b'x')",
    "go(['make']).wait(timeout=5)",
    "sys.exit(go('make'))",
]
JAVASCRIPT = {
    "options": "(file: string, args: string[], options = {}) => cp.spawnSync(file, args, options)",
    "rest": "(...all) => cp.execFileSync(...all)",
    "named": "(file, args, { input, shell, env }: Options = {}) => { cp.spawnSync(file, args, { input, shell, env }); }",
    "members": "(file, args, given) => { cp.spawnSync(file, args, { shell: given?.shell, stdio: given?.stdio }); }",
    "line": "(line: string, args, options) => cp.execSync(line, options)",
    "joined": "(file, args: string[]) => { cp.execSync([file, ...args].join(' ')); }",
    "always-shell": "(file, args: string[]) => { cp.spawnSync(file, args, { shell: true }); }",
    "child": "(file, args, options) => cp.spawn(file, args, options)",
    "promise": "(file, args, options) => new Promise((done) => cp.spawn(file, args, options).on('close', done))",
    "library": "(file, args, options) => execaSync(file, args, options)",
}
JAVASCRIPT_CALLS = [
    "go('ls', [])",
    "go('cat', [], { input })",
    "go('cat', [], { inputFile })",
    "go('cat', [process.argv[2]])",
    "go('cat', [process.argv[2]], { shell: true })",
    "go('sh', ['-c', `cat ${process.argv[2]}`])",
    "go(`cat ${process.argv[2]}`, [])",
    "go('make', [], { env: { A: '1' } })",
    "go('npm.cmd', ['test'])",
    "go('cat', ['/dev/stdin'])",
    "go('make | tee log', [], { timeout: 5 })",
    "go('make', []).stdin.end(text)",
    "process.exit(go('make', []).status)",
    "process.exit(await go('make', [], { stdio: 'inherit' }))",
]


def assert_shortcuts_change_nothing(folder, files):
    paths = write_project(folder, files)
    fast, slow = (findings_in(paths, codes=DEFAULT_CODES, shortcuts=each) for each in (True, False))
    lost = [
        (files[path.rpartition("/")[2]].split("\n")[-1], each.code)
        for path in paths
        for each in slow[path]
        if each not in fast[path]
    ]
    assert fast == slow, lost
    assert any(fast.values())


@pytest.mark.parametrize("wrapper", PYTHON)
def test_python(tmp_path, wrapper):
    header = "import os, sys\nfrom proc import PIPE, go\ndef main():\n    "
    files = {f"call{number}.py": header + call for number, call in enumerate(PYTHON_CALLS)}
    files["proc.py"] = f"import os, subprocess\nPIPE = subprocess.PIPE\n{PYTHON[wrapper]}\n"
    assert_shortcuts_change_nothing(tmp_path, files)


@pytest.mark.parametrize("wrapper", JAVASCRIPT)
def test_javascript(tmp_path, wrapper):
    files = {
        f"call{n}.ts": f'import {{ go }} from "./proc";\n{call}' for n, call in enumerate(JAVASCRIPT_CALLS)
    }
    header = 'import cp from "child_process";\nimport { execaSync } from "execa";\n'
    files["proc.ts"] = f"{header}export const go = {JAVASCRIPT[wrapper]};\n"
    assert_shortcuts_change_nothing(tmp_path, files)
