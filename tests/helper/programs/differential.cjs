// Usage: node differential.cjs HELPER GRID. Every call is made natively and wrapped, and must end alike.
const assert = require("node:assert/strict");
const { execFileSync, execSync, spawnSync } = require("node:child_process");
const { inspect } = require("node:util");

const [helper, grid] = process.argv.slice(2);
const { withInputFile } = require(helper);

// Each form gives the function and its arguments, for a shell script and options.
const commonForms = {
  "spawnSync(file, args, options)": (script, options) => [spawnSync, "sh", ["-c", script], options],
  "execFileSync(file, args, options)": (script, options) => [execFileSync, "sh", ["-c", script], options],
  "execSync(command, options)": (script, options) => [execSync, script, options],
};
const inShell = (options) => ({ shell: true, ...options });
const forms = {
  ...commonForms,
  "spawnSync(file, options)": (script, options) => [spawnSync, script, inShell(options)],
  "spawnSync(file, null, options)": (script, options) => [spawnSync, script, null, inShell(options)],
  "execFileSync(file, options)": (script, options) => [execFileSync, script, inShell(options)],
  "execFileSync(file, undefined, options)": (script, options) => [
    execFileSync,
    script,
    undefined,
    inShell(options),
  ],
  "bound spawnSync": (script, options) => [spawnSync.bind(null, "sh"), ["-c", script], options],
  "bound execSync": (script, options) => [execSync.bind(null, script), options],
};

const bytes = Uint8Array.from({ length: 16 }, (_, index) => 255 - index);
const inputs = [
  ...["héllo 🙂\r\n", "\ud800", "", Buffer.alloc(0), Buffer.from([0, 255]), bytes.subarray(3, 9)],
  ...[new Uint16Array([258, 772]), new Float64Array([1.5]), new DataView(bytes.buffer, 2, 3)],
  ...[undefined, null, false, 0, 42, ["x"], {}, bytes.buffer],
];
const optionSets = [
  ...["utf8", "latin1", "hex", "utf16le", "buffer", null, "no-such"].map((encoding) => ({ encoding })),
  ...["pipe", "ignore", undefined, "no-such", 7].map((stdio) => ({ stdio })),
  ...[[], [null, "pipe", "ignore"], ["ignore"], ["pipe", "pipe", "pipe", "pipe"]].map((stdio) => ({ stdio })),
  { cwd: "/", env: { PATH: process.env.PATH, A: "a" } },
  { cwd: "/no/such/folder" },
  { shell: "/no/such/shell" },
  { argv0: "other", windowsHide: true },
  { timeout: -1 },
  { killSignal: "SIGNOTHING" },
];
const SUCCEEDS = 'cksum; echo "$A $PWD"; echo warning >&2';
const FAILS = "cksum; echo oops >&2; exit 3";
const endings = [
  [FAILS, {}],
  ["cksum; exit 1", {}],
  ["cksum; kill -TERM $$", {}],
  ["exec sleep 9", { timeout: 20 }],
  ["exec sleep 9", { timeout: 20, killSignal: "SIGKILL" }],
  ["cat >/dev/null; echo too much; exec sleep 9", { maxBuffer: 4 }],
  ["cat >/dev/null; echo too much >&2; exec sleep 9", { maxBuffer: 4 }],
  ["null\0byte", {}],
];

const across = (someForms, cases) =>
  Object.entries(someForms).flatMap(([name, form]) =>
    cases.map(([script, options]) => [name, form(script, Object.freeze({ input: "00é9", ...options }))]),
  );
const sized = (size) =>
  [Buffer.alloc(size, "0123456"), "x".repeat(size)].map((input) => ["cksum", { input }]);

class Settings {
  input = "x";
}
const grids = {
  inputs: () =>
    across(
      forms,
      inputs.map((input) => ["cksum", { input }]),
    ),
  sizes: () => across(commonForms, [0, 1, 65_537, 440_000, 16 << 20].flatMap(sized)),
  options: () =>
    across(
      commonForms,
      optionSets.flatMap((options) => [
        [SUCCEEDS, options],
        [FAILS, options],
      ]),
    ),
  endings: () => across(forms, endings),
  oddities: () =>
    [spawnSync, execFileSync, execSync].flatMap((spawn) =>
      [
        [],
        ["cat"],
        ["no-such-program", { input: new Uint8Array(0) }],
        ["/", { input: new Uint8Array(0) }],
        ["", { input: "x" }],
        [42, { input: "x" }],
        ["cat", new Settings()],
        ["cat", Object.create({ input: "inherited" })],
        ["cat", [], { input: "x" }],
        ["cat", "no list", { input: "x" }],
        ["cat", { input: "x" }, 42],
        ["cat", [], { input: "x" }, undefined],
      ].map((args) => [spawn.name, [spawn, ...args]]),
    ),
};

function comparable(value) {
  if (value === null || typeof value !== "object" || Buffer.isBuffer(value)) return value;
  const fields = { ...value, pid: typeof value.pid };
  if (value instanceof Error) Object.assign(fields, { name: value.name, message: value.message });
  if (value.error) fields.error = value.error === value ? "itself" : comparable(value.error);
  return fields;
}

function outcome(spawn, args) {
  const forwarded = [];
  process.stderr.write = (chunk) => forwarded.push(chunk);
  try {
    return { forwarded, returned: comparable(spawn(...args)) };
  } catch (error) {
    return { forwarded, threw: comparable(error) };
  } finally {
    delete process.stderr.write;
  }
}

for (const [name, [spawn, ...args]] of grids[grid]()) {
  const wrapped = outcome(withInputFile(spawn), args);
  const native = outcome(spawn, args);
  assert.deepEqual(
    { call: name, ...wrapped },
    { call: name, ...native },
    inspect({ name, args, wrapped, native }, { depth: 4, maxStringLength: 200 }),
  );
}
console.log("ok");
