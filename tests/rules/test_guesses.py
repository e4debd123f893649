"""The names that each guess accepts, and the near misses that it must not."""

import pytest

from spawnlint.facts import guesses
from spawnlint.facts.guesses import Content

TABLE = {
    guesses.may_be_several_words: ("args extraFlags files glob cmd branchList", "name status address branch"),
    guesses.is_argument_list: ("args gitArgs argv2 files", "options opts config"),
    guesses.is_request: ("req request", "required pull_request"),
    guesses.is_input: ("args toolInput payload", "config job options"),
    guesses.quotes_for_shell: (
        "quote shellEscape shell_quote shlex_quote escapeShellArg quoteForShell shQuote escapeArg",
        "escape escapeHtml escapeRegExp unquote sanitize quote_plus sqlQuote",
    ),
    guesses.tests_safety: ("isValid is_valid_name isSafeRef validateName", "is_invalid isUnsafe validity"),
    guesses.asserts_safety: ("assertSafeName ensure_valid validate_ref", "invalidate assertExists check"),
    guesses.never_returns: ("die fatal abort", "failed diet onExit"),
    guesses.means_windows: (
        "isWindows IS_WIN on_windows WINDOWS _mswindows isWin32",
        "list_windows isDarwin notWindows window has_windows",
    ),
    guesses.mentions_system: ("IS_NT useShell getPlatform", "darwinism windowed count"),
    guesses.is_message_function: (
        "print log debugLog logError warn error",
        "write die fail exit kill reject resolve",
    ),
}


@pytest.mark.parametrize("guess", TABLE, ids=lambda guess: guess.__name__)
def test_a_guess_accepts_only_its_names(guess):
    accepted, refused = (names.split() for names in TABLE[guess])
    assert [name for name in accepted + refused if guess(name)] == accepted


@pytest.mark.parametrize(
    ("names", "content"),
    [
        ("pid child_pid processId", Content.NUMBER),
        ("headSha PR_HEAD_SHA databaseId cli-package-name buildMode", Content.TOKEN),
        ("cmd user_command extraFlags commandLine", Content.SHELL_TEXT),
        ("args passArgs pattern", Content.WORDS),
        ("branch branchName HEAD_REF fileName files_for_app", Content.FREE_TEXT),
        ("name rapid command_name scriptPath valid", None),
    ],
)
def test_what_a_name_says_of_its_value(names, content):
    assert {guesses.content_of(name) for name in names.split()} == {content}


def test_brief_commands():
    lines = ["which git", "/bin/mkdir -p a", "node --version", "git log", "node --version a.js", ""]
    assert [line for line in lines if guesses.is_brief_command(line.split())] == lines[:3]
