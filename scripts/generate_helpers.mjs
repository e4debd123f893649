// Writes the .mjs, .cjs and .cts forms of the JavaScript helper from its TypeScript source.
// Usage: node scripts/generate_helpers.mjs [--check]     (needs `npm ci` in tests/node)
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import process from "node:process";
import { URL } from "node:url";
import { parseArgs } from "node:util";

const require = createRequire(new URL("../tests/node/", import.meta.url));
const prettier = require("prettier");
const ts = require("typescript");

const helperFile = (extension) =>
  new URL(`../src/spawnlint/runtime/js/with-input-file${extension}`, import.meta.url);
const IMPORT = /^import \* as (\w+) from (".*");$/gm;
const EXPORT = /^export (?=(?:function|const) (\w+))/gm;
const exportedNames = (source) => [...source.matchAll(EXPORT)].map((match) => match[1]);

/** Moves every type into JSDoc, so that a project with `checkJs` keeps its types. */
function typesToJsDoc(source) {
  const file = ts.createSourceFile("helper.ts", source, ts.ScriptTarget.Latest, true);

  function render(node) {
    if (ts.isModuleDeclaration(node)) return "";
    if (ts.isTypeAliasDeclaration(node)) return `/** @typedef {${node.type.getText()}} ${node.name.text} */`;
    if (ts.isAsExpression(node)) {
      const value = ts.isParenthesizedExpression(node.expression)
        ? node.expression.expression
        : node.expression;
      return `/** @type {${node.type.getText()}} */ (${render(value)})`;
    }
    if (ts.isFunctionDeclaration(node)) return renderFunction(node);
    if (ts.isParameter(node) && node.type) {
      return `/** @type {${node.type.getText()}} */ ${untypedParameter(node)}`;
    }
    let text = "";
    let position = startOf(node);
    node.forEachChild((child) => {
      text += source.slice(position, startOf(child)) + render(child);
      position = child.end;
    });
    return text + source.slice(position, node.end);
  }

  function renderFunction(node) {
    const list = (items) => items.map((item) => item.getText()).join(", ");
    const generics = node.typeParameters ? `<${list(node.typeParameters)}>` : "";
    const type = `@type {${generics}(${list(node.parameters)}) => ${node.type.getText()}}`;
    const doc = `/**\n * ${node.jsDoc[0].comment}\n * ${type}\n */`;
    const head = `${node.modifiers ? "export " : ""}function ${node.name.text}`;
    return `${doc}\n${head}(${node.parameters.map(untypedParameter).join(", ")}) ${render(node.body)}`;
  }

  return render(file);
}

const startOf = (node) =>
  ts.isSourceFile(node) ? 0 : node.getStart(undefined, ts.isFunctionDeclaration(node));
const untypedParameter = (parameter) => `${parameter.dotDotDotToken ? "..." : ""}${parameter.name.text}`;

function toCommonJs(esm) {
  const body = esm.replace(IMPORT, "const $1 = require($2);").replace(EXPORT, "");
  return `${withoutImportNote(body)}\nmodule.exports = { ${exportedNames(esm).join(", ")} };\n`;
}

/**
 * `verbatimModuleSyntax` forbids `import` and `export` in CommonJS, and type stripping forbids
 * `export =`. What is left is `module.exports`, described by declarations that emit nothing.
 */
function toCommonTs(source) {
  const names = exportedNames(source);
  const body = source
    .replace(IMPORT, "const $1: typeof import($2) = require($2);")
    .replace(EXPORT, "")
    .replace(new RegExp(`(?<!^//.*)\\b(${names.join("|")})\\b`, "gm"), "_$1");
  return [
    withoutImportNote(body, "/* eslint-disable @typescript-eslint/no-require-imports */\n"),
    ...names.map((name) => `export declare const ${name}: typeof _${name};`),
    ...names.map((name) => `module.exports.${name} = _${name};`),
  ].join("\n");
}

function withoutImportNote(body, replacement = "") {
  return body.replace(/^.*namespace import.*\n/m, replacement);
}

const { values: flags } = parseArgs({ options: { check: { type: "boolean" } } });
const source = readFileSync(helperFile(".ts"), "utf8");
const esm = typesToJsDoc(source);
const forms = { ".ts": source, ".mjs": esm, ".cjs": toCommonJs(esm), ".cts": toCommonTs(source) };

for (const [extension, draft] of Object.entries(forms)) {
  const file = helperFile(extension);
  const text = await prettier.format(draft, { filepath: file.pathname });
  if (existsSync(file) && readFileSync(file, "utf8") === text) continue;
  if (flags.check) {
    process.stderr.write(
      `with-input-file${extension} is out of date: run node scripts/generate_helpers.mjs\n`,
    );
    process.exitCode = 1;
  } else {
    writeFileSync(file, text);
  }
}
