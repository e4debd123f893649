"""The ways to name a callee and to build options in Python. generator.py explains the holes."""

APIS = ["run", "run", "check_output", "check_output", "Popen"]

HEADERS = {
    "program.py": """\
import copy
import functools
import importlib
import subprocess
import subprocess as sp
from functools import partial
from subprocess import PIPE, Popen, check_output, run
from subprocess import Popen as PopenRenamed, check_output as check_outputRenamed, run as runRenamed

class Fake:
    def __init__(self, *args, **kwargs): pass
    def communicate(self, data): pass

"""
}

LINKS = {"program.py": ("", "from parts import {}")}  # how one file exports names, and another imports them

_INPUT = ("input", ['b"data"', '"data".encode()', 'b"da" + b"ta"'])
_STDIN = ("stdin", ["PIPE", "subprocess.PIPE", "sp.PIPE"])


def settings(api):
    if api == "Popen":
        return [*[_STDIN] * 4, ("stdin", ["None", "subprocess.DEVNULL"]), ("cwd", ['"."'])]
    return [*[_INPUT] * 5, ("input", ["None"]), ("cwd", ['"."']), ("timeout", ["60"])]


def command(_api, record):
    return f'["tee", "{record}"]'


def statement(api, call):
    return f'{call}.communicate(b"data")  #' if api == "Popen" else f"{call}  #"


CALLEES = [
    "$api",
    "$apiRenamed",
    "subprocess.$api",
    "sp.$api",
    "import subprocess as $a\n$a.$api",
    "from subprocess import $api as $a\n$a",
    "$a = subprocess\n$a.$api",
    'getattr(subprocess, "$api")',
    '$a = "$api"\ngetattr(sp, $a)',
    '__import__("subprocess").$api',
    'importlib.import_module("subprocess").$api',
]

LOOK_ALIKES = [
    "Fake",
    "class $a:\n    $api = Fake\n$a.$api",
    "class $a:\n    def $api(self, *args, **kwargs): return Fake()\n$a().$api",
    "def $a():\n    def $api(*args, **kwargs): return Fake()\n    return $api\n$a()",
    "class $b:\n    $api = Fake\ndef $a(subprocess): return subprocess.$api\n$a($b)",
    "$a = subprocess.$api\n$a = Fake\n$a",
]

CALLEE_STEPS = [
    "$a = $function\n$a",
    "$a: object = $function\n$a",
    "$a = Fake\n$a = $function\n$a",
    "$a, $b = $function, Fake\n$a",
    "$a = $b = $function\n$b",
    '$a = {"go": $function}\n$a["go"]',
    "class $a:\n    go = staticmethod($function)\n$a.go",
    "class $a:\n    def __init__(self): self.go = $function\n$b = $a()\n$b.go",
    "def $a(): return $function\n$a()",
    "functools.partial($function)",
    "partial($function, $key=$value)",
    "$a = functools.partial($function, **$options)\n$a",
    "($function)",
]

ENTRIES = [
    '"$key": $value',
    '"$key": $value',
    "'$key': $value",
    '"""$key""": $value',
    'f"$key": $value',
    '"" "$key": $value',
    '"$escaped": $value',
    '$a = "$key"\n$a: $value',
    '$a = $value\n"$key": $a',
    "**dict($key=$value)",
    '"env": {"input": "data", "PATH": "/usr/bin:/bin"}',
]

OPTIONS = [
    "{}",
    "dict()",
    "{$entry}",
    "{$entry}",
    '{"$key": $value, $entry}',
    "dict($key=$value)",
    'dict([("$key", $value)])',
]

OPTION_STEPS = [
    "$a = $options\n$a",
    "$a: dict = $options\n$a",
    "$a = $other\n$a = $options\n$a",
    "{**$options, $entry}",
    "{$entry, **$options}",
    "{**$options, **$other}",
    "($options | $other)",
    "dict($options, $key=$value)",
    "dict($other, **$options)",
    "$options.copy()",
    "copy.copy($options)",
    "$a = $options\n$a |= $other\n$a",
    "$a = $other\n$a.update($options)\n$a",
    "$a = $options\n$a.update($key=$value)\n$a",
    '$a = $options\n$a.setdefault("$key", $value)\n$a',
    '$a = $options\n$a["$key"] = $value\n$a',
    '$a = $options\n$a.pop("$key", None)\n$a',
    '$a = {**$options, "$key": $value}\ndel $a["$key"]\n$a',
    "$a = $options\n$a.clear()\n$a",
    '$a = $options\n$b = $a\n$b["$key"] = $value\n$a',
    '$a = $options\n$b = $a\n$a.pop("$key", None)\n$b',
    '$a = $options\n$b = dict($a)\n$a["$key"] = $value\n$b',
    '$a = $options\n$b = $a.copy()\n$b.pop("$key", None)\n$a',
    "$a = $options\n$b = $a\n$a = $other\n$b",
    "$a, $b = $other, $options\n$b",
    '$a = {"chosen": $options, "spare": $other}\n$a["chosen"]',
    "class $a:\n    chosen = $options\n$a.chosen",
    "def $a(): return $options\n$a()",
    "$a = lambda: $options\n$a()",
    "def $a(**$b): return {$entry, **$b}\n$a(**$options)",
    "def $a($b): return dict($b)\n$a($other)\n$a($options)",
    "def $a($b=$options): return $b\n$a()",
    "def $a($b=$other): return $b\n$a($b=$options)",
    "def $a($key=None, **$b): return $b\n$a(**$options)",
    'def $a($b):\n    $b["$key"] = $value\n    return $b\n$a($options)',
    'def $a($b): $b["$key"] = $value\n$c = $options\n$a($c)\n$c',
]

CALLS = [
    *["$function($command, **$options)"] * 5,
    "$function($command, $key=$value)",
    "$function(args=$command, **$options)",
    "$function(*[$command], **$options)",
    "$function($command, close_fds=True, **$options)",
    "partial($function, $command)(**$options)",
]

# The wrapper, then the callee and the options as its $body names them.
WRAPPERS = [
    ("def $a(**$b):\n    $body\n$a(**$options)", "$function", "$b"),
    ("def $a($b):\n    $body\n$a($options)", "$function", "{$entry, **$b}"),
    ("def $a(*, $b):\n    $body\n$a($b=$options)", "$function", "{**$b, $entry}"),
    ("def $a($b, $c):\n    $body\n$a($function, $options)", "$b", "$c"),
    ("def $a($b=$function, $c=$options):\n    $body\n$a()", "$b", "$c"),
    ("def $a($key=None, **$b):\n    $body\n$a(**$options)", "$function", "$b"),
    ('def $a(**$b):\n    $b.pop("$key", None)\n    $body\n$a(**$options)', "$function", "$b"),
    ("class $a:\n    def go(self, **$b):\n        $body\n$a().go(**$options)", "$function", "$b"),
    ('$a = $options\n$body\n$a["$key"] = $value', "$function", "$a"),
    ('$a = $options\n$body\n$a.pop("$key", None)', "$function", "$a"),
    ("def $a($api, $b):\n    $body\n$a($function, $options)", "$api", "$b"),
    (
        "class $a:\n    def __init__(self, $b, $c):\n        self.start = $b\n        self.options = $c\n"
        "    def go(self):\n        $d = self.start\n        $e = self.options\n        $body\n"
        "$a($function, $options).go()",
        "$d",
        "$e",
    ),
]

SCOPES = ["$body", "def $a():\n    $body\n$a()"]
