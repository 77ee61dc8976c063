import { readFileSync, realpathSync } from "node:fs";
import { unlessUnreadable } from "../../text/files.js";

export function textOf(path: string): string | undefined {
  return unlessUnreadable(() => readFileSync(path, "utf8"));
}

/** Where a path leads, if it leads anywhere. */
export function targetOf(path: string): string | undefined {
  return unlessUnreadable(() => realpathSync.native(path));
}

/** The text that Python source assigns to a top-level name, without its quotes. */
export function assigned(source: string, name: string): string | undefined {
  return new RegExp(`^${name}\\s*(?::[^=\\n]+)?=\\s*(.*?)\\s*(?:#.*)?$`, "m")
    .exec(source)?.[1]
    ?.replace(/^(['"])(.*)\1$/, "$2");
}
