import type { Config } from "../config/config.js";
import { rootNode } from "../config/node.js";
import type { DumpedConfig } from "./framework.js";
import { readerOf } from "./registry.js";

/** Null when the dump holds no keys at all. */
export async function loadDump(dump: DumpedConfig): Promise<Config | null> {
  const dict = await readerOf(dump).readDump?.(dump);
  if (!dict || dict.entries.size === 0) return null;
  return { format: dump.format, file: dump.file, root: rootNode(dict, dump.file), findings: [] };
}
