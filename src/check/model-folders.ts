// A model's folder is checked whole, whether the folder, its config or its tokenizer was named.
import { basename, dirname, join } from "node:path";
import { listCheckpoints } from "../checkpoint/index.js";
import { isFile } from "../config/source.js";
import type { ModelFolder } from "../frameworks/framework.js";
import { CONFIG_READERS } from "../frameworks/registry.js";
import { headOf } from "./contents.js";
import type { Subject } from "./subject.js";

export function modelIn(folder: string): ModelFolder | undefined {
  return CONFIG_READERS.find(({ modelFolder, recognises }) => {
    const config = modelFolder && join(folder, modelFolder.config);
    return config !== undefined && isFile(config) && recognises(config, headOf(config));
  })?.modelFolder;
}

export function isModelEntry(path: string): boolean {
  return CONFIG_READERS.some(({ modelFolder }) => modelFolder?.entries.test(basename(path)));
}

/** The weights beside a file that stands for its model's folder. */
export function weightsBeside(path: string): Subject[] {
  const folder = dirname(path);
  const model = modelIn(folder);
  const standsForIt = model && (model.config === basename(path) || model.entries.test(basename(path)));
  return standsForIt && listCheckpoints(folder).length > 0 ? [{ kind: "checkpoint", path: folder }] : [];
}
