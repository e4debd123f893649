import json
import os
import signal
import subprocess
import sys

import pytest
from support import spawnlint, write_files

from spawnlint.cli.flags import FLAGS
from spawnlint.testing import run_script

JS = 'import { spawnSync } from "node:child_process";\nconst options = {};\noptions.input = json;\nconst r = spawnSync("jq", options);\n'
PY = 'import subprocess\nsubprocess.run(["jq"], input=b"x")\n'
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX")


def codes(done):
    return [finding["code"] for finding in json.loads(done.stdout)]


def test_text_shows_the_call_the_input_and_what_to_do(tmp_path):
    write_files(tmp_path, {"a.mjs": JS})
    done = spawnlint(cwd=tmp_path)
    assert done.returncode == 1
    assert done.stdout.splitlines() == [
        "a.mjs:4:11: SPW101 `spawnSync` sends `input` over a socket, which can fail with `EPIPE` and stall on macOS",
        '4 │ const r = spawnSync("jq", options);',
        "  │           ^^^^^^^^^",
        "3 │ options.input = json;",
        "  │         ----- `input` is set here",
        "  = help: give the child a file: `withInputFile(spawnSync)(…)`",
        "  = fix: `spawnlint --fix`",
        "",
        "1 finding in 1 file (1 file checked).",
        "1 can be fixed with `--fix`.",
    ]


def test_json_is_sorted_and_has_the_promised_keys(tmp_path):
    write_files(tmp_path, {"b.py": PY, "a/z.mjs": JS})
    first, second = json.loads(
        spawnlint("b.py", "--output-format", "json", "a", "./b.py", cwd=tmp_path).stdout
    )
    assert second["path"] == "b.py"
    assert first.pop("message")
    assert "withInputFile" in first.pop("help")
    assert first == {
        "path": "a/z.mjs",
        "line": 4,
        "column": 11,
        "end_line": 4,
        "end_column": 35,
        "code": "SPW101",
        "name": "socket-input",
        "severity": "error",
        "related": [
            {
                "path": "a/z.mjs",
                "line": 3,
                "column": 9,
                "end_line": 3,
                "end_column": 14,
                "message": "`input` is set here",
            }
        ],
        "fix": "safe",
    }


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--select SPW2", []),
        ("--select no-timeout", ["SPW208"]),
        ("--select ALL", ["SPW102", "SPW208", "SPW303"]),
        ("--extend-select SPW208", ["SPW102", "SPW208"]),
        ("--ignore SPW1", []),
        ("--select SPW102 --ignore SPW1", ["SPW102"]),
        ("--select ALL --ignore pipe-input,SPW3", ["SPW208"]),
    ],
)
def test_selection(tmp_path, flags, expected):
    write_files(tmp_path, {"a.py": PY})
    done = spawnlint(*flags.split(), "--output-format", "json", cwd=tmp_path)
    assert (codes(done), done.returncode) == (expected, int(bool(expected)))


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        ("--select SPW1O1", "did you mean 'SPW101'"),
        ("--explain socket_inptu", "did you mean 'socket-input'"),
        ("missing.py", "missing.py: No such file"),
        ("--config missing.toml", "missing.toml: No such file"),
        ("--output-file .", "Is a directory"),
        ("--fixx", "did you mean '--fix'"),
        ("--fix=no", "takes no value"),
        ("--select", "needs CODES"),
        ("--output-file --fix", "needs FILE"),
        ("--fail-on note", "one of warning, error"),
        ("-", "--stdin-filename"),
        ("--stdin-filename notes.txt", "tells the language"),
        ("--statistics --output-format sarif", "no sarif form"),
    ],
)
def test_misuse_is_exit_2_with_its_cause(tmp_path, flags, cause):
    done = spawnlint(*flags.split(), cwd=tmp_path)
    assert (done.returncode, cause in done.stderr, "Traceback" in done.stderr) == (2, True, False)


def test_a_missing_path_does_not_stop_the_others(tmp_path):
    write_files(tmp_path, {"a.py": PY})
    done = spawnlint("missing.py", "a.py", "--output-format", "json", "--exit-zero", cwd=tmp_path)
    assert (done.returncode, codes(done)) == (2, ["SPW102"])


