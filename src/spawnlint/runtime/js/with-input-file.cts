// spawnlint helper, format 1. Copied in by spawnlint; edits are lost on refresh.
//
// Node's synchronous spawns send `input` over a socket. On macOS the child can
// miss its end and hang; anywhere, a child that exits early can cause EPIPE.
// This gives the child a file instead, as `command < file` would:
//
//   withInputFile(spawnSync)("jq", ["."], { input });

/* eslint-disable @typescript-eslint/no-require-imports */
"use strict";

const childProcess: typeof import("node:child_process") = require("node:child_process");
const importedFs: typeof import("node:fs") = require("node:fs");
const os: typeof import("node:os") = require("node:os");

type Options = import("node:child_process").SpawnSyncOptions;
type Result = import("node:child_process").SpawnSyncReturns<unknown>;
type Callable = (...args: unknown[]) => unknown;

declare module "node:child_process" {
  interface SpawnSyncReturns<T> {
    stdout: T;
    stdinUnreadBytes?: number;
  }
}

const { Buffer, process } = globalThis;
// A copy of the real `fs`: a test's mock would hand out descriptors that no
// child can read, and its spies would count our calls.
const fs: typeof importedFs = {
  ...(Object(process).getBuiltinModule?.("node:fs") ?? importedFs),
};

// execa would send the input twice; our own wrapper needs no second one.
const NEVER_WRAPPED = /^(bound )*(boundExeca|execa\w*Sync|inputFileCall)$/;

/**
 * Wraps a synchronous spawn, to be called with `receiver` as its `this`.
 * "required": `?.()` may skip a missing receiver, but not a missing method.
 */
function _withInputFile<Spawn>(
  spawn: Spawn,
  receiver?: unknown,
  method?: "required",
): Spawn {
  if (typeof spawn !== "function") {
    const mustThrow = method && receiver !== undefined && receiver !== null;
    return mustThrow ? (false as Spawn) : spawn;
  }
  function inputFileCall(this: unknown, ...args: unknown[]): unknown {
    return call(spawn as Callable, receiver ?? this, args);
  }
  return inputFileCall as Spawn;
}

