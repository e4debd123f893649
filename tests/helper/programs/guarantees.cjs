// Usage: node guarantees.cjs HELPER CHECK, with TMPDIR naming an empty folder.
const assert = require("node:assert/strict");
const childProcess = require("node:child_process");
const fs = require("node:fs");

const { execFileSync, execSync, spawnSync } = childProcess;
const [helper, check, ...rest] = process.argv.slice(2);
const TMP = process.env.TMPDIR;
const MIB = 1 << 20;
const TRANSPORT = "if test -f /dev/stdin; then echo file; else echo stream; fi; cat";

const { withInputFile, spawnWithInputFile, assertInputConsumed } = require(helper);
const wrapped = withInputFile(spawnSync);

/** Runs `action` with some `fs` functions replaced by hooks, which get the real one first. */
function hooked(hooks, action) {
  const real = { ...fs };
  for (const [name, hook] of Object.entries(hooks)) {
    // The helper knows Node's own functions by a word in their source, such as getValidatedPath.
    fs[name] = (...args) => /* getValidatedPath */ hook(real[name], ...args);
  }
  try {
    return action();
  } finally {
    for (const name of Object.keys(hooks)) fs[name] = real[name];
  }
}

const shell = (spawn, script, options) =>
  spawn("sh", ["-c", script], { input: "data", encoding: "utf8", ...options });

// Only files count: Node 20 itself leaks sockets at the descriptor limit.
function openFiles() {
  return Array.from({ length: 128 }, (_, fd) => fd).filter((fd) => {
    try {
      return fs.fstatSync(fd).isFile();
    } catch {
      return false;
    }
  });
}

function leavesNothing(action) {
  const before = openFiles();
  action();
  assert.deepEqual(openFiles(), before);
  assert.deepEqual(fs.readdirSync(TMP), []);
}

function inNewProcess(limits, ...args) {
  const command = [process.execPath, __filename, helper, ...args];
  return spawnSync("sh", ["-c", `${limits} exec "$@"`, "sh", ...command], { encoding: "utf8" });
}

function passes(result) {
  assert.equal(result.status, 0, result.stderr);
}

function refuse() {
  throw Object.assign(new Error("refused"), { code: "EPERM" });
}

function checkUnreadBytes() {
  const unread = (script) =>
    shell(spawnWithInputFile, script, { input: Buffer.alloc(8 * MIB) }).stdinUnreadBytes;
  assert.equal(unread("exit 3"), 8 * MIB);
  assert.equal(unread("dd bs=1000 count=1 of=/dev/null"), 8 * MIB - 1000);
  assert.equal(unread("cat >/dev/null"), 0);
}

