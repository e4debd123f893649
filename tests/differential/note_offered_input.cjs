// Preloaded. A child cannot tell input that was dropped from none, so this notes what each call was offered.
const cp = require("node:child_process");
const { writeFileSync } = require("node:fs");

for (const name of ["spawnSync", "execSync", "execFileSync", "spawn", "exec", "execFile"]) {
  const real = cp[name];
  cp[name] = (...args) => {
    const [record] = args.flat().filter((word) => typeof word === "string").join(" ").match(/received-\d+/);
    if (args.some((argument) => argument?.input)) writeFileSync(`${record}.offered`, "");
    const result = real(...args);
    // An asynchronous child would wait for ever for the end of its input.
    process.nextTick(() => result?.stdin?.end());
    return result;
  };
}
require("node:module").syncBuiltinESMExports();