/** `spawnSync`, looked up on each call so that a mock of it holds. */
const _spawnWithInputFile = ((...args: unknown[]) =>
  call(
    childProcess.spawnSync as Callable,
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

function call(spawn: Callable, receiver: unknown, args: unknown[]): unknown {
  const untouched = () => Reflect.apply(spawn, receiver, args);
  const at = args.map(isOptions).lastIndexOf(true);
  const options = { ...(args[at] as Options) };
  const outputs = stdioAfterStdin(options);
  if (!outputs || NEVER_WRAPPED.test(spawn.name)) return untouched();

  // Setting `stdio` stops these two from forwarding the child's stderr.
  const isExec = isNodesOwn(spawn, "checkExecSyncError");
  const isBoundExec = /^(bound )+exec(File)?Sync$/.test(spawn.name);
  const rebuild = !options.stdio && (isExec || isBoundExec);
  if (rebuild && !(isExec && canRebuild(spawn, args, at))) return untouched();

  const bytes = inputBytes(options);
  const fd = bytes && openInputFile(bytes);
  if (!bytes || fd === undefined) return untouched();
  try {
    options.stdio = [fd, ...outputs];
    // A test double still sees `input`. Node would only encode it once more.
    if (isExec || isNodesOwn(spawn, "getValidStdio")) delete options.input;
    if (rebuild) return execOnSpawnSync(spawn, args, options);
    const changed = args.map((arg, index) => (index === at ? options : arg));
    const result = Reflect.apply(spawn, receiver, changed);
    if ("pid" in Object(result) && "status" in Object(result)) {
      // Not enumerable, so the result prints and compares as it did.
      const value = attempt(() => unreadBytes(fd, bytes.length));
      const hidden = { value, configurable: true };
      Reflect.defineProperty(Object(result), "stdinUnreadBytes", hidden);
    }
    return result;
  } finally {
    attempt(() => fs.closeSync(fd));
  }
}

function isOptions(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The rest of `stdio`, or nothing if stdin is not a pipe. */
function stdioAfterStdin(options: Options) {
  const stdio = options.stdio || "pipe";
  const streams = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  return (streams[0] ?? "pipe") === "pipe" ? streams.slice(1) : undefined;
}

/** The bytes that Node would send, or nothing if it would send none or throw. */
function inputBytes(options: Options): Uint8Array | undefined {
  const { input, encoding } = options;
  if (ArrayBuffer.isView(input)) {
    return attempt(
      () => new Uint8Array(input.buffer, input.byteOffset, input.byteLength),
    );
  }
  if (!input || typeof input !== "string") return undefined;
  return attempt(() => Buffer.from(input, encoding as "utf8"));
}

/** A read-only descriptor of a nameless file, or nothing if none can be had. */
function openInputFile(bytes: Uint8Array): number | undefined {
  const folder = attempt(() =>
    fs.mkdtempSync(`${os.tmpdir()}/with-input-file-`),
  );
  if (!folder) return undefined;
  const path = `${folder}/input`;
  const opened: number[] = [];
  try {
    const writer = fs.openSync(path, "wx", 0o600);
    opened.push(writer);
    opened.push(fs.openSync(path, "r"));
    // The name goes before the write, so no crash can leave the input behind.
    fs.unlinkSync(path);
    fs.rmdirSync(folder);
    fs.writeFileSync(writer, bytes);
    if (fs.fstatSync(writer).size !== bytes.length)
      throw new Error("Not written");
    opened.shift();
    fs.closeSync(writer);
    return opened[0];
  } catch {
    opened.forEach((fd) => attempt(() => fs.closeSync(fd)));
    attempt(() => fs.unlinkSync(path));
    attempt(() => fs.rmdirSync(folder));
    return undefined;
  }
}

/** What lies past the offset shared with the child. Node has no `lseek`. */
function unreadBytes(fd: number, size: number): number {
  const info =
    process.platform === "linux" &&
    attempt(() => fs.readFileSync(`/proc/self/fdinfo/${fd}`, "utf8"));
  const offset = info && /^pos:\s*(\d+)/.exec(info);
  if (offset) return Math.max(0, size - Number(offset[1]));
  const chunk = new Uint8Array(Math.min(size + 1, 65536));
  let unread = 0;
  for (;;) {
    const count = fs.readSync(fd, chunk, 0, chunk.length, null);
    if (count === 0) return unread;
    unread += count;
  }
}

/** Goes by the source, since a mock also equals `childProcess.execSync`. */
function isNodesOwn(spawn: unknown, internalName: string): boolean {
  const source = Function.prototype.toString.call(spawn);
  return (
    /^function (spawn|exec|execFile)Sync\(/.test(source) &&
    source.includes(internalName)
  );
}

/** False for arguments that Node should judge, and if `spawnSync` is a mock. */
function canRebuild(exec: Callable, args: unknown[], at: number): boolean {
  const [command, list] = args;
  const takesList = exec.name === "execFileSync" && Array.isArray(list ?? []);
  if (at !== args.length - 1 || at > (takesList ? 2 : 1)) return false;
  if (typeof command !== "string" || command.includes("\0")) return false;
  return !!attempt(() => isNodesOwn(childProcess.spawnSync, "getValidStdio"));
}

/** `execSync` or `execFileSync` as they behave while `stdio` is unset. */
function execOnSpawnSync(
  exec: Callable,
  args: unknown[],
  options: Options,
): unknown {
  const command = args[0] as string;
  const list = Array.isArray(args[1]) ? args[1] : [];
  const inShell = exec.name === "execSync";
  if (inShell && typeof options.shell !== "string") options.shell = true;
  const result = childProcess.spawnSync(command, list, options);
  if (result.stderr) process.stderr.write(result.stderr);
  if (result.error) throw Object.assign(result.error, result);
  if (result.status === 0) return result.stdout;
  const words = [(!inShell && options.argv0) || command, ...list].join(" ");
  const stderr = result.stderr?.length ? `\n${result.stderr}` : "";
  throw Object.assign(new Error(`Command failed: ${words}${stderr}`), result);
}

function attempt<Value>(action: () => Value): Value | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

export declare const withInputFile: typeof _withInputFile;
export declare const spawnWithInputFile: typeof _spawnWithInputFile;
export declare const assertInputConsumed: typeof _assertInputConsumed;
module.exports.withInputFile = _withInputFile;
module.exports.spawnWithInputFile = _spawnWithInputFile;
module.exports.assertInputConsumed = _assertInputConsumed;
