"""The ways to name a callee and to build options in JavaScript. generator.py explains the holes."""

APIS = [*["spawnSync", "execSync", "execFileSync"] * 5, "spawn", "exec", "execFile"]

_NAMES = "spawnSync, execSync, execFileSync, spawn, exec, execFile"
_FAKE = "function fake() {}\n"
HEADERS = {
    "program.cjs": f"""\
const cp = require("child_process");
const childProcess = require("node:child_process");
const {{ {_NAMES} }} = require("node:child_process");
const {{ {", ".join(f"{name}: {name}Renamed" for name in _NAMES.split(", "))} }} = cp;
{_FAKE}""",
    "program.mjs": f"""\
import cp from "child_process";
import * as childProcess from "node:child_process";
import {{ {_NAMES} }} from "node:child_process";
import {{ {", ".join(f"{name} as {name}Renamed" for name in _NAMES.split(", "))} }} from "child_process";
import {{ createRequire }} from "node:module";
const require = createRequire(import.meta.url);
{_FAKE}""",
}

# How one file exports names, and another imports them.
LINKS = {
    "program.cjs": ("Object.assign(exports, {{ {} }});", 'const {{ {} }} = require("./parts.cjs");'),
    "program.mjs": ("export {{ {} }};", 'import {{ {} }} from "./parts.mjs";'),
}

_INPUT = ("input", ['"data"', "`data`", 'Buffer.from("data")', '"da" + "ta"'])
_NO_INPUT = ("input", ["undefined", "null", '""', "void 0"])
_STDIO = (
    "stdio",
    ['"pipe"', '["pipe", "ignore", "pipe"]', '"ignore"', '["inherit", "pipe", "pipe"]', "[0, 1, 2]"],
)


def settings(_api):
    return [*[_INPUT] * 6, _NO_INPUT, _STDIO, ("cwd", ['"."']), ("inputs", ['"data"'])]


def command(api, record):
    return f'"tee {record}"' if api in ("exec", "execSync") else f'"tee", ["{record}"]'


def statement(_api, call):
    return f"{call}; //"


CALLEES = [
    "$api",
    "$apiRenamed",
    "cp.$api",
    "childProcess.$api",
    "cp?.$api",
    'cp["$api"]',
    "childProcess[`$api`]",
    'const $a = "$api";\ncp[$a]',
    'require("child_process").$api',
    'const $a = require("node:child_process");\n$a.$api',
    "const $a = cp;\n$a.$api",
    "const { $api: $a } = childProcess;\n$a",
    'const { "$api": $a } = require("child_process");\n$a',
    "const $a = { cp };\n$a.cp.$api",
    "const $a = { ...cp };\n$a.$api",
]

LOOK_ALIKES = [
    "fake",
    "const $a = { $api() {} };\n$a.$api",
    "const $a = { $api: fake };\n$a.$api",
    "const { $api: $a } = { $api: fake };\n$a",
    "class $a { static $api() {} }\n$a.$api",
    "class $a { $api() {} }\nnew $a().$api",
    "const $a = { ...cp, $api: fake };\n$a.$api",
    "function $a() { function $api() {} return $api; }\n$a()",
    "function $a(cp) { return cp.$api; }\n$a({ $api: fake })",
    "let $a = cp.$api;\n$a = fake;\n$a",
]

CALLEE_STEPS = [
    "const $a = $function;\n$a",
    "let $a;\n$a = $function;\n$a",
    "var $a = fake;\n$a = $function;\n$a",
    "const $a = { run: $function };\n$a.run",
    'const $a = {};\n$a.run = $function;\n$a["run"]',
    "const { run: $a } = { run: $function };\n$a",
    "const { $a = $function } = {};\n$a",
    "const [$a] = [$function];\n$a",
    "class $a { run = $function; }\nconst $b = new $a();\n$b.run",
    "class $a { static run = $function; }\n$a.run",
    "function $a() { return $function; }\n$a()",
    "$function.bind(null)",
    "(0, $function)",
    "($function)",
]

ENTRIES = [
    "$key: $value",
    "$key: $value",
    '"$key": $value',
    "'$key': $value",
    '["$key"]: $value',
    "[`$key`]: $value",
    "$escaped: $value",
    '"$escaped": $value',
    'const $a = "$key";\n[$a]: $value',
    "const $a = $value;\n$key: $a",
    "...{ $key: $value }",
    '...{ get input() { return "data"; } }',
    "function $a() { const $key = $value; return { $key }; }\n...$a()",
    "env: { ...process.env, $key: $value }",
]

OPTIONS = ["{}", "{ $entry }", "{ $entry }", "{ $entry }", "{ $key: $value, $entry }"]

