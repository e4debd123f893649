// Usage: node typecheck.cjs, in a folder of projects. Compiles each into its dist/ and prints any errors.
const fs = require("node:fs");
const path = require("node:path");
const ts = require("../../node/node_modules/typescript");

// One process, so that the library declarations are parsed only once.
const parsed = new Map();

for (const project of fs.readdirSync(".")) {
  const folder = path.resolve(project);
  const config = JSON.parse(fs.readFileSync(path.join(folder, "tsconfig.json"), "utf8"));
  const { options, fileNames, errors } = ts.parseJsonConfigFileContent(config, ts.sys, folder);
  const host = ts.createCompilerHost(options);
  const { getSourceFile } = host;
  host.getSourceFile = (file, ...args) => {
    if (!parsed.has(file)) parsed.set(file, getSourceFile(file, ...args));
    return parsed.get(file);
  };
  const program = ts.createProgram(fileNames, options, host);
  process.stdout.write(ts.formatDiagnostics([...errors, ...ts.getPreEmitDiagnostics(program)], host));
  program.emit();
}
