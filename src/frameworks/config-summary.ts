// A config in a few rows, for bug reports, and as flat text, for comparing runs.
import type { Config } from "../config/config.js";
import { leavesOf, toText } from "../config/values.js";
import type { DumpedConfig } from "./framework.js";
import { loadDump } from "./load-dump.js";
import { readerOf } from "./registry.js";

export interface ConfigRow {
  key: string;
  value: string;
  file: string;
  line: number | null;
}

const MOST_ROWS = 30;
const VALUE_WIDTH = 200;

/** The values that bear on a crash: heads and their class counts, the dataset, batch size and learning rate. */
export function configRows(config: Config): ConfigRow[] {
  const leaves = leavesOf(config.root);
  return readerOf(config)
    .decisiveKeys.flatMap((pattern) => leaves.filter(({ key }) => pattern.test(key)))
    .slice(0, MOST_ROWS)
    .map(({ key, value, origin }) => ({ key, value: toText(value ?? null, VALUE_WIDTH), ...origin }));
}

/** Every known value of a dump by its dotted key, as Python would write it. */
export async function flattenDump(dump: DumpedConfig): Promise<Map<string, string>> {
  const config = await loadDump(dump);
  const leaves = config ? leavesOf(config.root).filter((leaf) => !leaf.isUnknown) : [];
  return new Map(leaves.map(({ key, value }) => [key, toText(value ?? null)]));
}
