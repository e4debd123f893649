"""How checked code names the helper that `--fix` writes."""

JAVASCRIPT_HELPER_EXTENSIONS = (".mjs", ".cjs", ".js", ".ts", ".mts", ".cts")

# The helper's wrapper, and its ready-made function with the API that it wraps.
HELPER_WRAPPERS = {"python": "with_input_file", "javascript": "withInputFile"}
HELPER_READY_MADE = {
    "python": ("run_with_input_file", "subprocess.run"),
    "javascript": ("spawnWithInputFile", "child_process.spawnSync"),
}
HELPER_MARK = b"spawnlint helper, format "


def is_helper(data: bytes) -> bool:
    """Whether a file is the helper that `--fix` writes, which says so in its first lines."""
    return any(HELPER_MARK in line for line in data[:1000].splitlines()[:3])
