import { grouped } from "../text/words.js";
import { NotALog } from "./source.js";

// docs/inputs.md lists these.
export const MOST_LOGS = 50_000;
export const MOST_FOLDERS = 100_000;
export const MOST_ARCHIVE_MEMBERS = 500_000;
export const LARGEST_DOCUMENT = 256 << 20;
const FREE_EXPANSION = 1 << 30;
const LARGEST_RATIO = 500;

/** Refuses a decompression bomb. Logs shrink 5 to 50 times, and a run of one byte about 1,000 times or more. */
export function checkExpansion(stored: number, expanded: number): void {
  if (expanded <= FREE_EXPANSION || expanded <= stored * LARGEST_RATIO) return;
  throw new NotALog(`expands to over 1 GB and over ${LARGEST_RATIO} times its size; if that is right, unpack it first`);
}

export function tooMany(limit: number, things: string): string {
  return `holds more than ${grouped(limit)} ${things}; name the folder of one run`;
}