const checks = {
  transport() {
    for (const stdio of [undefined, "pipe", ["pipe", "pipe", "ignore"], [null]]) {
      const options = { input: "data", encoding: "utf8", stdio };
      assert.equal(shell(withInputFile(spawnSync), TRANSPORT, options).stdout, "file\ndata");
      assert.equal(shell(withInputFile(execFileSync), TRANSPORT, options), "file\ndata");
      assert.equal(withInputFile(execSync)(TRANSPORT, options), "file\ndata");
    }
  },

  mode() {
    process.umask(0);
    const child = ["-p", "(fs.fstatSync(0).mode & 0o777).toString(8)"];
    assert.equal(wrapped(process.execPath, child, { input: "x", encoding: "utf8" }).stdout, "600\n");
  },

  readOnly() {
    assert.notEqual(shell(wrapped, "echo x >&0").status, 0);
  },

  removedBeforeWrite() {
    const seen = [];
    function writeSync(write, fd, bytes) {
      seen.push([fs.fstatSync(fd).nlink, fs.readdirSync(TMP)]);
      return write(fd, bytes);
    }
    hooked({ writeSync }, () => shell(wrapped, "cat"));
    assert.deepEqual(seen, [[0, []]]);
  },

  throwsLeaveNothing() {
    leavesNothing(() => {
      assert.throws(() => shell(withInputFile(spawnSync), "cat", { timeout: -1 }), RangeError);
      assert.throws(() => shell(withInputFile(execFileSync), "exit 1"), { status: 1 });
      assert.throws(() => withInputFile(execFileSync)("no-such-program", { input: "x" }), { code: "ENOENT" });
    });
  },

  everyFailingStepFallsBack() {
    for (const step of ["openSync 1", "openSync 2", "writeSync 1"]) {
      const [name, failAt] = step.split(" ");
      let calls = 0;
      const hooks = { [name]: (real, ...args) => (++calls === Number(failAt) ? refuse() : real(...args)) };
      leavesNothing(() =>
        assert.equal(hooked(hooks, () => shell(wrapped, TRANSPORT)).stdout, "stream\ndata"),
      );
    }
  },

  fallback() {
    passes(inNewProcess("ulimit -f 1;", "usesStream"));
    passes(inNewProcess("TMPDIR=/no/such/folder", "usesStream"));
  },

  usesStream() {
    const input = "x".repeat(100_000);
    assert.ok(shell(wrapped, TRANSPORT, { input }).stdout === `stream\n${input}`);
  },

  fewDescriptors() {
    for (const free of ["1", "2", "3"]) passes(inNewProcess("ulimit -n 64;", "withFreeDescriptors", free));
  },

  withFreeDescriptors(free) {
    shell(spawnSync, "cat");
    leavesNothing(() => {
      const held = [];
      assert.throws(() => {
        for (;;) held.push(fs.openSync("/dev/null"));
      }, /EMFILE/);
      held.splice(0, Number(free)).forEach((fd) => fs.closeSync(fd));
      const result = shell(wrapped, 'test "$(cat)" = data', {
        stdio: ["pipe", "inherit", "inherit"],
      });
      held.forEach((fd) => fs.closeSync(fd));
      assert.ok(result.status === 0 || result.error.code === "EMFILE");
    });
  },

  signals() {
    for (const signal of ["SIGINT", "SIGTERM", "SIGKILL"]) {
      for (const moment of ["write", "run"]) {
        leavesNothing(() => assert.equal(inNewProcess("", "killedDuring", moment, signal).signal, signal));
      }
    }
  },

  killedDuring(moment, signal) {
    function writeSync(write, fd, bytes) {
      const count = write(fd, bytes);
      if (moment === "write") process.kill(process.pid, signal);
      return count;
    }
    hooked({ writeSync }, () => shell(wrapped, `kill -${signal.slice(3)} $PPID`));
  },

  outputBound() {
    const flood = (size) => `cat >/dev/null; exec head -c ${size} /dev/zero`;
    process.stderr.write = () => true;
    assert.equal(shell(wrapped, flood(MIB)).error, undefined);
    assert.equal(shell(wrapped, flood(MIB + 1)).error?.code, "ENOBUFS");
    assert.equal(shell(wrapped, flood(2 * MIB), { maxBuffer: undefined }).stdout.length, 2 * MIB);
    assert.throws(() => withInputFile(execSync)(`${flood(MIB + 1)} >&2`, { input: "x" }), {
      code: "ENOBUFS",
    });
  },

  unreadBytes: checkUnreadBytes,
  unreadBytesWithoutProc() {
    const openSync = (open, file, ...args) => (file.startsWith("/proc/") ? refuse() : open(file, ...args));
    hooked({ openSync }, checkUnreadBytes);
  },

  countingLeavesTheInput() {
    // The background reader waits on a FIFO until the call has returned.
    process.chdir(TMP);
    execFileSync("mkfifo", ["go", "out"]);
    const script = "exec 3<&0; (cat go; cat <&3) >out &";
    assert.equal(shell(wrapped, script, { stdio: ["pipe", "ignore", "ignore"] }).stdinUnreadBytes, 4);
    assert.equal(shell(spawnSync, "cat out & : >go; wait").stdout, "data");
  },

  assertInputConsumed() {
    const input = Buffer.alloc(8 * MIB);
    for (const spawn of [spawnWithInputFile, spawnSync]) {
      const judge = (script) => () => assertInputConsumed(shell(spawn, script, { input }));
      assert.doesNotThrow(judge("cat >/dev/null"));
      assert.doesNotThrow(judge("exit 3"));
      assert.throws(judge("exit 0"), /unread/);
      assert.throws(judge("kill -KILL $$"), /unread/);
    }
    const timedOut = shell(spawnWithInputFile, "trap 'exit 3' TERM; while :; do :; done", { timeout: 100 });
    assert.throws(() => assertInputConsumed(timedOut), /4 bytes .*ETIMEDOUT/);
  },

  faultsAreGone() {
    const input = Buffer.alloc(8 * MIB);
    assert.equal(shell(spawnSync, "exit 0", { input }).error.code, "EPIPE");
    assert.equal(shell(wrapped, "exit 0", { input }).error, undefined);
    assert.equal(shell(wrapped, "cat /dev/stdin").stdout, "data");
  },

  doubles() {
    const deps = {
      execSync(...args) {
        return [this, ...args];
      },
    };
    const options = { input: "x", stdio: "pipe" };
    for (const seen of [
      withInputFile(deps.execSync, deps)("a", options),
      withInputFile(deps.execSync).call(deps, "a", options),
    ]) {
      assert.ok(seen.length === 3 && seen[0] === deps && seen[1] === "a" && seen[2] === options);
    }
    assert.deepEqual(options, { input: "x", stdio: "pipe" });
    for (const other of [spawnSync.bind(null), new Proxy(spawnSync, {}), (...args) => spawnSync(...args)]) {
      assert.equal(shell(withInputFile(other), TRANSPORT).stdout, "stream\ndata");
    }
  },

  optionalCalls() {
    for (const absent of [undefined, null]) {
      assert.equal(withInputFile(absent, {}), absent);
      assert.equal(withInputFile(absent?.execSync, absent, "required")?.("a"), undefined);
      assert.throws(() => withInputFile(absent, {}, "required")?.("a"), TypeError);
    }
  },

  windowsIsLeftAlone() {
    Object.defineProperty(process, "platform", { value: "win32" });
    assert.equal(withInputFile(spawnSync), spawnSync);
  },

  doesNothing() {
    for (const spawn of [spawnSync, execSync, execFileSync]) assert.equal(withInputFile(spawn), spawn);
    assert.equal(shell(withInputFile(spawnSync, childProcess), "cat").stdout, "data");
  },

  patchedModule() {
    childProcess.execSync = function execSync() {
      return "double";
    };
    assert.equal(withInputFile(childProcess.execSync)("cat", { input: "real" }), "double");
    childProcess.spawnSync = () => ({ status: 0, stdout: "double" });
    if (spawnWithInputFile) assert.equal(spawnWithInputFile("cat", { input: "real" }).stdout, "double");
    assert.equal(withInputFile(execSync)("cat", { input: "real", encoding: "utf8" }), "real");
  },

  wrappedTwice() {
    const forwarded = [];
    process.stderr.write = (text) => forwarded.push(text);
    shell(withInputFile(withInputFile(execFileSync)), `(${TRANSPORT}) >&2`);
    assert.deepEqual(forwarded, ["file\ndata"]);
  },
};

checks[check](...rest);
console.log("ok");
