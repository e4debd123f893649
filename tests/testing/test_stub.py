import pytest

from spawnlint.testing import run_script, stub


def test_shadows_the_real_program_and_records_the_call(tmp_path):
    folder = tmp_path / "it's a $folder"
    git = stub(folder, "git", stdout="out", stderr=b"err", returncode=4)
    result = run_script(
        "git", "a b", "", "x\ny", input="data", cwd=tmp_path, env={"A": "1"}, stub_dirs=[folder]
    )
    assert (result.returncode, result.stdout, result.stderr) == (4, "out", "err")
    [call] = git.calls
    assert (call.args, call.input, call.cwd, call.env["A"]) == (["a b", "", "x\ny"], "data", tmp_path, "1")


def test_keeps_the_order_and_loses_no_parallel_call(tmp_path):
    tool = stub(tmp_path, "tool")
    run_script("sh", "-c", "tool first; tool a & tool b & tool c & wait; tool last", stub_dirs=[tmp_path])
    first, *parallel, last = [call.args[0] for call in tool.calls]
    assert (first, sorted(parallel), last) == ("first", ["a", "b", "c"], "last")


def test_can_leave_input_to_its_caller(tmp_path):
    stub(tmp_path, "tool", read_input=False)
    assert run_script("sh", "-c", "tool; cat", input="kept", stub_dirs=[tmp_path]).stdout == "kept"


def test_a_new_stub_replaces_the_old_one_and_its_calls(tmp_path):
    run_script(stub(tmp_path, "tool", stdout="old").path)
    tool = stub(tmp_path, "tool", stdout="new")
    assert (run_script(tool.path).stdout, len(tool.calls)) == ("new", 1)


@pytest.mark.parametrize("name", ["tool.py", "tool.js"])
def test_may_be_named_like_a_script(tmp_path, name):
    assert run_script(stub(tmp_path, name, stdout="out").path).stdout == "out"


@pytest.mark.parametrize(
    ("options", "cause"),
    [({"name": "../x"}, "plain file name"), ({"name": "x", "returncode": 256}, "returncode")],
)
def test_a_bad_stub_is_refused(tmp_path, options, cause):
    with pytest.raises(ValueError, match=cause):
        stub(tmp_path, **options)
