"""What the benchmarks fetch and install, kept in the user's cache folder between runs."""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
# Outside the checkout, whose .gitignore and configuration would otherwise apply to the packages.
HOME = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "spawnlint-benchmarks"
BIN = HOME / "venv" / "bin"
NODE_BIN = HOME / "peers" / "node_modules" / ".bin"
_PYTHON_TOOLS = ("flake8", "psutil", "pyyaml", "ruff")
_NODE_PEERS = {"oxlint": "1.100.0"}
_HALVES = {"pypi": "py", "npm": "js"}


def install() -> None:
    """spawnlint as users get it, with ruff and flake8 beside it, and oxlint from npm."""
    pip = [BIN / "python", "-m", "pip", "install", "--quiet"]
    if not (BIN / "ruff").exists():
        subprocess.run([sys.executable, "-m", "venv", BIN.parent], check=True)
        subprocess.run([*pip, "--constraint", ROOT / "requirements.lock", ROOT, *_PYTHON_TOOLS], check=True)
    subprocess.run([*pip, "--no-deps", "--force-reinstall", ROOT], check=True)
    if not (NODE_BIN / "oxlint").exists():
        (HOME / "peers").mkdir(exist_ok=True)
        (HOME / "peers/package.json").write_text(json.dumps({"dependencies": _NODE_PEERS}))
        (HOME / "peers/empty.json").write_text("{}")  # in place of a repository's own configuration
        subprocess.run(["npm", "install", "--silent"], cwd=HOME / "peers", check=True)


def packages(name: str) -> Path:
    """A folder with `py` and `js`, holding the packages of packages/NAME.txt."""
    lines = (ROOT / "benchmarks/packages" / f"{name}.txt").read_text().splitlines()
    listed = [line.split() for line in lines if line and not line.startswith("#")]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda entry: _fetch(HOME / name, *entry), listed))
    return HOME / name


def _fetch(folder: Path, registry: str, package: str) -> None:
    target = folder / _HALVES[registry] / re.sub(r"[@/=]+", "-", package).strip("-")
    if target.exists():
        return
    target.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=HOME) as scratch:
        unpacked = (_unpack_wheel if registry == "pypi" else _unpack_tarball)(package, Path(scratch))
        for ignore_file in unpacked.rglob(".gitignore"):
            ignore_file.unlink()
        shutil.move(unpacked, target)


def _unpack_wheel(package: str, scratch: Path) -> Path:
    flags = ["--quiet", "--no-deps", "--only-binary", ":all:", "--python-version", "3.13", "--dest", scratch]
    subprocess.run([sys.executable, "-m", "pip", "download", *flags, package], check=True)
    with zipfile.ZipFile(next(scratch.glob("*.whl"))) as wheel:
        wheel.extractall(scratch / "unpacked")
    return scratch / "unpacked"


def _unpack_tarball(package: str, scratch: Path) -> Path:
    subprocess.run(["npm", "pack", "--silent", package], cwd=scratch, stdout=subprocess.DEVNULL, check=True)
    with tarfile.open(next(scratch.glob("*.tgz"))) as tarball:
        tarball.extractall(scratch / "unpacked", filter="data")
    return next((scratch / "unpacked").iterdir())