def test_unreadable_files(tmp_path, can_deny_read):
    if not can_deny_read:
        pytest.skip("this user can read everything")
    write_files(tmp_path, {"a.py": PY, "closed/b.py": PY})
    for name in ("a.py", "closed"):
        (tmp_path / name).chmod(0)
    assert codes(spawnlint("--output-format", "json", cwd=tmp_path)) == ["SPW001", "SPW001"]
    assert [spawnlint(name, cwd=tmp_path).returncode for name in ("a.py", "closed")] == [2, 2]
    (tmp_path / "closed").chmod(0o700)


def test_standard_input_obeys_the_config_of_its_name(tmp_path):
    write_files(tmp_path, {"quiet/spawnlint.toml": 'ignore = ["SPW102"]'})
    assert spawnlint("-", "--stdin-filename", "a.py", input=PY, cwd=tmp_path).stdout.startswith(
        "a.py:2:1: SPW102"
    )
    assert spawnlint("-", "--stdin-filename", "quiet/a.py", input=PY, cwd=tmp_path).returncode == 0


def test_output_file_statistics_and_exit_zero(tmp_path):
    write_files(tmp_path, {"a.py": PY + PY, "b.mjs": JS})
    done = spawnlint("--statistics", "--output-file", "out/report.txt", "--exit-zero", cwd=tmp_path)
    assert (done.returncode, done.stdout) == (0, "")
    rows = (tmp_path / "out/report.txt").read_text().splitlines()[:2]
    assert [row.split()[:3] for row in rows] == [
        ["2", "SPW102", "pipe-input"],
        ["1", "SPW101", "socket-input"],
    ]


@pytest.mark.parametrize("selector", ["SPW101", "spw101", "socket-input"])
def test_explain(tmp_path, selector):
    done = spawnlint("--explain", selector, cwd=tmp_path)
    assert (done.returncode, done.stdout.splitlines()[0], "Right:" in done.stdout) == (
        0,
        "## SPW101 socket-input",
        True,
    )


@pytest.mark.parametrize("output_format", ["text", "concise", "json", "sarif", "gitlab"])
def test_nothing_printed_is_a_legacy_workflow_command(tmp_path, output_format):
    write_files(tmp_path, {"##[error].py": PY.rstrip() + "  # ##[error]\n"})
    done = spawnlint("--output-format", output_format, cwd=tmp_path)
    assert ("SPW102" in done.stdout, "##[" in done.stdout) == (True, False)


def on_terminal(tmp_path, code, **env):
    import pty

    ours, theirs = pty.openpty()
    environment = {**os.environ, "TERM": "xterm", "NO_COLOR": "", **env}
    subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, stdout=theirs, stderr=theirs, env=environment, timeout=60
    )
    shown = os.read(ours, 1 << 16)
    os.close(ours)
    os.close(theirs)
    return shown


@posix_only
def test_colour_and_progress_need_a_terminal(tmp_path):
    write_files(tmp_path, {"a.py": PY})
    main = "from spawnlint.cli import console, main\n"
    assert b"\x1b[1;33mSPW102" in on_terminal(tmp_path, main + "main()")
    assert b"\x1b" not in on_terminal(tmp_path, main + "main()", NO_COLOR="1")
    assert b"Checked 1 files" in on_terminal(tmp_path, main + "console._QUIET_SECONDS = 0; main()")
    assert "\x1b" not in spawnlint(cwd=tmp_path).stdout


@posix_only
def test_a_closed_pipe_gives_no_traceback(tmp_path):
    write_files(tmp_path, {"a.py": PY * 1000})
    done = run_script("sh", "-c", '"$0" -m spawnlint | head -1', sys.executable, cwd=tmp_path)
    assert (done.stdout.count("\n"), done.stderr) == (1, "")


