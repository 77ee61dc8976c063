import { grouped } from "../text/words.js";
import type { Place } from "./series.js";

/** Three digits: "5.86", "346", "0.0003", "1.2e+9". */
export function figure(value: number): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? "nan" : "inf";
  const rounded = Number(value.toPrecision(3));
  const size = Math.abs(rounded);
  return size >= 1e6 || (size > 0 && size < 1e-4) ? rounded.toExponential() : grouped(rounded);
}

/** "step 40", "epoch 3, step 40" where steps start again with each epoch, or "line 12". */
export function placeText({ step, epoch, line }: Place): string {
  const inEpoch = epoch !== null && (step === null || Number.isInteger(epoch)) ? [`epoch ${figure(epoch)}`] : [];
  const counters = [...inEpoch, ...(step === null ? [] : [`step ${grouped(step)}`])];
  return counters.join(", ") || (line === null ? "its first report" : `line ${line}`);
}
