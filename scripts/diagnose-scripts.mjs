// Bundles `diagnose` once more as plain scripts, because Node 20 can keep compiled code only for those. Loading takes
// time in proportion to their size, so there are two: what most logs need, and the rest. Each gives a table of the
// modules that are wanted from outside it, and src/cli/precompiled.ts links them.
import { join, relative } from "node:path";
import { build } from "esbuild";

/** These, and all that they import at once, are the first script. */
const FOR_MOST_LOGS = [
  "src/cli/main.ts",
  "src/diagnose/diagnose.ts",
  "src/render/diagnosis.ts",
  "src/proof/versions/prove.ts",
];
/** src/cli/precompiled.ts asks for these. */
const TO_START = ["src/cli/main.ts", "src/cli/engine.ts"];

const HAS_REQUIRE = "export const createRequire = () => __bundleRequire;";
const loadedAtFirstCall = (module, names) =>
  names.map((name) => `export const ${name} = (...args) => __bundleRequire("${module}").${name}(...args);`).join("");
/** Node takes milliseconds to load each of these, and much of the code that imports them never calls them. */
const STAND_INS = {
  module: HAS_REQUIRE,
  "node:module": HAS_REQUIRE,
  "node:child_process": loadedAtFirstCall("node:child_process", ["execFile", "spawn"]),
};

const fromRoot = (path) => relative(".", path).replaceAll("\\", "/");
const isOurs = (path) => /^src\/.*\.ts$/.test(path);

/** `isElsewhere` tells the modules of the other script. */
const onlyDiagnose = (isElsewhere) => ({
  name: "only-diagnose",
  setup(bundler) {
    bundler.onResolve({ filter: /./ }, ({ kind, importer, path, resolveDir }) => {
      if (Object.hasOwn(STAND_INS, path)) return { path, namespace: "stand-in" };
      const isOtherCommand = /^src\/cli\/commands\/(?!diagnose)/.test(fromRoot(importer));
      // src/cli/start.ts leaves a diagnosis that reads data to the modules.
      const readsData = /(?:check\/check|proof\/data|settings(?:\/resolve)?)\.js$/.test(path);
      if (kind === "dynamic-import" && (isOtherCommand || readsData)) return { external: true };
      const module = fromRoot(join(resolveDir, path)).replace(/\.js$/, ".ts");
      return path.startsWith(".") && isElsewhere(module) ? { path: module, external: true } : undefined;
    });
    bundler.onLoad({ filter: /./, namespace: "stand-in" }, ({ path }) => ({ contents: STAND_INS[path] }));
  },
});

async function bundled(options, table, isElsewhere) {
  const entries = [...new Set(table)].map((path) => `"${path}": () => require("./${path}")`);
  const { outputFiles, metafile } = await build({
    ...options,
    plugins: [onlyDiagnose(isElsewhere)],
    stdin: { contents: `__bundleTable = { ${entries} };`, resolveDir: process.cwd() },
    write: false,
    metafile: true,
    format: "cjs",
    define: { ...options.define, "import.meta.url": "__bundleUrl" },
    supported: { "dynamic-import": false },
    banner: {
      js: '(function (require, __bundleUrl) { "use strict"; const __bundleRequire = require; let __bundleTable;',
    },
    footer: { js: "return __bundleTable })" },
  });
  // esbuild wraps each module in an object whose key is its path, and V8 makes a new class for each such key.
  const text = outputFiles[0].text.replace(/(?<=\b(?:__esm|__commonJS)\s*\(\s*\{\s*)"[^"]*"/g, "load");
  return { text, modules: metafile.inputs };
}

/** The text of each script, by its name. `options` are esbuild's. */
export async function diagnoseScripts(options) {
  const { modules } = await bundled(options, TO_START, () => false);
  const importsOf = (module) => modules[module].imports.filter(({ path }) => isOurs(path));
  const first = new Set(FOR_MOST_LOGS);
  for (const module of first)
    for (const { kind, path } of importsOf(module)) if (kind !== "dynamic-import") first.add(path);
  const rest = new Set(Object.keys(modules).filter((module) => isOurs(module) && !first.has(module)));
  const script = async (own, other, table = []) => {
    const wanted = [...other].flatMap(importsOf).flatMap(({ path }) => (own.has(path) ? path : []));
    return (await bundled(options, [...table, ...wanted], (module) => other.has(module))).text;
  };
  return { diagnose: await script(first, rest, TO_START), "diagnose-rest": await script(rest, first) };
}
