// What the start of a text file shows it to be.
import { closeSync, openSync, readSync } from "node:fs";
import { streamLists } from "../dataset/coco/stream.js";
import { isObject } from "../dataset/json.js";

export const HEAD_BYTES = 1 << 16;

/** The start of a file as ASCII, whatever its encoding. */
export function headOf(file: string): string {
  const descriptor = openSync(file, "r");
  try {
    const buffer = Buffer.alloc(HEAD_BYTES);
    return buffer.toString("latin1", 0, readSync(descriptor, buffer)).replace(/[^\t\n -~]/g, "");
  } finally {
    closeSync(descriptor);
  }
}

/** Undefined for a damaged file. It reads no further than the first entries, which may follow values of any size. */
export function hasCocoLists(path: string): boolean | undefined {
  try {
    for (const { elements } of streamLists(path, ["images", "annotations"])) {
      if (elements.length === 0 || elements.some(isObject)) return true;
    }
    return false;
  } catch {
    // The scan meets the same error, and reports it.
    return undefined;
  }
}

/** Rows of six or more whole numbers between commas are those of VisDrone, MOT and ICDAR. */
export function startsWithYoloRow(head: string): boolean {
  return /^\s*-?[\d.]+(?:[ \t,]+-?[\d.e-]+){2}/.test(head) && !/^\s*(?:-?\d+,){5}/.test(head);
}

export function rootElementOf(head: string): string | undefined {
  return /<([A-Za-z_][\w:.-]*)[\s/>]/.exec(head.replace(/<!--.*?(?:-->|$)/gs, ""))?.[1];
}

/** Damage that hides the root element leaves a file to the VOC reader, which names it. */
export function isOtherXml(head: string): boolean {
  const root = rootElementOf(head);
  return root !== undefined && root !== "annotation" && !/<bndbox>/.test(head);
}

const RUNS_TRAINING =
  /^if __name__ *== *.__main__|^[^#\n]*(?:\.backward\(|\bArgumentParser\(|\b(?:trainer|runner|model)\.(?:fit|train)\()/m;
const IMPORTS_FRAMEWORK =
  /^(?:import|from) (?:torch|tensorflow|keras|jax|paddle|transformers|lightning|pytorch_lightning)\b/m;
const DECLARES_COMPONENTS = /\b_base_\b|\bread_base\(|\bdict\(\s*type *=/;

/** Python that does something, rather than a config that only declares values. */
export function isScript(head: string): boolean {
  return RUNS_TRAINING.test(head) || (IMPORTS_FRAMEWORK.test(head) && !DECLARES_COMPONENTS.test(head));
}
