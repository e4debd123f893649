"""Set up .venv and the npm packages that the tests use, then run pytest with any arguments given."""

import hashlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BIN = ROOT / ".venv" / ("Scripts" if os.name == "nt" else "bin")
NODE_PACKAGES = ROOT / "tests/node"


def set_up() -> None:
    if not (npm := shutil.which("npm")) or not shutil.which("git"):
        sys.exit("The tests need git, and Node 20 or later with npm.")
    manifests = (ROOT / "pyproject.toml", ROOT / "requirements.lock", NODE_PACKAGES / "package-lock.json")
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in manifests)).hexdigest()
    stamp = BIN.parent / "installed-from"
    if stamp.exists() and stamp.read_text() == digest and (NODE_PACKAGES / "node_modules").exists():
        return
    subprocess.run([sys.executable, "-m", "venv", BIN.parent], check=True)
    pip = [BIN / "python", "-m", "pip", "install", "--quiet"]
    subprocess.run([*pip, "--requirement", ROOT / "requirements.lock", "--editable", ROOT], check=True)
    subprocess.run([npm, "ci", "--silent"], cwd=NODE_PACKAGES, check=True)
    stamp.write_text(digest)


if __name__ == "__main__":
    if sys.version_info < (3, 11):  # noqa: UP036 - this runs before anything has checked the version
        sys.exit("spawnlint needs Python 3.11 or later.")
    set_up()
    # Tests start the command hundreds of times, and Python may have been told not to keep bytecode.
    subprocess.run([BIN / "python", "-m", "compileall", "-q", ROOT / "src"], check=True)
    sys.exit(subprocess.call([BIN / "python", "-m", "pytest", "-q", "-n", "auto", *sys.argv[1:]], cwd=ROOT))