@posix_only
def test_ctrl_c_gives_no_traceback(tmp_path):
    command = [sys.executable, "-m", "spawnlint", "--stdin-filename", "a.py"]
    with subprocess.Popen(command, cwd=tmp_path, stdin=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdin.write(b"#" * (1 << 20))  # returns only once the command is reading
        child.send_signal(signal.SIGINT)
        assert (child.communicate()[1], child.returncode) == (b"", 130)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
def test_special_files_and_odd_names(tmp_path):
    write_files(tmp_path, {os.fsdecode(b"caf\xe9.py"): PY})
    os.mkfifo(tmp_path / "fifo.py")
    os.mkfifo(tmp_path / ".gitignore")
    for name, target in {"dangling.py": "nowhere", "loop.py": "loop.py", "up": "."}.items():
        (tmp_path / name).symlink_to(target)
    done = spawnlint("--output-format", "concise", cwd=tmp_path)
    assert (done.stdout.splitlines()[0][:15], done.stderr) == ("caf\\xe9.py:2:1:", "")
    assert "(1 file checked)" in done.stdout
    for name, cause in {
        "fifo.py": "not a regular file",
        "dangling.py": "No such file",
        "loop.py": "symbolic links",
    }.items():
        done = spawnlint(name, cwd=tmp_path)
        assert (done.returncode, cause in done.stderr) == (2, True)


def test_a_clean_file_loads_no_parser(tmp_path):
    write_files(tmp_path, {"a.py": "print(1)\n"})
    done = spawnlint("a.py", cwd=tmp_path, env={"PYTHONPROFILEIMPORTTIME": "1"})
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "spawnlint.check.prefilter" in loaded
    assert not loaded & {"tree_sitter", "argparse", "shutil", "subprocess", "tomllib"}


def test_checked_code_is_never_imported(tmp_path):
    modules = ("argparse", "json", "re", "stringzilla", "tree_sitter", "tempfile")
    write_files(tmp_path, {f"{name}.py": PY + "open('ran', 'w')" for name in modules})
    assert codes(spawnlint("--output-format", "json", cwd=tmp_path)) == ["SPW102"] * len(modules)
    assert not (tmp_path / "ran").exists()


@pytest.mark.parametrize(
    ("flags", "expected", "status"),
    [
        ("a.py", ["SPW102"], 1),
        ("a.py --fail-on error", ["SPW102"], 0),
        ("a.py --quiet", [], 0),
        ("--fail-on=error", ["SPW102", "SPW101"], 1),
        ("--quiet", ["SPW101"], 1),
    ],
)
def test_which_severity_fails(tmp_path, flags, expected, status):
    write_files(tmp_path, {"a.py": PY, "b.mjs": JS})
    done = spawnlint("--output-format=json", *flags.split(), cwd=tmp_path)
    assert (codes(done), done.returncode) == (expected, status)


def test_the_summary_counts_a_file_that_is_silenced_whole(tmp_path):
    write_files(tmp_path, {"a.py": "# flake8: noqa\n" + PY, "__init__.py": "# flake8: noqa\n"})
    assert spawnlint(cwd=tmp_path).stdout.splitlines() == [
        "No findings in 1 file.",
        "1 file that may spawn skipped for `# flake8: noqa`.",
    ]


def test_help_lists_every_flag_and_a_double_dash_ends_them(tmp_path):
    assert set(FLAGS) < set(spawnlint("--help", cwd=tmp_path).stdout.split())
    write_files(tmp_path, {"--fix.py": PY})
    assert spawnlint("--", "--fix.py", cwd=tmp_path).stdout.startswith("--fix.py:2:1")


def test_the_report_is_whole_when_pre_commit_splits_its_list(git_repo, tmp_path_factory):
    entry = f"'{sys.executable}' -m spawnlint --output-format json --output-file report.json"
    hook = {
        "id": "a",
        "name": "a",
        "entry": entry,
        "language": "system",
        "files": "py$",
        "require_serial": True,
    }
    names = [
        f"{'a' * 200}/{'b' * 200}/{number:03}.py" for number in range(400)
    ]  # more than one command takes
    config = json.dumps({"repos": [{"repo": "local", "hooks": [hook]}]})
    git_repo.commit(
        {".pre-commit-config.yaml": config, **dict.fromkeys(names, ""), names[0]: PY, names[-1]: PY}
    )
    env = {**git_repo.env, "PRE_COMMIT_HOME": tmp_path_factory.mktemp("home")}
    for arguments, expected in (["--all-files"], [names[0], names[-1]]), (["--files", names[1]], []):
        run_script(sys.executable, "-m", "pre_commit", "run", *arguments, cwd=git_repo, env=env)
        assert [each["path"] for each in json.loads((git_repo.path / "report.json").read_text())] == expected


def test_recording_one_file_keeps_the_baseline_of_the_others(tmp_path):
    write_files(tmp_path, dict.fromkeys(["a.py", "a.pyw", "b.py"], PY))
    spawnlint("--write-baseline", "known.json", cwd=tmp_path)
    write_files(tmp_path, {"a.py": ""})
    spawnlint("a.py", "--write-baseline", "known.json", cwd=tmp_path)
    entries = json.loads((tmp_path / "known.json").read_text())["findings"]
    assert [entry["path"] for entry in entries] == ["a.pyw", "b.py"]
