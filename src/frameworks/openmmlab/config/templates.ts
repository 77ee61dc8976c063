// The {{...}} forms, which are replaced in a file's text before it is parsed.
import { basename, dirname, extname, resolve } from "node:path";
import { ConfigError } from "../../../config/config.js";
import { rootNode } from "../../../config/node.js";
import { deeper } from "../../../python/limits.js";
import { type Dict, isContainer, mapContainer, type Origin, Unknown, type Value } from "../../../python/values.js";

// A private-use character marks a reference to the base, so that no text of the user's can be taken for one.
const MARK = "\ue000";
const REFERENCE = new RegExp(`^${MARK}(\\d+):([\\w.]+)${MARK}$`);

function lineAt(text: string, offset: number): number {
  return text.slice(0, offset).split("\n").length;
}

export function expandTemplates(text: string, file: string): string {
  if (!text.includes("{{")) return text;
  const aboutFile: Record<string, string> = {
    fileDirname: dirname(resolve(file)).replaceAll("\\", "/"),
    fileBasename: basename(file),
    fileBasenameNoExtension: basename(file, extname(file)),
    fileExtname: extname(file),
  };
  const fromEnvironment = (_whole: string, name: string, fallback: string, offset: number, all: string): string => {
    const value = process.env[name] ?? fallback;
    if (value !== "") return value;
    throw new ConfigError({ file, line: lineAt(all, offset) }, `$${name} is not set and has no default`, `set ${name}`);
  };
  return text
    .replace(/\{\{\s*(file\w+)\s*\}\}/g, (whole, name) => aboutFile[name] ?? whole)
    .replace(/\{\{['"]?\s*\$(\w+)\s*:\s*(\S{0,4096}?)\s*['"]?\}\}/g, fromEnvironment)
    .split("\n")
    .map((line, index) => line.replace(/\{\{\s*_base_\.([\w.]+)\s*\}\}/g, `"${MARK}${index + 1}:$1${MARK}"`))
    .join("\n");
}

function referenced(text: string, base: Dict, file: string): Value {
  const [, line, key] = REFERENCE.exec(text) ?? [];
  const origin: Origin = { file, line: Number(line ?? /\ue000(\d+)/.exec(text)?.[1]) || null };
  if (key === undefined) return new Unknown("{{_base_...}} as a part of a value", origin);
  const { value } = rootNode(base, file).get(key);
  if (value === undefined) throw new ConfigError(origin, `{{_base_.${key}}} names a key that no base has`);
  return value;
}

/** Puts the base's values where {{_base_.key}} stood. This happens only after the file has run. */
export function resolveReferences(value: Value, base: Dict, file: string, depth = 0): Value {
  if (typeof value === "string") return value.includes(MARK) ? referenced(value, base, file) : value;
  if (!isContainer(value)) return value;
  const inner = deeper(depth);
  return mapContainer(value, (item) => resolveReferences(item, base, file, inner), true);
}
