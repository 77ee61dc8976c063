// What a history's record of memory and disk says of a crash. It never brings in a cause that the log did not suggest.
import type { Evidence } from "../causes/evidence.js";
import type { CauseId } from "../causes/ids.js";
import type { History } from "../series/history.js";
import { LEAK, steadyClimb } from "../series/judge/drifts.js";
import { finitePoints } from "../series/statistics.js";
import { figure } from "../series/words.js";
import type { Proof } from "./proof.js";

const NEARLY_FULL = 90;
const FULL_DISK = 99;
const LEAST_SAMPLES = 5;

function evidenceIn({ file, series: { tracks } }: History): Evidence[] {
  const supports = (cause: CauseId, because: string, fix: string[]): Evidence[] => [
    { cause, stance: "supports", strength: "likely", where: [{ file, line: null, text: because }], because, fix },
  ];
  const [share, own, disk, gpu] = [
    tracks.hostMemoryPercent,
    tracks.hostMemory,
    tracks.diskPercent,
    tracks.gpuMemory,
  ].map(finitePoints);
  const climbOf = (points = share, factor = 1.5): { from: number; to: number } | null =>
    points && points.length >= LEAST_SAMPLES ? steadyClimb(points, factor) : null;
  // The last sample may be from after the process had died.
  const peak = (points = share): number => Math.max(0, ...(points ?? []).slice(-2).map(({ value }) => value));
  const [climb, ownClimb, gpuClimb] = [climbOf(share, 1.2), climbOf(own, 2), climbOf(gpu)];
  const hostFact =
    peak(share) >= NEARLY_FULL
      ? `host memory ${climb ? `climbed from ${figure(climb.from)}% to` : "stood at"} ${figure(peak(share))}% just before the end`
      : ownClimb && `the process grew steadily from ${figure(ownClimb.from)} MB to ${figure(ownClimb.to)} MB`;
  return [
    ...(hostFact ? supports("memory.host-oom", hostFact, climb || ownClimb ? [LEAK] : []) : []),
    ...(gpuClimb ? supports("memory.gpu-oom", "GPU memory grew all through the run", [LEAK]) : []),
    ...(peak(disk) >= FULL_DISK ? supports("system.disk-full", `the disk was ${figure(peak(disk))}% full`, []) : []),
  ];
}

export function weighResources(histories: readonly History[], candidates: readonly CauseId[]): Proof {
  return { evidence: histories.flatMap(evidenceIn).filter(({ cause }) => candidates.includes(cause)) };
}
