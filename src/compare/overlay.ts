// The runs' losses along one axis of steps, and the step at which they part.
import { countsThrough, lossesOf, type Point } from "../series/series.js";
import { levelOf, noiseOf } from "../series/statistics.js";
import { curvesOf } from "../verdict/curves.js";
import type { RunLog } from "../verdict/observation.js";
import type { Overlay } from "./result.js";

const MOST_COLUMNS = 48;
const LEAST_POINTS = 5;
/** Runs are apart where they differ by this share of the loss, and by more than their noise. */
const APART = 0.1;

function lossesIn(logs: readonly RunLog[]): Point[] {
  const all = curvesOf({ logs }).map(({ series }) => lossesOf(series));
  return all.filter(countsThrough).sort((a, b) => b.length - a.length)[0] ?? [];
}

/** Null where the runs' levels are not all known, or are all lost. */
function areApart(levels: readonly (number | undefined)[], noise: number): boolean | null {
  const known = levels.filter((level) => level !== undefined);
  const finite = known.filter(Number.isFinite);
  if (known.length < 2 || finite.length === 0) return null;
  const [low, high] = [Math.min(...finite), Math.max(...finite)];
  return finite.length < known.length || high - low > Math.max(APART * Math.abs(high), 3 * noise);
}

/** Null unless at least two runs log a loss by step. */
export function overlayOf(runs: readonly (readonly RunLog[])[]): Overlay | null {
  const curves = runs.map(lossesIn).map((points) => (points.length < LEAST_POINTS ? [] : points));
  const shown = curves.filter((points) => points.length > 0);
  if (shown.length < 2) return null;
  const all = [...new Set(shown.flat().map(({ step }) => step ?? 0))].sort((a, b) => a - b);
  const columns = Math.min(MOST_COLUMNS, all.length);
  const steps = Array.from({ length: columns }, (_, column) => all[Math.floor((column * all.length) / columns)] ?? 0);
  const levels = curves.map((points) =>
    steps.map((from, column) => {
      const part = points.filter(({ step }) => (step ?? 0) >= from && (step ?? 0) < (steps[column + 1] ?? Infinity));
      const finite = part.filter(({ value }) => Number.isFinite(value));
      return part.length === 0 ? undefined : levelOf(finite.length * 2 > part.length ? finite : []);
    }),
  );
  const noise = Math.min(...shown.map((points) => noiseOf(points.filter(({ value }) => Number.isFinite(value))) || 0));
  const apart = steps.map((_, column) =>
    areApart(
      levels.map((run) => run[column]),
      noise,
    ),
  );
  // They have parted where they never again stay together for two columns.
  const together = apart.findLastIndex(
    (each, column) => each === false && (apart[column - 1] !== true || apart[column + 1] !== true),
  );
  const parted = apart.indexOf(true, together + 1);
  return {
    steps,
    losses: levels.map((run) =>
      run.map((level) => (level === undefined || Number.isFinite(level) ? (level ?? null) : "lost")),
    ),
    partAt: steps[parted] ?? null,
    shareSteps: apart.some((each) => each !== null),
  };
}
