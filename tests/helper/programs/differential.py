"""Usage: differential.py HELPER GRID. Every call is made natively and wrapped, and must end alike."""

import array
import os
import runpy
import sys
from functools import partial
from subprocess import DEVNULL, PIPE, STDOUT, check_output, run

with_input_file = runpy.run_path(sys.argv[1])["with_input_file"]

FUNCTIONS = [
    partial(run, capture_output=True),
    partial(run, stdout=PIPE, stderr=STDOUT, check=True),
    check_output,
]
TEXT_MODES = [
    {},
    {"text": True},
    {"text": False},
    {"universal_newlines": True},
    {"encoding": "latin-1"},
    {"encoding": "utf-16"},
    {"encoding": "ascii"},
    {"encoding": "ascii", "errors": "replace"},
    {"errors": "surrogateescape"},
    {"encoding": "no-such"},
    {"text": True, "universal_newlines": False},
]
BINARY_INPUTS = [bytearray(b"ab"), memoryview(b"abcd")[1:], memoryview(b"abcd")[::2], array.array("B", b"ab")]
OPTIONS = [
    {"cwd": "/", "env": {"PATH": os.environ["PATH"], "A": "a"}},
    {"cwd": "/no/such/folder"},
    {"stdin": None},
    {"stdin": DEVNULL},
    {"stdout": DEVNULL},
    {"close_fds": False, "bufsize": 0},
    {"start_new_session": True, "timeout": 60},
    {"no_such_option": 1},
]
# An even number of bytes, so that UTF-16 can decode it.
DUMP = "od -An -tx1 | tr -d ' \\n'"
ENDINGS = [
    ("cksum; echo oops >&2; exit 3", {}),
    ("cksum; kill -TERM $$", {}),
    ("exit 0", {"input": bytes(1 << 20)}),
    ("exec sleep 9", {"timeout": 0.02}),
    ("no-such-program", {"shell": False}),
]


def shell(script, **options):
    return (script,), {"shell": True, "input": b"data", **options}


GRIDS = {
    "inputs": lambda: [
        *(
            shell(DUMP, input=data, **mode)
            for mode in TEXT_MODES
            for data in ("é\r\n", "\udcff", "", b"\xff")
        ),
        *(shell(DUMP, input=data) for data in [*BINARY_INPUTS, b"", None, 0, 42, ["x"]]),
    ],
    "sizes": lambda: [
        shell("cksum", input=unit * size, text=isinstance(unit, str))
        for size in (0, 1, 65_537, 440_000, 16 << 20)
        for unit in (b"x", "x")
    ],
    "options": lambda: [
        *(shell('cksum; echo "$A $PWD"', **options) for options in OPTIONS),
        ((["cat"],), {"input": b"data"}),
        ((["cat"], -1, None, DEVNULL), {"input": b"data"}),
        ((), {"args": ["cat"], "input": b"data"}),
        ((), {"input": b"data"}),
    ],
    "endings": lambda: [shell(script, **options) for script, options in ENDINGS],
}


def outcome(function, args, options):
    try:
        return repr(function(*args, **options))
    except Exception as error:
        fields = {name: value for name, value in vars(error).items() if name != "timeout"}
        return type(error), fields or str(error)


for args, options in GRIDS[sys.argv[2]]():
    for function in FUNCTIONS:
        native = outcome(function, args, options)
        given = outcome(with_input_file(function), args, options)
        held = outcome(with_input_file(partial(function, *args, **options)), (), {})
        assert native == given == held, (function, args, repr(options)[:200], native, given, held)
print("ok")
