// Counts the calls that hang until their timeout, with native `input` and with the helper.
// The hang was reported on macOS; on Linux, expect none of either.
import { spawnSync } from "node:child_process";
import os from "node:os";
import process from "node:process";
import { parseArgs } from "node:util";

import { withInputFile } from "../src/spawnlint/runtime/js/with-input-file.mjs";

const USAGE =
  "Usage: node scripts/count_stalls.mjs [--calls 3000] [--bytes 440000] [--timeout 3000] [-- COMMAND ...]";
const DEFAULT_CHILD = [process.execPath, "-e", "process.stdin.resume()"];

const print = (line) => process.stdout.write(`${line}\n`);

function fail(message) {
  process.stderr.write(`${message}\n`);
  process.exit(2);
}

function readSettings() {
  const defaults = { calls: "3000", bytes: "440000", timeout: "3000" };
  const options = Object.fromEntries(Object.keys(defaults).map((name) => [name, { type: "string" }]));
  try {
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const settings = { child: positionals.length ? positionals : DEFAULT_CHILD };
    for (const [name, text] of Object.entries({ ...defaults, ...values })) {
      if (!/^[1-9]\d*$/.test(text)) throw new Error(`--${name} must be a positive integer`);
      settings[name] = Number(text);
    }
    return settings;
  } catch (error) {
    return fail(`${error.message}\n${USAGE}`);
  }
}

const { calls, bytes, timeout, child } = readSettings();
const options = { input: "x".repeat(bytes), timeout, maxBuffer: Infinity };
const transports = [
  { label: "native input:", spawn: spawnSync, stalls: 0 },
  { label: "withInputFile:", spawn: withInputFile(spawnSync), stalls: 0 },
];

print(
  `Node ${process.version}, ${os.type()} ${os.release()} ${os.arch()}, ${bytes} bytes, ${timeout} ms timeout`,
);
for (let call = 1; call <= calls; call++) {
  // Taking turns gives both transports the same machine load.
  for (const transport of transports) {
    // spawnlint: ignore[SPW101] the native call is what is being counted
    const { error, status, signal } = transport.spawn(child[0], child.slice(1), options);
    if (error?.code === "ETIMEDOUT") transport.stalls++;
    else if (error || status !== 0)
      fail(`The child failed: ${error?.message ?? signal ?? `exit status ${status}`}`);
  }
  if (process.stderr.isTTY) process.stderr.write(`${call}/${calls}\r`);
}
for (const { label, stalls } of transports) print(`${label.padEnd(15)} ${stalls} stalls in ${calls} calls`);
