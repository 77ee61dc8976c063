import type { Sketch } from "../series/sketch.js";
import { figure } from "../series/words.js";
import { printable } from "../text/printable.js";
import { clipped } from "../text/words.js";
import { labelled, type Style } from "./style.js";

const BARS = "▁▂▃▄▅▆▇█";
const LOST = "×";
/** A change smaller than this share of the values is noise, and must not fill the height. */
const LEAST_SPAN = 0.3;

/** The curve in one line, and below it a mark where the trouble began. */
export function renderSketch(sketch: Sketch | null, style: Style): string[] {
  if (!sketch) return [];
  const { name, values, marked, place } = sketch;
  const finite = values.filter((value) => value !== null);
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  const isWide = low > 0 && high > 100 * low;
  const span = Math.max(high - low, LEAST_SPAN * Math.abs(high)) || 1;
  const share = (value: number): number =>
    isWide ? Math.log(value / low) / Math.log(high / low) : (value - low) / span;
  const bars = values.map((value) => (value === null ? LOST : BARS[Math.round(share(value) * (BARS.length - 1))]));
  const ends = [values[0], values.at(-1)].map((value) => figure(value ?? Number.NaN)).join(" to ");
  const [line = "", ...rest] = labelled("curve", [`${bars.join("")} ${printable(clipped(name, 30))} ${ends}`], style);
  const [indent = ""] = labelled("", [""], style);
  const mark = marked > place.length ? `${place} ^`.padStart(marked + 1) : `${" ".repeat(marked)}^ ${place}`;
  return [line, indent + style.dim(mark), ...rest];
}
