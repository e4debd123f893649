"""Who chooses what library functions and common commands return."""

from __future__ import annotations

import re
from enum import IntEnum, auto

from spawnlint.catalog.shells import words


class Origin(IntEnum):
    """From harmless to the most dangerous."""

    PLAIN = auto()  # a number, a hash, a date, a temporary name: nothing that a shell acts on
    OWN_PATH = auto()  # the program's folder, or the user's: at worst it holds a space
    SETTING = auto()  # the environment or an option, from someone who can run commands anyway
    UNKNOWN = auto()
    CALLER = auto()  # a parameter, from callers that are not in view
    DATA = auto()  # a file's content or a command's output
    ARGUMENT = auto()  # as it was typed or, as often, pasted or globbed
    THIRD_PARTY = auto()  # a branch name, a file name, a request


def _table(names: dict[Origin, str]) -> dict[str, Origin]:
    return {name: origin for origin, listed in names.items() for name in listed.split()}


# By dotted path, with no parentheses. An entry also covers all that is reached through it.
_PATHS = _table(
    {
        Origin.PLAIN: """uuid secrets.token_hex secrets.token_urlsafe random.random random.randint hashlib
            time datetime platform base64.b64encode base64.urlsafe_b64encode ipaddress socket.gethostname
            getpass.getuser urllib.parse.quote urllib.parse.quote_plus tempfile os.pipe os.open os.dup
            os.uname Date Math crypto.randomUUID crypto.randomBytes crypto.createHash semver nanoid
            os.platform os.arch os.hostname os.cpus os.userInfo os.tmpdir fs.mkdtemp fs.mkdtempSync""",
        Origin.OWN_PATH: """__file__ __dirname __filename import.meta process.execPath process.argv.0
            process.argv.1 process.cwd os.homedir require.resolve which
            sys.executable sys.prefix sys.argv.0 os.getcwd sysconfig shutil.which importlib.resources
            pathlib.Path.cwd pathlib.Path.home Deno.cwd Deno.execPath
            electron.app.getPath electron.app.getAppPath""",
        Origin.SETTING: """process.env os.environ os.getenv Bun.env Deno.env argparse optparse configparser
            yargs yargs/yargs commander minimist meow util.parseArgs""",
        Origin.DATA: "fs.readFile fs.readFileSync open sys.stdin process.stdin",
        Origin.ARGUMENT: "process.argv sys.argv Bun.argv Deno.args input",
        Origin.THIRD_PARTY: """fs.readdir fs.readdirSync fs.globSync glob globby fast-glob os.listdir
            os.scandir os.walk fetch axios requests httpx urllib.request flask.request bottle.request
            @actions/github.context @actions/core.getInput""",
    }
)

# By a method's name, whatever it is called on.
METHOD_ORIGINS = _table(
    {
        Origin.PLAIN: "toISOString getTime isoformat strftime hexdigest digest hex count index fileno",
        Origin.SETTING: "parse_args parse_known_args",
        Origin.DATA: "read_text read_bytes",
        Origin.THIRD_PARTY: "iterdir glob rglob namelist recv",
    }
)

PARSERS = ("JSON.parse", "json.load", "yaml.", "js-yaml.", "tomllib.")
# They give part of their arguments, or of their receiver, in another shape.
RESHAPING_PATHS = (
    *("path.", "os.path.", "pathlib.", "url.fileURLToPath", "url.pathToFileURL", "fs.realpath"),
    *("Object.", "shlex.split", "random.choice", "html.", "re.split"),
)
RESHAPING_BUILTINS = words("enumerate zip reversed next min max repr URL")
RESHAPING_METHODS = words(
    """split rsplit splitlines partition rpartition substring substr toUpperCase padStart padEnd removeprefix
    removesuffix title at pop shift find findLast sort toSorted reverse flat flatMap get keys values items
    entries group groups groupdict read readline readlines communicate resolve absolute expanduser as_posix
    joinpath with_suffix with_name relative_to json text catch"""
)

# Each is true only of a value that a shell takes as one plain word.
PLAIN_TESTS = words(
    """Number.isInteger Number.isSafeInteger Number.isFinite semver.valid net.isIP net.isIPv4 net.isIPv6
    uuid.validate"""
)
PLAIN_TEST_METHODS = words("isalnum isalpha isdigit isdecimal isnumeric isidentifier")
# Each raises for any other value.
PLAIN_PARSERS = words("int float uuid.UUID ipaddress.ip_address ipaddress.ip_network")

# Environment variables that CI services and the system set.
_VARIABLES = (
    (r"GITHUB_(?:HEAD_REF|REF|REF_NAME)|INPUT_\w+|CI_COMMIT_(?:REF_NAME|TAG)|HTTP_\w+", Origin.THIRD_PARTY),
    (r"GITHUB_(?:BASE_REF|REPOSITORY\w*|ACTOR|RUN_\w+|SERVER_URL|EVENT_NAME)|USER|LOGNAME", Origin.PLAIN),
)

# What a command prints or a file holds, by the first pattern found in its command line or path.
_OUTPUTS = (
    (
        r"--show-toplevel|--git-(?:common-)?dir|^(?:which|command -v|pwd|npm (?:root|prefix))\b",
        Origin.OWN_PATH,
    ),
    (
        r"--abbrev-ref|--name-(?:only|status)|^(?:ls|find)\b"
        r"|^git\b.* (?:branch|for-each-ref|symbolic-ref|ls-files|ls-remote|status)\b",
        Origin.THIRD_PARTY,
    ),
    (
        r"^git\b.* (?:rev-parse|merge-base|rev-list|write-tree|commit-tree|hash-object|describe|get-url)\b"
        r"|^git\b.* --(?:format|pretty)=(?:format:)?['\"]?%[Hh]['\"]?(?: |$)"
        r"|^(?:whoami|mktemp|id|uname|hostname|nproc|date|pgrep|pidof|npm query)\b"
        r"|^lsof -\w*t|^docker (?:create|ps -a?q)\b"
        r"|(?:^|/)(?:package\.json|pyproject\.toml|VERSION)$",
        Origin.PLAIN,
    ),
    (r"^git\b.* config\b", Origin.SETTING),
)


# Fields of `gh --json` that GitHub itself fills.
_MADE_BY_GITHUB = words("url html_url login nameWithOwner createdAt state")


def origin_of_path(path: str) -> Origin | None:
    """`process.env.HOME` is a setting, since `process.env` is."""
    path = re.sub(r"\(\)|(?<=^fs)(?:[./]promises|-extra)", "", path)
    while path and path not in _PATHS:
        path = path.rpartition(".")[0]
    return _PATHS.get(path)


def origin_of_variable(name: str) -> Origin | None:
    return next((origin for pattern, origin in _VARIABLES if re.fullmatch(pattern, name)), None)


def origin_of_output(source: str, field: object = "") -> Origin:
    """`field` is the part of it that is used, if it is JSON."""
    if source.startswith("gh ") and field in _MADE_BY_GITHUB:
        return Origin.PLAIN
    return next((origin for pattern, origin in _OUTPUTS if re.search(pattern, source)), Origin.DATA)
