import { reachText } from "../advice/summary.js";
import type { Analysis } from "../diagnose/analyse.js";
import { countsThrough, type Place, type Quantity, type Track } from "../series/series.js";
import { curvesOf } from "../verdict/curves.js";
import type { FirstFault } from "../verdict/results.js";
import type { Curve } from "./result.js";

const PLOTTED: [Quantity, string][] = [
  ["loss", "loss"],
  ["reward", "reward"],
  ["gradientNorm", "gradient norm"],
  ["learningRate", "learning rate"],
  ["gpuMemory", "GPU memory"],
  ["hostMemory", "host memory in MB"],
];

export function momentText({ step, epoch, line }: Place): string {
  return reachText({ step, epoch, totalSteps: null, totalEpochs: null }) || `line ${line}`;
}

function curveOf(name: string, { points: all }: Track, fault: FirstFault | null, isInFile: boolean): Curve {
  const bySteps = all.every(({ line }) => line === null) || countsThrough(all);
  // A bar is painted again and again on one line.
  const byLines = new Set(all.map(({ line }) => line)).size > all.length / 2;
  const byX = new Map<number, Curve["points"][number]>();
  for (const point of all) {
    const x = (bySteps ? point.step : byLines ? point.line : point.at) ?? 0;
    // One rank's lost loss is not made good by the next rank's line.
    if (byX.get(x)?.value !== null)
      byX.set(x, { x, value: Number.isFinite(point.value) ? point.value : null, label: momentText(point) });
  }
  const points = [...byX.values()].sort((a, b) => a.x - b.x);
  const last = points.at(-1)?.x ?? 0;
  const reported = all.find(({ step, epoch }) => step === fault?.step && epoch === fault?.epoch)?.at;
  // A traceback's own length would push a late fault far out along an axis of lines.
  const inLog = byLines ? Math.min((isInFile && fault?.line) || last, last) : (reported ?? last);
  const axis = bySteps ? "step" : byLines ? "log line" : "report";
  return { name, axis, points, faultAt: fault && (bySteps ? (fault.step ?? last) : inLog) };
}

/** Each as the fault's own file shows it, or else as the log or the history that shows most of it. */
export function curvesToPlot({ timeline, verdict: { fault } }: Analysis): Curve[] {
  const ownLogs = timeline.logs.filter(({ file }) => file === fault?.file);
  const sources = [...ownLogs.map(({ file, run }) => ({ file, series: run.progress.series })), ...curvesOf(timeline)];
  return PLOTTED.flatMap(([quantity, name]) => {
    const showing = sources.flatMap(({ file, series }) => {
      const track = series.tracks[quantity];
      return track && track.count > 1 ? { track, isInFile: file === fault?.file } : [];
    });
    const [best] = showing.sort((a, b) => Number(b.isInFile) - Number(a.isInFile) || b.track.count - a.track.count);
    const curve = best && curveOf(name, best.track, fault, best.isInFile);
    return curve && curve.points.length > 1 ? curve : [];
  });
}
