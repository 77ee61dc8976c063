import { reachText } from "../advice/summary.js";
import type { Analysis } from "../diagnose/analyse.js";
import type { LossPoint } from "../parse/progress/loss-curve.js";
import type { Curve } from "./result.js";

export function momentText({ step, epoch, line }: LossPoint): string {
  return reachText({ step, epoch, totalSteps: null, totalEpochs: null }) || `line ${line}`;
}

/** Ranks that print the same steps run a little apart. A counter that starts again falls much further. */
function countsThrough(points: readonly LossPoint[]): boolean {
  return points.every(({ step, epoch }, index) => {
    const before = points[index - 1];
    return step !== null && (epoch === before?.epoch ? step >= (before.step ?? 0) / 2 : step > (before?.step ?? -1));
  });
}

/** The loss as the fault's own log shows it, or else as the log that shows most of it. */
export function curveOf({ timeline, verdict: { fault } }: Analysis): Curve | null {
  const showing = timeline.logs.filter(({ run }) => run.progress.curve.length > 1);
  const own = showing.find(({ file }) => file === fault?.file);
  const log = own ?? showing.toSorted((a, b) => b.run.progress.curve.length - a.run.progress.curve.length)[0];
  if (!log) return null;
  const { curve } = log.run.progress;
  const bySteps = countsThrough(curve);
  const byX = new Map<number, Curve["points"][number]>();
  for (const point of curve) {
    const x = bySteps ? (point.step ?? 0) : point.line;
    // One rank's lost loss is not made good by the next rank's line.
    if (byX.get(x)?.loss !== null) byX.set(x, { x, loss: point.loss, label: momentText(point) });
  }
  const points = [...byX.values()].sort((a, b) => a.x - b.x);
  const last = points.at(-1)?.x ?? 0;
  // A traceback's own length would push a late fault far out along an axis of lines.
  const faultAt = bySteps ? (fault?.step ?? last) : Math.min((own && fault?.line) || last, last);
  return points.length > 1 ? { axis: bySteps ? "step" : "log line", points, faultAt: fault && faultAt } : null;
}
