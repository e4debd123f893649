import pytest
from support import lint, places

from spawnlint.rules import DEFAULT_CODES

JS, CALL = 'import { execSync } from "node:child_process";\n', 'execSync("jq", { input })'
PY, PY_CALL = "import subprocess\n", "subprocess.run([], input=data)"


@pytest.mark.parametrize(
    "text",
    [
        f"{CALL} // spawnlint: ignore[SPW101] Linux only",
        f"{CALL} /* spawnlint: ignore[SPW401, socket-input] */",
        f"{CALL} // spawnlint: ignore",
        f"{CALL} // spawnlint:ignore[SPW1]",
        f"  // spawnlint: ignore[SPW101]\n{CALL}",
        f"/*\n * spawnlint: ignore[SPW101]\n */\n{CALL}",
        f"<p>\n{{/* spawnlint: ignore[SPW101] */}}\n{{{CALL}}}</p>",
        f"{CALL}\n// spawnlint: ignore-file[SPW101]",
    ],
)
def test_javascript_is_silenced(text):
    assert lint("a.jsx", JS + text) == []


@pytest.mark.parametrize(
    "text",
    [
        f"{CALL} // spawnlint: ignore[SPW401]",
        f"{CALL} // spawnlint: ignore[]",
        f"{CALL} // spawnlint: ignore[SPW401",
        f"{CALL} // spawnlint: ignored",
        f"{CALL} // # noqa",
        f'{CALL}; "// spawnlint: ignore[SPW101]"',
        f"go(); // spawnlint: ignore[SPW101]\n{CALL}",
        f"// spawnlint: ignore[SPW101]\n\n{CALL}",
        f"`\n// spawnlint: ignore-file[SPW101]\n`; {CALL}",
    ],
)
def test_javascript_is_not_silenced(text):
    assert [finding.code for finding in lint("a.jsx", JS + text)] == ["SPW101"]


@pytest.mark.parametrize(
    ("text", "is_silenced"),
    [
        (f"{PY_CALL}  # noqa", True),
        (f"{PY_CALL}  # type: ignore # NoQA:E501, SPW102 why", True),
        (f"{PY_CALL}  # noqa: SPW1", True),
        (f"# flake8: noqa\n{PY_CALL}", True),
        ('subprocess.run([], input=b"""\nx\n""")  # noqa: SPW102', True),
        (f"{PY_CALL} or \\\n  1  # noqa", True),
        (f"{PY_CALL}  # noqa: E501", False),
        (f"# noqa\n{PY_CALL}", False),
        (f"go()  # flake8: noqa\n{PY_CALL}", False),
        (f'{PY_CALL}; "# noqa"', False),
    ],
)
def test_noqa(text, is_silenced):
    assert bool(lint("a.py", PY + text)) != is_silenced


def test_unused_ignore_spares_rules_that_are_off():
    text = "go()  # spawnlint: ignore[SPW208]\ngo()  # spawnlint: ignore[SPW102]\ngo()  # spawnlint: ignore[SPW102, SPW002]\n"
    assert places(lint("a.py", text, DEFAULT_CODES | {"SPW002"})) == [(2, "SPW002")]
