import type { Overlay } from "../compare/result.js";
import type { Sketch } from "../series/sketch.js";
import { figure } from "../series/words.js";
import { clipped, grouped } from "../text/words.js";
import { labelled, type Style } from "./style.js";

const BARS = "▁▂▃▄▅▆▇█";
const LOST = "×";
const NOT_LOGGED = "·";
/** A change smaller than this share of the values is noise, and must not fill the height. */
const LEAST_SPAN = 0.3;
const WIDEST_LINEAR = 20;

/** Draws any of `values` on one scale. */
function barsFor(values: readonly number[]): (value: number) => string {
  const [low, high] = [Math.min(...values), Math.max(...values)];
  const isWide = low > 0 && high > WIDEST_LINEAR * low;
  const span = Math.max(high - low, LEAST_SPAN * Math.abs(high)) || 1;
  return (value) => {
    const share = isWide ? Math.log(value / low) / Math.log(high / low) : (value - low) / span;
    return BARS.charAt(Math.round(share * (BARS.length - 1)));
  };
}

function markLine(column: number, words: string, style: Style): string {
  const [indent = ""] = labelled("", [""], style);
  const mark = column > words.length ? `${words} ^`.padStart(column + 1) : `${" ".repeat(column)}^ ${words}`;
  return indent + style.dim(mark);
}

/** The curve in one line, and below it a mark where the trouble began. */
export function renderSketch(sketch: Sketch | null, style: Style): string[] {
  if (!sketch) return [];
  const { name, values, marked, place } = sketch;
  const bar = barsFor(values.filter((value) => value !== null));
  const bars = values.map((value) => (value === null ? LOST : bar(value))).join("");
  const ends = [values[0], values.at(-1)].map((value) => figure(value ?? Number.NaN)).join(" to ");
  const [line = "", ...rest] = labelled("curve", [`${bars} ${clipped(name, 30)} ${ends}`], style);
  return [line, markLine(marked, place, style), ...rest];
}

/** The runs' losses one below the other, on the same scales. */
export function renderOverlay(overlay: Overlay | null, style: Style): string[] {
  if (!overlay) return [];
  const { steps, losses, partAt, shareSteps } = overlay;
  const bar = barsFor(losses.flat().filter((loss) => typeof loss === "number"));
  const lines = losses.flatMap((run, index) => {
    const last = run.findLast((loss) => loss !== null);
    const bars = run.map((loss) => (loss === null ? NOT_LOGGED : loss === "lost" ? LOST : bar(loss))).join("");
    return last === undefined
      ? []
      : labelled(`loss ${index + 1}`, [`${bars} ${last === "lost" ? "nan" : figure(last)}`], style);
  });
  if (partAt === null) return [...lines, ...labelled("", shareSteps ? ["they stay together"] : [], style)];
  const words = partAt === steps[0] ? "they differ from the start" : `they part at step ${grouped(partAt)}`;
  return [...lines, markLine(steps.indexOf(partAt), words, style)];
}
