// Make the environment for this release. Other runs may be doing the same, and any may be killed.
"use strict";

const fs = require("node:fs");
const path = require("node:path");
const { DIST, cacheFolder, readRecord, readyPython, recordPath, release } = require("./environments.cjs");
const { install, runStep } = require("./install.cjs");

const ABANDONED_AFTER_MS = 24 * 60 * 60 * 1000;
const FOLDER_PREFIX = "environment-";
const NOTE_PACKAGE =
  "import os, spawnlint; open('package-path', 'wb').write(os.fsencode(spawnlint.__file__))";

async function setUp() {
  const folder = newFolder();
  console.error(`spawnlint: first run, setting up ${folder}`);
  let isKept = false;
  try {
    const { wheel } = release();
    for (const name of [wheel, "constraints.txt"])
      fs.copyFileSync(path.join(DIST, name), path.join(folder, name));
    const python = await install(folder, [
      `./${wheel}`,
      "--constraint=constraints.txt",
      "--only-binary=tree-sitter-typescript", // its source release does not build
    ]);
    if (!(await runStep(folder, python, ["-I", "-c", NOTE_PACKAGE])))
      throw new Error("the new environment does not work");
    const earlier = readyPython();
    if (earlier) return earlier;
    publish(folder, python);
    isKept = true;
    return python;
  } finally {
    if (!isKept) remove(folder);
  }
}

function newFolder() {
  const cache = cacheFolder();
  try {
    fs.mkdirSync(cache, { recursive: true, mode: 0o700 });
    removeAbandoned(cache);
    return fs.mkdtempSync(path.join(cache, FOLDER_PREFIX));
  } catch (error) {
    throw new Error(`${error.message}\nSet XDG_CACHE_HOME to a folder that you can write to.`, {
      cause: error,
    });
  }
}

function publish(folder, python) {
  const record = {
    folder: path.basename(folder),
    python,
    interpreter: fs.realpathSync.native(python),
    package: fs.readFileSync(path.join(folder, "package-path"), "utf8"),
  };
  const draft = path.join(folder, "record.json");
  fs.writeFileSync(draft, JSON.stringify(record));
  fs.renameSync(draft, recordPath());
}

/** What killed runs have left. A young folder may belong to a run that is still at work. */
function removeAbandoned(cache) {
  const names = fs.readdirSync(cache);
  const inUse = new Set(names.map((name) => readRecord(path.join(cache, name))?.folder));
  for (const name of names.filter((name) => name.startsWith(FOLDER_PREFIX) && !inUse.has(name))) {
    const changed = fs.statSync(path.join(cache, name), { throwIfNoEntry: false })?.mtimeMs;
    if (Date.now() - changed > ABANDONED_AFTER_MS) remove(path.join(cache, name));
  }
}

function remove(folder) {
  try {
    fs.rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch (error) {
    console.error(`spawnlint: could not remove ${folder}: ${error.message}`);
  }
}

module.exports = { setUp };
