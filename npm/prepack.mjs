// Run by `npm pack`: build the wheel into npm/dist, and give package.json the wheel's version.
import { createHash } from "node:crypto";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { DIST } from "./environments.cjs";
import { install, runStep } from "./install.cjs";
import { exitFor } from "./processes.cjs";

const ROOT = path.resolve(DIST, "../..");

async function buildWheel() {
  const tools = fs.mkdtempSync(path.join(os.tmpdir(), "spawnlint-pack-"));
  try {
    const python = await install(tools, ["hatchling"]);
    fs.rmSync(DIST, { recursive: true, force: true });
    const build = ["-I", "-m", "hatchling", "build", "--target=wheel", `--directory=${DIST}`];
    if (!(await runStep(ROOT, python, build))) throw new Error("could not build the wheel");
  } finally {
    fs.rmSync(tools, { recursive: true, force: true });
  }
  return fs.readdirSync(DIST)[0];
}

function describeRelease(wheel) {
  // An npm lock file pins this package, so the package pins what it installs.
  fs.copyFileSync(path.join(ROOT, "requirements.lock"), path.join(DIST, "constraints.txt"));
  const hash = createHash("sha256");
  for (const name of [wheel, "constraints.txt"]) hash.update(fs.readFileSync(path.join(DIST, name)));
  const version = wheel.split("-")[1];
  const id = `${version}-${hash.digest("hex").slice(0, 16)}`;
  fs.writeFileSync(path.join(DIST, "release.json"), JSON.stringify({ id, wheel }));
  return version;
}

/** The version is set in src/spawnlint/__init__.py alone. npm has read package.json before this runs. */
function adoptVersion(version) {
  const manifest = path.join(ROOT, "package.json");
  const fields = JSON.parse(fs.readFileSync(manifest, "utf8"));
  if (fields.version === version) return;
  fs.writeFileSync(manifest, `${JSON.stringify({ ...fields, version }, null, 2)}\n`);
  throw new Error(
    `package.json now has the wheel's version, ${version}: commit it, and run \`npm pack\` again`,
  );
}

buildWheel().then(describeRelease).then(adoptVersion).catch(exitFor);
