import { reachText } from "../advice/summary.js";
import type { Analysis } from "../diagnose/analyse.js";
import { countsThrough, lossesOf, type Place } from "../series/series.js";
import type { Curve } from "./result.js";

export function momentText({ step, epoch, line }: Place): string {
  return reachText({ step, epoch, totalSteps: null, totalEpochs: null }) || `line ${line}`;
}

/** The loss as the fault's own log shows it, or else as the log that shows most of it. */
export function curveOf({ timeline, verdict: { fault } }: Analysis): Curve | null {
  const showing = timeline.logs.filter(({ run }) => lossesOf(run.progress.series).length > 1);
  const own = showing.find(({ file }) => file === fault?.file);
  const log =
    own ??
    showing.toSorted((a, b) => lossesOf(b.run.progress.series).length - lossesOf(a.run.progress.series).length)[0];
  if (!log) return null;
  const curve = lossesOf(log.run.progress.series);
  const bySteps = countsThrough(curve);
  const byX = new Map<number, Curve["points"][number]>();
  for (const point of curve) {
    const x = bySteps ? (point.step ?? 0) : (point.line ?? 0);
    // One rank's lost loss is not made good by the next rank's line.
    if (byX.get(x)?.loss !== null)
      byX.set(x, { x, loss: Number.isFinite(point.value) ? point.value : null, label: momentText(point) });
  }
  const points = [...byX.values()].sort((a, b) => a.x - b.x);
  const last = points.at(-1)?.x ?? 0;
  // A traceback's own length would push a late fault far out along an axis of lines.
  const faultAt = bySteps ? (fault?.step ?? last) : Math.min((own && fault?.line) || last, last);
  return points.length > 1 ? { axis: bySteps ? "step" : "log line", points, faultAt: fault && faultAt } : null;
}
