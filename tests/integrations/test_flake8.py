import pytest
from integrations.support import PYTHON_CALL, PYTHON_PROGRAM, findings, run_module, write

from spawnlint.testing import run_script


def flake8(folder, *arguments, **options):
    result = run_module("flake8", "--format=%(path)s:%(row)d:%(code)s", *arguments, cwd=folder, **options)
    assert result.stderr == ""
    lines = result.stdout.replace("\\", "/").splitlines()
    return [line.removeprefix("./") for line in lines if ":SPW" in line]


@pytest.mark.parametrize(
    ("arguments", "codes"),
    [
        ([], ["SPW102"]),
        (["--select=SPW"], ["SPW102"]),
        (["--extend-select=SPW2"], ["SPW102"]),
        (["--extend-select=SPW208"], ["SPW102", "SPW208"]),
        (["--select=SPW208"], ["SPW208"]),
        (["--select=E"], []),
        (["--extend-ignore=SPW1"], []),
    ],
)
def test_selection(tmp_path, arguments, codes):
    write(tmp_path, {"a.py": PYTHON_PROGRAM})
    assert flake8(tmp_path, *arguments) == [f"a.py:4:{code}" for code in codes]


@pytest.mark.parametrize(
    "config",
    [{".flake8": "[flake8]\nextend-select = SPW208"}, {"spawnlint.toml": 'extend-select = ["no-timeout"]'}],
)
def test_either_config_turns_on_an_opt_in_rule(tmp_path, config):
    write(tmp_path, {"a.py": PYTHON_PROGRAM, **config})
    assert flake8(tmp_path) == ["a.py:4:SPW102", "a.py:4:SPW208"]


def test_noqa_is_left_to_flake8_and_our_comments_still_hold(tmp_path):
    comments = ["noqa", "noqa: SPW102", "noqa: E501", "spawnlint: ignore[SPW102]"]
    write(tmp_path, {"a.py": "import subprocess\n" + "".join(f"{PYTHON_CALL}  # {c}\n" for c in comments)})
    assert flake8(tmp_path) == ["a.py:4:SPW102"]
    assert flake8(tmp_path, "--disable-noqa") == ["a.py:2:SPW102", "a.py:3:SPW102", "a.py:4:SPW102"]


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_our_config_applies_in_every_worker(tmp_path, jobs):
    config = """
        exclude = ["vendor"]
        per-file-ignores = { "legacy.py" = ["SPW102"] }
        wrappers = { "shop.process.launch" = "subprocess.run" }
    """
    programs = dict.fromkeys(["a.py", "legacy.py", "vendor/b.py", "inner/c.py"], PYTHON_PROGRAM)
    write(tmp_path, {"spawnlint.toml": config, "inner/spawnlint.toml": 'ignore = ["SPW1"]', **programs})
    write(tmp_path, {"wrapped.py": 'from shop.process import launch\nlaunch(["cat"], input=b"x")\n'})
    assert flake8(tmp_path, "--jobs", jobs) == ["a.py:4:SPW102", "wrapped.py:2:SPW102"]


def test_standard_input_takes_the_config_of_its_name(tmp_path):
    write(tmp_path, {"quiet/spawnlint.toml": 'ignore = ["SPW102"]'})
    assert flake8(tmp_path, "-", input=PYTHON_PROGRAM) == ["stdin:4:SPW102"]
    assert flake8(tmp_path, "--stdin-display-name=quiet/a.py", "-", input=PYTHON_PROGRAM) == []


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_broken_config_stops_the_run_with_a_message(tmp_path, jobs):
    write(tmp_path, {"a.py": "", "b.py": "", "spawnlint.toml": "selct = []"})
    result = run_module("flake8", "--select=SPW102", "--jobs", jobs, cwd=tmp_path)
    assert (result.returncode, result.stderr) == (1, "")
    assert "spawnlint.toml: unknown key 'selct'; did you mean 'select'?" in result.stdout


def test_a_file_without_spawns_loads_no_parser(tmp_path):
    probe = "import sys, flake8.main.cli as cli\ncli.main(sys.argv[1:])\nprint('tree_sitter' in sys.modules)"
    write(tmp_path, {"probe.py": probe, "plain.py": "x = 1\n", "spawns.py": PYTHON_PROGRAM})
    assert run_script("probe.py", "plain.py", cwd=tmp_path).stdout.strip() == "False"
    assert run_script("probe.py", "-qq", "spawns.py", cwd=tmp_path).stdout.strip() == "True"


def test_the_command_reads_noqa_as_flake8_does(tmp_path):
    comments = [
        *(
            "#noqa",
            "#  noqa",
            "# noqa: E",
            "# noqa: because",
            "# noqa:SPW1",
            "# noqa: spw102",
            "# NOQA : E501",
        ),
        *(
            "# noqa:  E501",
            "# noqa: E501 SPW102",
            "# noqa: E501 # noqa",
            "# noqaa",
            "# noqa: E501,SPW",
            "# noqa: S1",
        ),
    ]
    headers = [
        "# flake8: noqa: E501",
        "  # FLAKE8=NOQA",
        "#flake8: noqa",
        "x = 1  # flake8: noqa",
        "# flake8:noqa",
    ]
    write(
        tmp_path, {"a.py": "import subprocess\n" + "".join(f"{PYTHON_CALL}  {each}\n" for each in comments)}
    )
    write(tmp_path, {f"b{index}.py": f"{each}\n{PYTHON_PROGRAM}" for index, each in enumerate(headers)})
    ours = [f"{each['path']}:{each['line']}:{each['code']}" for each in findings(cwd=tmp_path)]
    assert ours == flake8(tmp_path) != []


def test_the_baseline_and_generated_files(tmp_path):
    program = f"import subprocess\n{PYTHON_CALL}  # noqa\n{PYTHON_CALL}\n"
    write(
        tmp_path,
        {
            "a.py": program,
            "b.py": f"# @generated\n{PYTHON_PROGRAM}",
            "spawnlint.toml": 'baseline = "known.json"',
        },
    )
    run_module("spawnlint", "--write-baseline", "known.json", cwd=tmp_path)
    write(tmp_path, {"a.py": f"{program}{PYTHON_CALL}\n"})
    assert flake8(tmp_path) == ["a.py:4:SPW102"]
