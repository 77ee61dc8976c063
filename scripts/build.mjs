// Bundles the command, the library and every worker into a flat dist/, beside the files that they read at run time.
import { execFileSync } from "node:child_process";
import { chmod, copyFile, cp, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import loadWabt from "wabt";
import { packedCures } from "./cure-packs.mjs";
import { diagnoseScripts } from "./diagnose-scripts.mjs";
import { thirdPartyNotices } from "./notices.mjs";
import { requiredTexts } from "./required-texts.mjs";
import { packedRules } from "./rule-packs.mjs";

process.chdir(fileURLToPath(new URL("..", import.meta.url)));

const sources = (await readdir("src", { recursive: true })).map((path) => join("src", path));
const workers = sources.filter((path) => path.endsWith(".worker.ts"));
const pageScripts = sources.filter((path) => path.endsWith(".browser.ts"));
const assets = [
  ...sources.filter((path) => path.endsWith(".css")),
  "node_modules/uplot/dist/uPlot.min.css",
  "node_modules/web-tree-sitter/web-tree-sitter.wasm",
  "node_modules/tree-sitter-python/tree-sitter-python.wasm",
];

await rm("dist", { recursive: true, force: true });
const forNode = {
  bundle: true,
  platform: "node",
  target: "node20",
  external: ["@lydell/node-pty"],
  // With fetch at hand, zstddec would load an HTTP client just to decode a data: address.
  define: { fetch: "undefined" },
  // Less text loads sooner. Names stay, so that a stack trace in a bug report can be read.
  minifyWhitespace: true,
  minifySyntax: true,
  lineLimit: 200,
  logLevel: "warning",
};
const { metafile } = await build({
  ...forNode,
  entryPoints: [
    { in: "src/cli/main.ts", out: "main" },
    { in: "src/index.ts", out: "index" },
    ...workers.map((path) => ({ in: path, out: basename(path, ".ts") })),
  ],
  outdir: "dist",
  splitting: true,
  format: "esm",
  // Bundled CommonJS packages call require() for Node's own modules.
  banner: {
    js: 'import { createRequire as __requireFrom } from "node:module"; const require = __requireFrom(import.meta.url);',
  },
  metafile: true,
});
async function loaded(source) {
  const outfile = `dist/${basename(source, ".ts")}.cjs`;
  await build({ ...forNode, entryPoints: [source], outfile, format: "cjs" });
  const module = createRequire(import.meta.url)(`../${outfile}`);
  await rm(outfile);
  return module;
}
/** Only the tests read the samples and the sources, which are half of what `diagnose` would have to load. */
async function checkedRules() {
  const reader = await loaded("src/rules/read-pack.ts");
  return packedRules(reader).map(({ matches, misses, source, ...rule }) =>
    rule.pattern && rule.keyword.length === 0 ? { ...rule, required: requiredTexts(rule.pattern) } : rule,
  );
}
// ASCII loads sooner than UTF-8. esbuild has escaped all but the characters in patterns.
const escaped = (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
const writeAscii = (path, text) => writeFile(path, text.replace(/[\u0080-\uffff]/g, escaped));
for (const [name, text] of Object.entries(await diagnoseScripts(forNode))) await writeAscii(`dist/${name}.cjs`, text);
await build({
  ...forNode,
  entryPoints: [
    { in: "src/cli/start.ts", out: "firstfault" },
    { in: "src/cli/precompiled.ts", out: "precompiled" },
  ],
  external: ["./main.js"],
  outdir: "dist",
  outExtension: { ".js": ".cjs" },
  format: "cjs",
  define: { ...forNode.define, "import.meta.url": "__bundleUrl" },
  banner: { js: '#!/usr/bin/env node\nconst __bundleUrl = require("node:url").pathToFileURL(__filename).href;' },
});
// The HTML report carries these inside it, and so passes uPlot on.
await build({
  entryPoints: pageScripts.map((path) => ({ in: path, out: basename(path, ".ts") })),
  outdir: "dist",
  bundle: true,
  minify: true,
  target: "es2020",
  banner: { js: "/* Includes uPlot, copyright Leon Sorokin, under the MIT licence. */" },
  logLevel: "warning",
});
await Promise.all(assets.map((path) => copyFile(path, join("dist", basename(path)))));
const { parseWat } = await loadWabt();
for (const path of sources.filter((each) => each.endsWith(".wat"))) {
  const { buffer } = parseWat(path, await readFile(path, "utf8")).toBinary({});
  await writeFile(`dist/${basename(path, ".wat")}.wasm`, buffer);
}
await cp("src/supervise/site-packages", "dist/site-packages", {
  recursive: true,
  filter: (path) => basename(path) !== "__pycache__",
});
await cp("data/releases", "dist/releases", { recursive: true });
const rules = await checkedRules();
await writeAscii("dist/rules.json", JSON.stringify(rules));
const cures = packedCures(await loaded("src/advice/read-cures.ts"), rules);
const cureLines = [
  cures.map(({ keyword, causes, rules }) => ({ keyword, causes, rules })),
  ...cures.map(({ example, ...cure }) => cure),
].map((each) => JSON.stringify(each));
await writeAscii("dist/cures.jsonl", cureLines.join("\n"));
const encodingDetector = "node_modules/jschardet/build/index.cjs";
await copyFile(encodingDetector, "dist/jschardet.cjs");
await writeFile("dist/THIRD-PARTY-NOTICES.txt", thirdPartyNotices(metafile, [...assets, encodingDetector]));
await chmod("dist/firstfault.cjs", 0o755);
execFileSync(process.execPath, ["scripts/precompile.mjs"], { stdio: ["ignore", "ignore", "inherit"] });
await rm("dist/precompiled.cjs");
