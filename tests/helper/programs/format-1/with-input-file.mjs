// spawnlint helper, format 1. Copied in by spawnlint; edits are lost on refresh.
//
// Node's synchronous spawns send `input` over a socket. On macOS the child can
// miss its end and hang; anywhere, a child that exits early can cause EPIPE.
// This gives the child a file instead, as `command < file` would:
//
//   withInputFile(spawnSync)("jq", ["."], { input });

// Namespace imports still load where a test's mock lacks some exports.
import * as childProcess from "node:child_process";
import * as importedFs from "node:fs";
import * as os from "node:os";

/** @typedef {import("node:child_process").SpawnSyncOptions} Options */
/** @typedef {import("node:child_process").SpawnSyncReturns<unknown>} Result */
/** @typedef {(...args: unknown[]) => unknown} Callable */

const { Buffer, process } = globalThis;
// A copy of the real `fs`: a test's mock would hand out descriptors that no
// child can read, and its spies would count our calls.
/** @type {typeof importedFs} */
const fs = {
  ...(Object(process).getBuiltinModule?.("node:fs") ?? importedFs),
};

// execa would send the input twice; our own wrapper needs no second one.
const NEVER_WRAPPED = /^(bound )*(boundExeca|execa\w*Sync|inputFileCall)$/;

/**
 * Wraps a synchronous spawn, to be called with `receiver` as its `this`.
"required": `?.()` may skip a missing receiver, but not a missing method.
 * @template Spawn
 * @param {Spawn} spawn
 * @param {unknown} [receiver]
 * @param {"required"} [method]
 * @returns {Spawn}
 */
export function withInputFile(spawn, receiver, method) {
  if (typeof spawn !== "function") {
    const mustThrow = method && receiver !== undefined && receiver !== null;
    return mustThrow ? /** @type {Spawn} */ (false) : spawn;
  }
  /**
   * @this {unknown}
   * @param {unknown[]} args
   */
  function inputFileCall(...args) {
    return call(/** @type {Callable} */ (spawn), receiver ?? this, args);
  }
  return /** @type {Spawn} */ (inputFileCall);
}

/** `spawnSync`, looked up on each call so that a mock of it holds. */
export const spawnWithInputFile = /** @type {typeof childProcess.spawnSync} */ (
  (...args) =>
    call(/** @type {Callable} */ (childProcess.spawnSync), undefined, args)
);

/**
 * Throws if input was left unread, unless the child exited with a failure.
 * @param {Result & { stdinUnreadBytes?: number }} result
 */
export function assertInputConsumed(result) {
  const brokePipe = Object(result.error).code === "EPIPE";
  if (result.status && (brokePipe || !result.error)) return;
  if (!brokePipe && !result.stdinUnreadBytes) return;
  const amount = brokePipe ? "some" : `${result.stdinUnreadBytes} bytes`;
  const ending = result.error?.message ?? result.signal ?? "exit status 0";
  throw new Error(`The child left ${amount} of its input unread (${ending})`);
}

/**
 * @param {Callable} spawn
 * @param {unknown} receiver
 * @param {unknown[]} args
 */
function call(spawn, receiver, args) {
  const untouched = () => Reflect.apply(spawn, receiver, args);
  const at = args.map(isOptions).lastIndexOf(true);
  const options = { .../** @type {Options} */ (args[at]) };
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

/** @param {unknown} value */
function isOptions(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/**
 * The rest of `stdio`, or nothing if stdin is not a pipe.
 * @param {Options} options
 */
function stdioAfterStdin(options) {
  const stdio = options.stdio || "pipe";
  const streams = Array.isArray(stdio) ? stdio : [stdio, stdio, stdio];
  return (streams[0] ?? "pipe") === "pipe" ? streams.slice(1) : undefined;
}

/**
 * The bytes that Node would send, or nothing if it would send none or throw.
 * @param {Options} options
 */
function inputBytes(options) {
  const { input, encoding } = options;
  if (ArrayBuffer.isView(input)) {
    return attempt(
      () => new Uint8Array(input.buffer, input.byteOffset, input.byteLength),
    );
  }
  if (!input || typeof input !== "string") return undefined;
  return attempt(() => Buffer.from(input, /** @type {"utf8"} */ (encoding)));
}

/**
 * A read-only descriptor of a nameless file, or nothing if none can be had.
 * @param {Uint8Array} bytes
 */
function openInputFile(bytes) {
  const folder = attempt(() =>
    fs.mkdtempSync(`${os.tmpdir()}/with-input-file-`),
  );
  if (!folder) return undefined;
  const path = `${folder}/input`;
  /** @type {number[]} */
  const opened = [];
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

/**
 * What lies past the offset shared with the child. Node has no `lseek`.
 * @param {number} fd
 * @param {number} size
 */
function unreadBytes(fd, size) {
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

/**
 * Goes by the source, since a mock also equals `childProcess.execSync`.
 * @param {unknown} spawn
 * @param {string} internalName
 */
function isNodesOwn(spawn, internalName) {
  const source = Function.prototype.toString.call(spawn);
  return (
    /^function (spawn|exec|execFile)Sync\(/.test(source) &&
    source.includes(internalName)
  );
}

/**
 * False for arguments that Node should judge, and if `spawnSync` is a mock.
 * @param {Callable} exec
 * @param {unknown[]} args
 * @param {number} at
 */
function canRebuild(exec, args, at) {
  const [command, list] = args;
  const takesList = exec.name === "execFileSync" && Array.isArray(list ?? []);
  if (at !== args.length - 1 || at > (takesList ? 2 : 1)) return false;
  if (typeof command !== "string" || command.includes("\0")) return false;
  return !!attempt(() => isNodesOwn(childProcess.spawnSync, "getValidStdio"));
}

/**
 * `execSync` or `execFileSync` as they behave while `stdio` is unset.
 * @param {Callable} exec
 * @param {unknown[]} args
 * @param {Options} options
 */
function execOnSpawnSync(exec, args, options) {
  const command = /** @type {string} */ (args[0]);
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

/**
 * @template Value
 * @param {() => Value} action
 * @returns {Value | undefined}
 */
function attempt(action) {
  try {
    return action();
  } catch {
    return undefined;
  }
}
