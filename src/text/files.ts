// Looking around a machine, where any file may be absent or forbidden and that only means "not known".
import { type Dirent, readdirSync, readFileSync, type Stats, statSync } from "node:fs";
import { delimiter } from "node:path";
import { errorCode } from "../errors.js";

export function unlessUnreadable<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    if (errorCode(error)) return undefined;
    throw error;
  }
}

export function statOf(path: string): Stats | undefined {
  return unlessUnreadable(() => statSync(path, { throwIfNoEntry: false }));
}

/** Sorted by name. */
export function entriesIn(folder: string): Dirent[] {
  const entries = unlessUnreadable(() => readdirSync(folder, { withFileTypes: true })) ?? [];
  return entries.sort((a, b) => (a.name < b.name ? -1 : 1));
}

export function namesIn(folder: string): string[] {
  return entriesIn(folder).map(({ name }) => name);
}

/** The folders in a variable such as PATH. */
export function pathList(variable: string | undefined): string[] {
  return variable?.split(delimiter).filter(Boolean) ?? [];
}

/** A file that firstfault wrote, and that an editor may have saved again with a byte-order mark. */
export function ownFileText(file: string): string {
  const bytes = readFileSync(file);
  return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : bytes[0] === 0xfe ? "utf-16be" : "utf-8").decode(bytes);
}
