// Usage: node packages.mjs HELPER. Prints what third-party spawns do natively and wrapped.
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";

const require = createRequire(new URL("../../node/", import.meta.url));
const { withInputFile } = require(process.argv[2]);
const { execaSync, execaCommandSync } = await import(pathToFileURL(require.resolve("execa")));

const calls = {
  "cross-spawn": [require("cross-spawn").sync, (script) => ["sh", ["-c", script]]],
  execaSync: [execaSync, (script) => ["sh", ["-c", script]]],
  execaCommandSync: [execaCommandSync, (script) => [script.replaceAll(" ", "\\ ")], { shell: true }],
};
const cases = [
  ["cat", {}],
  ["cat; echo oops >&2; exit 3", {}],
  ["od -An -tx1", { encoding: "latin1" }],
  ["cat", { input: new Uint8Array([104, 105]) }],
  ["cat", { stderr: "ignore" }],
];

const report = {};
for (const [name, [spawn, argsFor, shared]] of Object.entries(calls)) {
  const outcome = (callee, script, options) => {
    const result = callee(...argsFor(script), {
      input: "é",
      encoding: "utf8",
      reject: false,
      ...shared,
      ...options,
    });
    return [result.stdout, result.stderr, result.status ?? result.exitCode];
  };
  report[name] = {
    native: cases.map((each) => outcome(spawn, ...each)),
    wrapped: cases.map((each) => outcome(withInputFile(spawn), ...each)),
    getsFile: outcome(withInputFile(spawn), "cat >/dev/null; test -f /dev/stdin")[2] === 0,
  };
}
console.log(JSON.stringify(report));
