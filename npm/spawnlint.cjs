#!/usr/bin/env node
// The `spawnlint` command of the npm package: run our wheel in a Python environment of its own.
"use strict";

const { readyPython } = require("./environments.cjs");
const { exitFor, run } = require("./processes.cjs");

const ENTRY = "from spawnlint.cli import main; raise SystemExit(main())";

async function main() {
  const python = readyPython() ?? (await require("./first-run.cjs").setUp());
  // -I keeps the working directory and PYTHONPATH, and so the checked project, off the import path.
  process.exitCode = await run(python, ["-I", "-c", ENTRY, ...process.argv.slice(2)], { stdio: "inherit" });
}

main().catch(exitFor);
