// spawnlint helper, format 2. Copied in by spawnlint; edits are lost on refresh.
// SPDX-License-Identifier: MIT-0
//
// Node's synchronous spawns send `input` over a socket. A child that exits early
// can cause EPIPE, and on macOS a child can miss the end of its input and hang.
// This gives the child a file instead, as `command < file` would:
//
//   withInputFile(spawnSync)("jq", ["."], { input });

/* eslint-disable @typescript-eslint/no-require-imports */
const childProcess: typeof import("node:child_process") = require("node:child_process");

type Result = import("node:child_process").SpawnSyncReturns<unknown>;

declare module "node:child_process" {
  interface SpawnSyncReturns<T> {
    stdout: T;
    stdinUnreadBytes?: number;
  }
}

/** Passes `input` as a file, not a socket. Mocks get the call untouched. */
function _withInputFile<F>(spawn: F, self?: unknown, must?: string): F {
  const env = globalThis.Object(globalThis); // Other names may be shadowed.
  if (typeof spawn !== "function") return must && self != null ? env : spawn;
  const { Array: List, Buffer, process } = env;
  const skip = env.Bun || env.Deno || process?.platform === "win32";
  const load = skip ? null : process?.getBuiltinModule;
  const [fs, cp] = [load?.("node:fs"), load?.("node:child_process")];
  const nodesOwn = /getValid(Stdio|atedPath)|checkExecSyncE|OffsetLengthWrite/;
  const isReal = (f = env) => nodesOwn.test(env.Function.toString.call(f));
  if (!fs || !isReal(spawn)) return self == null ? spawn : spawn.bind(self);
  return env.Object((...args: (typeof env)[]) => {
    const shell = spawn.name === "execSync";
    const at = !shell && List.isArray(args[1] ?? []) ? 2 : 1;
    const { input, stdio, ...options } = { ...args[at] };
    const streams = List.isArray(stdio) ? stdio : List(3).fill(stdio || "pipe");
    const piped = input && (streams[0] ?? "pipe") === "pipe";
    if (!piped || ![fs.openSync, fs.unlinkSync, fs.writeSync].every(isReal))
      return spawn(...args);
    // With `stdio` set, exec*Sync stop forwarding stderr: do their job here.
    const redo = !stdio && spawn.name !== "spawnSync";
    const valid = args[0]?.includes?.("\0") === false && args.length === at + 1;
    if (redo && !(valid && isReal(cp.spawnSync))) return spawn(...args);
    const name = `input-${process.pid}-${process.hrtime.bigint()}`;
    const path = `${process.env.TMPDIR || "/tmp"}/${name}`;
    const fds = [];
    try {
      const isText = typeof input === "string";
      const bytes = isText ? Buffer.from(input, options.encoding) : input;
      fds.push(fs.openSync(path, "wx", 0o600));
      fds.push(fs.openSync(path, "r"));
      fs.unlinkSync(path); // Before the write, so no crash leaves the input.
      if (fs.writeSync(fds[0], bytes) === bytes.byteLength)
        args[at] = { ...options, stdio: [fds[1], ...streams.slice(1)] };
    } catch {
      if (fds.length === 1) fs.unlinkSync(path);
    }
    try {
      if (!redo || args[at].input) return noteUnread(spawn(...args), args[at]);
      if (shell && typeof options.shell !== "string") args[at].shell = true;
      const result = cp.spawnSync(...args);
      if (result.stderr) process.stderr.write(result.stderr);
      if (!result.error && result.status === 0) return result.stdout;
      const rest = (at === 2 && args[1]) || [];
      const words = [(!shell && options.argv0) || args[0], ...rest].join(" ");
      const stderr = result.stderr?.length ? `\n${result.stderr}` : "";
      const failure = new env.Error(`Command failed: ${words}${stderr}`);
      throw env.Object.assign(result.error ?? failure, result);
    } finally {
      for (const fd of fds) fs.closeSync(fd);
    }
  });
}

/** `spawnSync`, looked up on each call so that a mock of it holds. */
const _spawnWithInputFile = ((...args) =>
  Reflect.apply(
    _withInputFile(childProcess.spawnSync),
    undefined,
    args,
  )) as typeof childProcess.spawnSync;

/** Throws if input was left unread, unless the child exited with a failure. */
function _assertInputConsumed(
  result: Result & { stdinUnreadBytes?: number },
): void {
  const brokePipe = Object(result.error).code === "EPIPE";
  if (result.status && (brokePipe || !result.error)) return;
  if (!brokePipe && !result.stdinUnreadBytes) return;
  const amount = brokePipe ? "some" : `${result.stdinUnreadBytes} bytes`;
  const ending = result.error?.message ?? result.signal ?? "exit status 0";
  throw new Error(`The child left ${amount} of its input unread (${ending})`);
}

/** Gives a result of `spawnSync` its count of unread bytes, if a file was used. */
function noteUnread(
  result: unknown,
  options: { input?: unknown; stdio: [number] },
): unknown {
  if (options.input || !("pid" in Object(result))) return result;
  const value = unreadBytes(options.stdio[0]);
  // Not enumerable, so the result prints and compares as it did.
  const hidden = { value, configurable: true };
  return Object.defineProperty(result, "stdinUnreadBytes", hidden);
}

/** What lies past the offset shared with the child. Node has no `lseek`. */
function unreadBytes(fd: number): number {
  const fs = Object(globalThis).process.getBuiltinModule("node:fs");
  const chunk = new Uint8Array(65536);
  const read = (from: number) => fs.readvSync(from, [chunk]);
  try {
    // Not `readFileSync`, which tests often spy on.
    const info = fs.openSync(`/proc/self/fdinfo/${fd}`, "r");
    const text = String.fromCharCode(...chunk.slice(0, read(info)));
    fs.closeSync(info);
    return Math.max(0, fs.fstatSync(fd).size - Number(text.split(/\s+/)[1]));
  } catch {
    let unread = 0;
    for (let count = read(fd); count; count = read(fd)) unread += count;
    return unread;
  }
}

export declare const withInputFile: typeof _withInputFile;
export declare const spawnWithInputFile: typeof _spawnWithInputFile;
export declare const assertInputConsumed: typeof _assertInputConsumed;
module.exports.withInputFile = _withInputFile;
module.exports.spawnWithInputFile = _spawnWithInputFile;
module.exports.assertInputConsumed = _assertInputConsumed;
