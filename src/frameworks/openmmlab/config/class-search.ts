// Finds the source file that defines a dataset class.

import { basename, dirname, join, relative } from "node:path";
import type { Config } from "../../../config/config.js";
import { ancestorsOf, findPackage } from "../../../config/packages.js";
import { isFile, readSource } from "../../../config/source.js";
import { InputError } from "../../../errors.js";
import { entriesIn } from "../../../text/files.js";

export interface ClassSource {
  file: string;
  text: string;
}

// A project's folder also holds its data, so the search is breadth-first and gives up.
const MOST_ENTRIES = 30_000;
const MOST_SOURCES = 3_000;
const NOT_CODE = /^(?:\.|__pycache__$|site-packages$|node_modules$|work_dirs?$|tests?$|build$|docs$|venv$)/;

function* sourcesUnder(root: string): Generator<string> {
  const folders = [root];
  let [entriesLeft, sourcesLeft] = [MOST_ENTRIES, MOST_SOURCES];
  for (const folder of folders) {
    for (const entry of entriesIn(folder)) {
      if (entriesLeft-- <= 0 || sourcesLeft <= 0) return;
      if (entry.isDirectory() && !NOT_CODE.test(entry.name)) folders.push(join(folder, entry.name));
      if (!entry.name.endsWith(".py")) continue;
      sourcesLeft--;
      yield join(folder, entry.name);
    }
  }
}

function* customImports({ root, file }: Config): Generator<string> {
  const roots = [".", ...ancestorsOf(file)];
  for (const module of root.get("custom_imports.imports").each()) {
    const [name = "", ...rest] = (module.text() ?? "").split(".");
    const installed = name && findPackage(name, file);
    const paths = [
      ...roots.map((folder) => join(folder, name, ...rest)),
      ...(installed ? [join(installed, ...rest)] : []),
    ];
    for (const path of name ? paths : []) {
      if (isFile(`${path}.py`)) yield `${path}.py`;
      else yield* sourcesUnder(path);
    }
  }
}

function textOf(file: string): string {
  try {
    return readSource(file).text;
  } catch (error) {
    if (error instanceof InputError) return "";
    throw error;
  }
}

/** A path as short as it can be from the working directory. */
function shortPath(file: string): string {
  const fromHere = relative(".", file);
  return fromHere.startsWith("..") ? file : fromHere;
}

/**
 * Looks in `custom_imports`, then in the framework's own datasets, then, if `inProject`, in the rest of the project,
 * where a class counts only if its file registers something.
 */
export function findClassSource(
  name: string,
  owner: string,
  config: Config,
  inProject: boolean,
): ClassSource | undefined {
  if (!/^\w+$/.test(name)) return undefined;
  const definition = new RegExp(`^class ${name}\\b`, "m");
  const search = (files: Iterable<string>, mustRegister = false): ClassSource | undefined => {
    for (const file of files) {
      const text = textOf(file);
      if (definition.test(text) && (!mustRegister || /register_module|^from mm/m.test(text))) {
        return { file: shortPath(file), text };
      }
    }
    return undefined;
  };
  const folder = findPackage(owner, config.file);
  const found = search(customImports(config)) ?? (folder && search(sourcesUnder(join(folder, "datasets"))));
  if (found || !inProject) return found || undefined;
  const project = ancestorsOf(config.file).find((parent) => /^configs?$/.test(basename(parent)));
  return search(sourcesUnder(dirname(project ?? config.file)), true) ?? search(sourcesUnder("."), true);
}
