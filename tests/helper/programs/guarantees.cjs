// Usage: node guarantees.cjs HELPER CHECK, with TMPDIR naming an empty folder.
const assert = require("node:assert/strict");
const childProcess = require("node:child_process");
const fs = require("node:fs");
const path = require("node:path");

const { execFileSync, execSync, spawnSync } = childProcess;
const [helper, check, ...rest] = process.argv.slice(2);
const TMP = process.env.TMPDIR;
const MIB = 1 << 20;
const TRANSPORT = "if test -f /dev/stdin; then echo file; else echo stream; fi; cat";

/** Loads the helper with some `fs` functions replaced by hooks, which get the real one first. */
function load(hooks = {}) {
  const real = { ...fs };
  for (const [name, hook] of Object.entries(hooks)) fs[name] = (...args) => hook(real[name], ...args);
  delete require.cache[helper];
  const loaded = require(helper);
  for (const name of Object.keys(hooks)) fs[name] = real[name];
  return loaded;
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

function checkUnreadBytes({ spawnWithInputFile }) {
  const unread = (script) =>
    shell(spawnWithInputFile, script, { input: Buffer.alloc(8 * MIB) }).stdinUnreadBytes;
  assert.equal(unread("exit 3"), 8 * MIB);
  assert.equal(unread("dd bs=1000 count=1 of=/dev/null"), 8 * MIB - 1000);
  assert.equal(unread("cat >/dev/null"), 0);
}

const checks = {
  transport() {
    const { withInputFile } = load();
    for (const stdio of [undefined, "pipe", ["pipe", "pipe", "ignore"], [null]]) {
      const options = { input: "data", encoding: "utf8", stdio };
      assert.equal(shell(withInputFile(spawnSync), TRANSPORT, options).stdout, "file\ndata");
      assert.equal(shell(withInputFile(execFileSync), TRANSPORT, options), "file\ndata");
      assert.equal(withInputFile(execSync)(TRANSPORT, options), "file\ndata");
      assert.equal(
        withInputFile(spawnSync.bind(null, "sh"))(["-c", TRANSPORT], options).stdout,
        "file\ndata",
      );
    }
  },

  modes() {
    const modes = [];
    process.umask(0);
    const { spawnWithInputFile } = load({
      unlinkSync(unlink, file) {
        modes.push(fs.statSync(file).mode & 0o777, fs.statSync(path.dirname(file)).mode & 0o777);
        unlink(file);
      },
    });
    shell(spawnWithInputFile, "cat");
    assert.deepEqual(modes, [0o600, 0o700]);
  },

  readOnly() {
    assert.notEqual(shell(load().spawnWithInputFile, "echo x >&0").status, 0);
  },

  removedBeforeWrite() {
    const seen = [];
    const { spawnWithInputFile } = load({
      writeFileSync(write, fd, bytes) {
        seen.push([fs.fstatSync(fd).nlink, fs.readdirSync(TMP)]);
        write(fd, bytes);
      },
    });
    shell(spawnWithInputFile, "cat");
    assert.deepEqual(seen, [[0, []]]);
  },

  throwsLeaveNothing() {
    const { withInputFile } = load();
    leavesNothing(() => {
      assert.throws(() => shell(withInputFile(refuse), "cat"), /refused/);
      assert.throws(() => shell(withInputFile(spawnSync), "cat", { timeout: -1 }), RangeError);
      assert.throws(() => shell(withInputFile(execFileSync), "exit 1"), { status: 1 });
      assert.throws(() => withInputFile(execFileSync)("no-such-program", { input: "x" }), { code: "ENOENT" });
    });
  },

  everyFailingStepFallsBack() {
    const steps = ["mkdtempSync", "openSync", "unlinkSync", "rmdirSync", "writeFileSync", "fstatSync"];
    for (const [name, failAt] of [...steps.map((step) => [step, 1]), ["openSync", 2]]) {
      let calls = 0;
      const { spawnWithInputFile } = load({
        [name]: (real, ...args) => (++calls === failAt ? refuse() : real(...args)),
      });
      leavesNothing(() => assert.equal(shell(spawnWithInputFile, TRANSPORT).stdout, "stream\ndata", name));
    }
  },

  fallback() {
    const before = openFiles().length;
    const whileClosed = (unlink, file) => (openFiles().length > before ? refuse() : unlink(file));
    for (const hooks of [{ unlinkSync: whileClosed }, { writeFileSync() {} }]) {
      leavesNothing(() =>
        assert.equal(shell(load(hooks).spawnWithInputFile, TRANSPORT).stdout, "stream\ndata"),
      );
    }
    passes(inNewProcess("ulimit -f 1;", "usesStream"));
    passes(inNewProcess("TMPDIR=/no/such/folder", "usesStream"));
  },

  usesStream() {
    const input = "x".repeat(100_000);
    assert.ok(shell(load().spawnWithInputFile, TRANSPORT, { input }).stdout === `stream\n${input}`);
  },

  fewDescriptors() {
    for (const free of ["1", "2", "3"]) passes(inNewProcess("ulimit -n 64;", "withFreeDescriptors", free));
  },

  withFreeDescriptors(free) {
    const { spawnWithInputFile } = load();
    shell(spawnSync, "cat");
    leavesNothing(() => {
      const held = [];
      assert.throws(() => {
        for (;;) held.push(fs.openSync("/dev/null"));
      }, /EMFILE/);
      held.splice(0, Number(free)).forEach((fd) => fs.closeSync(fd));
      const result = shell(spawnWithInputFile, 'test "$(cat)" = data', {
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
    function writeFileSync(write, fd, bytes) {
      write(fd, bytes);
      if (moment === "write") process.kill(process.pid, signal);
    }
    shell(load({ writeFileSync }).spawnWithInputFile, `kill -${signal.slice(3)} $PPID`);
  },

  outputBound() {
    const { withInputFile, spawnWithInputFile } = load();
    const flood = (size) => `cat >/dev/null; exec head -c ${size} /dev/zero`;
    process.stderr.write = () => true;
    assert.equal(shell(spawnWithInputFile, flood(MIB)).error, undefined);
    assert.equal(shell(spawnWithInputFile, flood(MIB + 1)).error?.code, "ENOBUFS");
    assert.equal(shell(spawnWithInputFile, flood(2 * MIB), { maxBuffer: undefined }).stdout.length, 2 * MIB);
    assert.throws(() => withInputFile(execSync)(`${flood(MIB + 1)} >&2`, { input: "x" }), {
      code: "ENOBUFS",
    });
  },

  unreadBytes: () => checkUnreadBytes(load()),
  unreadBytesWithoutProc() {
    const readFileSync = (read, file, ...args) =>
      file.startsWith("/proc/") ? refuse() : read(file, ...args);
    checkUnreadBytes(load({ readFileSync }));
  },

  countingLeavesTheInput() {
    // The background reader waits on a FIFO until the call has returned.
    process.chdir(TMP);
    execFileSync("mkfifo", ["go", "out"]);
    const script = "exec 3<&0; (cat go; cat <&3) >out &";
    assert.equal(
      shell(load().spawnWithInputFile, script, { stdio: ["pipe", "ignore", "ignore"] }).stdinUnreadBytes,
      4,
    );
    assert.equal(shell(spawnSync, "cat out & : >go; wait").stdout, "data");
  },

  assertInputConsumed() {
    const { assertInputConsumed, spawnWithInputFile } = load();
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
    const { spawnWithInputFile } = load();
    const input = Buffer.alloc(8 * MIB);
    assert.equal(shell(spawnSync, "exit 0", { input }).error.code, "EPIPE");
    assert.equal(shell(spawnWithInputFile, "exit 0", { input }).error, undefined);
    assert.equal(shell(spawnWithInputFile, "cat /dev/stdin").stdout, "data");
  },

  doubles() {
    const { withInputFile } = load();
    const deps = {
      execSync(command, options) {
        return [this, command, options.input, fs.readFileSync(options.stdio[0], "utf8")];
      },
    };
    const options = { input: "x", stdio: ["pipe"] };
    const expected = [deps, "a", "x", "x"];
    assert.deepEqual(withInputFile(deps.execSync, deps)("a", options), expected);
    assert.deepEqual(withInputFile(deps.execSync).call(deps, "a", options), expected);
    assert.deepEqual(Reflect.apply(withInputFile(deps.execSync), deps, ["a", options]), expected);
    assert.deepEqual(options, { input: "x", stdio: ["pipe"] });
    for (const absent of [undefined, null]) assert.equal(withInputFile(absent, deps), absent);
    for (const result of [
      Object.freeze({ pid: 1, status: 0 }),
      { other: 1 },
      Buffer.from("x"),
      "text",
      null,
    ]) {
      assert.equal(
        shell(
          withInputFile(() => result),
          "",
        ),
        result,
      );
      assert.ok(!("stdinUnreadBytes" in Object(result)));
    }
    const noInput = { input: "" };
    assert.equal(withInputFile((command, given) => given)("a", noInput), noInput);
  },

  patchedModule() {
    const { withInputFile, spawnWithInputFile } = load();
    childProcess.execSync = function execSync() {
      return "double";
    };
    assert.equal(withInputFile(childProcess.execSync)("cat", { input: "real" }), "double");
    childProcess.spawnSync = () => ({ status: 0, stdout: "double" });
    assert.equal(spawnWithInputFile("cat", { input: "real" }).stdout, "double");
    assert.equal(withInputFile(execSync)("cat", { input: "real", encoding: "utf8" }), "real");
  },

  wrappedTwice() {
    const { withInputFile } = load();
    const forwarded = [];
    process.stderr.write = (text) => forwarded.push(text);
    shell(withInputFile(withInputFile(execFileSync)), `(${TRANSPORT}) >&2`);
    assert.deepEqual(forwarded, ["file\ndata"]);
  },
};

checks[check](...rest);
console.log("ok");
