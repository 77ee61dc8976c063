import type { ClassShare } from "../result.js";
import type { MaskSpec, Setting } from "../spec.js";

/** What `reduce_zero_label` writes, and every framework's default `ignore_index`. */
export const VOID = 255;

export function castValue({ castsToByte }: MaskSpec, raw: number): number {
  return castsToByte && Number.isFinite(raw) ? raw & 255 : Math.trunc(raw);
}

/** The label that reaches the loss for a raw value in a file. */
export function labelFor(spec: MaskSpec, raw: number): number {
  const cast = castValue(spec, raw);
  const reduced = !spec.reduceZeroLabel ? cast : cast === 0 || cast === VOID ? VOID : cast - 1;
  return spec.labelMap?.[reduced] ?? reduced;
}

export function standingOf(spec: MaskSpec, raw: number): ClassShare["standing"] {
  const label = labelFor(spec, raw);
  if (label === spec.ignoreIndex) return "ignored";
  if (spec.classes ? label >= 0 && label < spec.classes.value : label !== VOID) return "class";
  // An unknown ignore_index is most likely one of the usual ones.
  const isUsuallyIgnored = label === VOID || label < 0;
  return isUsuallyIgnored && (spec.ignoreIndex === null || !spec.classes) ? "ignored" : "invalid";
}

/** A model with one output channel and a sigmoid learns from two labels. */
export function binaryIfOne(classes: Setting<number> | null): Setting<number> | null {
  return classes?.value === 1 ? { ...classes, value: 2, written: 1 } : classes;
}
