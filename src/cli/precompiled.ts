// Compiling `diagnose` takes longer than reading a small log, so the build leaves it compiled for its own V8.
// scripts/diagnose-scripts.mjs makes the two scripts.
import { closeSync, openSync, readSync, statSync } from "node:fs";
import { Script } from "node:vm";
import { assetPath } from "../assets.js";

type Modules = Record<string, () => object>;

export const cacheOf = (name: string): string => assetPath(`${name}-${process.versions.v8}-${process.arch}.cache`);

function readInto(buffer: Buffer, path: string): Buffer {
  const descriptor = openSync(path, "r");
  let filled = 0;
  for (let count = -1; count !== 0; filled += count) count = readSync(descriptor, buffer.subarray(filled));
  closeSync(descriptor);
  return buffer.subarray(0, filled);
}

export function compiledScript(name: string): Script {
  const [filename, cache] = [assetPath(`${name}.cjs`), cacheOf(name)];
  // One buffer serves both files, since touching new memory takes longer than filling it.
  const buffer = Buffer.allocUnsafe(Math.max(statSync(filename).size, statSync(cache).size));
  const source = readInto(buffer, filename).toString("latin1");
  return new Script(source, { filename, cachedData: readInto(buffer, cache) });
}

/** The second script is loaded only if one of its modules is wanted. */
export function runDiagnose(scriptOf: (name: string) => Script, requireOfNode: NodeJS.Require): void {
  const modulesOf = (name: string): Modules => scriptOf(name).runInThisContext()(load, import.meta.url);
  const loaded = new Map<string, object>();
  const first = modulesOf("diagnose");
  let rest: Modules | undefined;

  function load(id: string): object {
    if (!id.startsWith("src/")) return requireOfNode(id);
    const module = loaded.get(id) ?? { ...(first[id] ?? inRest(id))() };
    loaded.set(id, module);
    return module;
  }

  function inRest(id: string): () => object {
    const { untuned } = load("src/cli/engine.ts") as typeof import("./engine.js");
    rest ??= untuned(() => modulesOf("diagnose-rest"));
    return rest[id] as () => object;
  }

  // Every diagnosis needs it, and once V8 is tuned Node would compile it anew.
  load("node:os");
  load("src/cli/main.ts");
}