OPTION_STEPS = [
    "const $a = $options;\n$a",
    "let $a = $other;\n$a = $options;\n$a",
    "{ ...$options }",
    "{ ...$options, $entry }",
    "{ $entry, ...$options }",
    "{ ...$options, ...$other }",
    "Object.assign({}, $options, $other)",
    "Object.assign($other, $options)",
    "const $a = $options;\nObject.assign($a, $other);\n$a",
    "const $a = $options;\nObject.assign({}, $a, $other);\n$a",
    "const $a = $options;\n$a.$key = $value;\n$a",
    'const $a = $options;\n$a["$key"] = $value;\n$a',
    "const $a = $options;\ndelete $a.$key;\n$a",
    "const $a = $options;\ndelete $a.$key;\n$a.$key = $value;\n$a",
    "const $a = $options;\nconst $b = $a;\n$b.$key = $value;\n$a",
    "const $a = $options;\nconst $b = $a;\ndelete $a.$key;\n$b",
    "const $a = $options;\nconst $b = { ...$a };\n$a.$key = $value;\n$b",
    "const $a = $options;\nconst $b = { ...$a };\ndelete $b.$key;\n$a",
    "let $a = $options;\nconst $b = $a;\n$a = $other;\n$b",
    "const $a = $options;\n{ const $a = $other; $a.$key = $value; }\n$a",
    "const { $key: $a, ...$b } = $options;\n$b",
    "const $a = { chosen: $options, spare: $other };\n$a.chosen",
    "const $a = { chosen: $options };\n$a.chosen.$key = $value;\n$a.chosen",
    "const { chosen: $a } = { spare: $other, chosen: $options };\n$a",
    "const [, $a] = [$other, $options];\n$a",
    "function $a() { return $options; }\n$a()",
    "const $a = () => ($options);\n$a()",
    "const $a = ($b) => ({ $entry, ...$b });\n$a($options)",
    "const $a = ($b) => ({ ...$b });\n$a($other);\n$a($options)",
    "function $a($b = $options) { return $b; }\n$a()",
    "function $a($b = $other) { return $b; }\n$a($options)",
    "function $a({ $key: $b, ...$c }) { return $c; }\n$a($options)",
    "function $a($b) { $b.$key = $value; return $b; }\n$a($options)",
    "function $a($b) { $b.$key = $value; }\nconst $c = $options;\n$a($c);\n$c",
    "const $a = { build() { return $options; } };\n$a.build()",
]

CALLS = [
    *["$function($command, $options)"] * 4,
    "$function?.($command, $options)",
    "$function.call(null, $command, $options)",
    "$function.apply(null, [$command, $options])",
    "Reflect.apply($function, null, [$command, $options])",
    "$function(...[$command], $options)",
    "$function(...[$command, $options])",
    "$function.bind(null, $command)($options)",
    "$function($command, Object.freeze({ ...$options }))",
]

# The wrapper, then the callee and the options as its $body names them.
WRAPPERS = [
    ("function $a($b) {\n  $body\n}\n$a($options);", "$function", "$b"),
    ("const $a = ($b) => {\n  $body\n};\n$a($options);", "$function", "{ $entry, ...$b }"),
    ("function $a($b) {\n  $body\n}\n$a($options);", "$function", "{ ...$b, $entry }"),
    ("function $a($b, $c) {\n  $body\n}\n$a($function, $options);", "$b", "$c"),
    ("function $a($b = $function, $c = $options) {\n  $body\n}\n$a();", "$b", "$c"),
    ("function $a({ run: $b = $function, ...$c }) {\n  $body\n}\n$a($options);", "$b", "$c"),
    ("function $a({ $key: $b, ...$c }) {\n  $body\n}\n$a($options);", "$function", "$c"),
    ("function $a(...$b) {\n  $body\n}\n$a($options);", "$function", "$b[0]"),
    ("(($b) => {\n  $body\n})($options);", "$function", "$b"),
    ("const $a = { go($b) {\n  $body\n} };\n$a.go($options);", "$function", "$b"),
    ("const $a = $options;\n$body\n$a.$key = $value;", "$function", "$a"),
    ("const $a = $options;\n$body\ndelete $a.$key;", "$function", "$a"),
    ("const $a = $function, $b = $options;\n{\n  const $api = $a;\n  {\n    $body\n  }\n}", "$api", "$b"),
    ("function $a($api, $b) {\n  $body\n}\n$a($function, $options);", "$api", "$b"),
    (
        "class $a {\n  constructor($b, $c) { this.run = $b; this.options = $c; }\n"
        "  go() {\n    const $d = this.run, $e = this.options;\n    $body\n  }\n}\n"
        "new $a($function, $options).go();",
        "$d",
        "$e",
    ),
]

SCOPES = ["$body", "{\n  $body\n}", "function $a() {\n  $body\n}\n$a();", "(() => {\n  $body\n})();"]
