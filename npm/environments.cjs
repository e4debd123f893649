// Where the Python environments live. Each is built in a folder of its own, and counts only once a
// record names it. The record appears by rename, so no run can see half an environment.
"use strict";

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const DIST = path.join(__dirname, "dist");

function release() {
  const file = path.join(DIST, "release.json");
  if (!fs.existsSync(file))
    throw new Error("this copy has no wheel: install the tarball that `npm pack` makes");
  return JSON.parse(fs.readFileSync(file, "utf8"));
}

function cacheFolder() {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const chosen = [XDG_CACHE_HOME, LOCALAPPDATA].find((folder) => folder && path.isAbsolute(folder));
  const usual = path.join(os.homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache");
  return path.join(chosen ?? usual, "spawnlint-npm");
}

function recordPath() {
  return path.join(cacheFolder(), `${release().id}-${process.platform}-${process.arch}.json`);
}

function readRecord(file) {
  try {
    const record = JSON.parse(fs.readFileSync(file, "utf8"));
    // The Python behind the environment may have been removed, or replaced by another version.
    const isWhole =
      fs.realpathSync.native(record.python) === record.interpreter && fs.existsSync(record.package);
    return isWhole ? record : undefined;
  } catch {
    return undefined;
  }
}

function readyPython() {
  return readRecord(recordPath())?.python;
}

module.exports = { DIST, cacheFolder, readRecord, readyPython, recordPath, release };
