// Install Python packages in a new virtual environment, with uv or with a Python from PATH.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { run, trustedFolders } = require("./processes.cjs");

const IS_WINDOWS = process.platform === "win32";
// Every dependency has a wheel for these. A later Python needs a C compiler, so it comes last.
const VERSIONS_WITH_WHEELS = ["3.14", "3.13", "3.12", "3.11"];
const PYTHON_NAMES = [
  ...VERSIONS_WITH_WHEELS.map((version) => `python${version}`),
  "python3",
  "python",
  "py",
];
const IS_NEW_ENOUGH = "import sys; sys.exit(sys.version_info < (3, 11))";

const NOTHING_TO_INSTALL_WITH = `needs uv, or Python 3.11 or later with venv, on PATH and outside the project. Install one:
  uv      https://docs.astral.sh/uv/ (it downloads Python itself), or: brew install uv
  Python  https://www.python.org/downloads/, or: apt install python3-venv`;
const INSTALL_FAILED =
  "could not install its Python packages; the cause is above. They come from PyPI, or the index that uv or pip is set to use.";

/** Resolves to the Python of a new environment in `folder`. */
async function install(folder, requirements) {
  const environment = path.join(folder, "venv");
  const python = path.join(environment, IS_WINDOWS ? "Scripts/python.exe" : "bin/python");

  const [uv] = findPrograms("uv");
  if (uv) {
    const versions = `>=${VERSIONS_WITH_WHEELS.at(-1)},<=${VERSIONS_WITH_WHEELS[0]}.99`;
    const isInstalled =
      (await runStep(folder, uv, [
        "venv",
        "--quiet",
        "--no-project",
        `--python=cpython${versions}`,
        environment,
      ])) &&
      (await runStep(folder, uv, ["pip", "install", "--quiet", `--python=${python}`, ...requirements]));
    if (isInstalled) return python;
  }
  // Also when uv has failed: it does not read pip's settings, which may name the only index within reach.
  for (const base of PYTHON_NAMES.flatMap(findPrograms)) {
    if (!(await runStep(folder, base, ["-I", "-c", IS_NEW_ENOUGH], "ignore"))) continue;
    if (!(await runStep(folder, base, ["-I", "-m", "venv", "--clear", environment]))) continue;
    const pip = [
      "-I",
      "-m",
      "pip",
      "install",
      "--quiet",
      "--disable-pip-version-check",
      "--no-compile",
      "--no-user",
    ];
    if (await runStep(folder, python, [...pip, ...requirements])) return python;
    throw new Error(INSTALL_FAILED);
  }
  throw new Error(uv ? INSTALL_FAILED : NOTHING_TO_INSTALL_WITH);
}

/**
 * Resolves to whether the program succeeded. It runs away from the project's uv.toml and .python-version,
 * and touches neither stdin nor stdout, which may be a report or an editor's connection.
 */
async function runStep(cwd, program, args, output = 2) {
  try {
    return (await run(program, args, { cwd, stdio: ["ignore", output, output], stopsUs: true })) === 0;
  } catch (error) {
    if (error.syscall) return false; // it could not be started
    throw error;
  }
}

function findPrograms(name) {
  const candidates = trustedFolders().map((folder) => path.join(folder, IS_WINDOWS ? `${name}.exe` : name));
  return candidates.filter((file) => fs.existsSync(file));
}

module.exports = { install, runStep };
