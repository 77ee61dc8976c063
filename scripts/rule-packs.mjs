// Reads every built-in pack of rules through the product's own schema.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

/** A wrong `confirmed` is the worst answer, so such a rule must show a line with its words on which it stays silent. */
export function withNearMisses(placed) {
  const unproven = placed
    .filter(({ rule }) => Object.values(rule.suggests ?? {}).includes("confirmed") && !rule.misses?.length)
    .map(({ rule, place }) => `${place}: ${rule.id} can confirm, so it needs a near miss in \`misses\``);
  if (unproven.length > 0) throw new Error(unproven.join("\n"));
  return placed;
}

/** The packs' rules in the order of their files, with their samples. `reader` is src/rules/read-pack.ts. */
export function packedRules({ readPack, linked }) {
  const files = readdirSync("src", { recursive: true }).filter((path) => /(?:packs[\\/].*|rules)\.yaml$/.test(path));
  const placed = files.sort().flatMap((path) => readPack(join("src", path), readFileSync(join("src", path), "utf8")));
  return linked(withNearMisses(placed));
}
