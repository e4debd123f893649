// Prints, for each component named, the code that its own compiler takes for scripts.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const require = createRequire(new URL("../node/", import.meta.url));
const astro = await import(new URL("../node/node_modules/@astrojs/compiler/dist/node/index.js", import.meta.url));

function inAstro(node) {
  if (node.type === "frontmatter") return [node.value];
  if (node.type === "element" && node.name === "script") return node.children.map((child) => child.value);
  return (node.children ?? []).flatMap(inAstro);
}

const readers = {
  vue(text) {
    const { descriptor } = require("@vue/compiler-sfc").parse(text);
    return [descriptor.script, descriptor.scriptSetup].filter(Boolean).map((block) => block.content);
  },
  svelte(text) {
    const { module, instance } = require("svelte/compiler").parse(text, { modern: true });
    return [module, instance].filter(Boolean).map(({ content }) => text.slice(content.start, content.end));
  },
  astro: async (text) => inAstro((await astro.parse(text)).ast),
};

const scripts = [];
for (const path of process.argv.slice(2)) {
  scripts.push((await readers[path.split(".").at(-1)](readFileSync(path, "utf8"))).join("\n"));
}
console.log(JSON.stringify(scripts));
