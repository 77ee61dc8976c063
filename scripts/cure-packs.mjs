// Reads every pack of cures through the product's own schema.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const FOLDER = join("src", "advice", "cures");

/** The cures in the order of their files, with their examples. `reader` is src/advice/read-cures.ts. */
export function packedCures({ readCures }, rules) {
  const ids = rules.map(({ id }) => id);
  const files = readdirSync(FOLDER).map((name) => join(FOLDER, name));
  return files.sort().flatMap((file) => readCures(file, readFileSync(file, "utf8"), ids));
}
