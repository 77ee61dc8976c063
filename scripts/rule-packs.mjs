// Reads every built-in pack of rules through the product's own schema.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** The packs' rules in the order of their files, with their samples. `reader` is src/rules/read-pack.ts. */
export function packedRules({ readPack, linked }) {
  const files = readdirSync("src", { recursive: true }).filter((path) => /(?:packs[\\/].*|rules)\.yaml$/.test(path));
  return linked(files.sort().flatMap((path) => readPack(join("src", path), readFileSync(join("src", path), "utf8"))));
}
