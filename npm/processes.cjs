// Run a program as if it were this process: it gets our signals, and we can end as it did.
"use strict";

const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT"];
// Ctrl-C reaches the child from the terminal. A copy from us at once would interrupt its clean-up.
const SIGINT_DELAY_MS = 250;

class EndedBySignal extends Error {
  constructor(signal) {
    super(`ended by ${signal}`);
    this.signal = signal;
  }
}

/** Resolves to the exit status. With `stopsUs`, a signal is an error even if the child survives it. */
async function run(program, args, { stopsUs = false, ...options }) {
  const env = { ...process.env, PATH: trustedFolders().join(path.delimiter) };
  let child, received;
  const forward = (signal) => {
    received = signal;
    setTimeout(() => child.kill(signal), signal === "SIGINT" ? SIGINT_DELAY_MS : 0).unref();
  };
  for (const signal of SIGNALS) process.on(signal, forward);
  try {
    child = spawn(program, args, { ...options, env });
    const [status, signal] = await once(child, "close"); // rejects if it cannot be started
    const ending = (stopsUs && received) || signal;
    if (ending) throw new EndedBySignal(ending);
    return status;
  } finally {
    for (const signal of SIGNALS) process.off(signal, forward);
  }
}

function exitFor(error) {
  if (error instanceof EndedBySignal) {
    process.exitCode = 128 + os.constants.signals[error.signal]; // for a signal that Node ignores
    process.kill(process.pid, error.signal);
  } else {
    console.error(`spawnlint: ${error.message}`);
    process.exitCode = 2; // 1 would read as findings
  }
}

/** PATH without the checked project: npx puts its node_modules/.bin first, and its .venv may be active. */
function trustedFolders() {
  const project = projectFolder();
  return (process.env.PATH ?? "").split(path.delimiter).filter((folder) => {
    if (!path.isAbsolute(folder) || folder.endsWith(path.join("node_modules", ".bin"))) return false;
    return !(project && contains(project, realPath(folder)));
  });
}

/** The nearest repository, or else the nearest package. One that holds the user's home is no project. */
function projectFolder() {
  const home = realPath(os.homedir());
  let nearestPackage;
  for (let folder = process.cwd(); !contains(folder, home); folder = path.dirname(folder)) {
    if (fs.existsSync(path.join(folder, ".git"))) return folder;
    if (fs.existsSync(path.join(folder, "package.json"))) nearestPackage ??= folder;
    if (folder === path.dirname(folder)) break;
  }
  return nearestPackage;
}

function contains(folder, other) {
  return path.join(other, path.sep).startsWith(path.join(folder, path.sep));
}

function realPath(folder) {
  return fs.existsSync(folder) ? fs.realpathSync.native(folder) : folder;
}

module.exports = { exitFor, run, trustedFolders };
