// Which histories are of one run: those that were resumed from each other, and those that hold the same losses.

import { dirname } from "node:path";
import { SeriesBuilder } from "../series/builder.js";
import type { History } from "../series/history.js";
import { lossesOf, type Point, type Series } from "../series/series.js";
import { sharedLength } from "../text/words.js";

const PROBES = 16;
const LEAST_AGREEMENT = 0.6;
/** Lightning counts from 0, and its bar shows the loss of the step before. */
const STEP_OFFSETS = [0, -1, 1, -2];

/** A log prints as few as three digits. */
const isClose = (a: number, b: number): boolean =>
  Number.isFinite(a) ? Math.abs(a - b) <= Math.max(0.004 * Math.abs(a), 0.0005) : !Number.isFinite(b);

const stepMaps = new WeakMap<Series, Map<number | null, Point>>();

/** 0 unless both hold the same losses at the same steps. The closer they are, the nearer it is to 1. */
export function agreement(probed: Series, other: Series): number {
  const [own, others] = [lossesOf(probed), lossesOf(other)];
  const byStep = stepMaps.get(other) ?? new Map(others.map((point) => [point.step, point]));
  stepMaps.set(other, byStep);
  let [compared, agreed, error] = [0, 0, 0];
  for (const [index, { step, epoch, value }] of own.entries()) {
    if (index >= PROBES && index < own.length - PROBES) continue;
    const steps = step === null ? [] : STEP_OFFSETS.map((offset) => step + offset);
    // Ultralytics' histories count epochs as steps.
    const near = [...steps, epoch].flatMap((each) => (each === null ? [] : (byStep.get(each) ?? [])));
    const inOrder = index < PROBES && (step === null || near.length > 0) ? others[index] : undefined;
    const candidates = inOrder ? [inOrder, ...near] : near;
    const errors = candidates.flatMap((each) =>
      isClose(value, each.value) ? Math.abs(value / each.value - 1) || 0 : [],
    );
    if (candidates.length > 0) compared++;
    if (errors.length > 0) [agreed, error] = [agreed + 1, error + Math.min(0.01, ...errors)];
  }
  const isEnough = agreed >= Math.min(3, others.length, own.length) && agreed >= LEAST_AGREEMENT * compared;
  return agreed > 0 && isEnough ? (agreed - error) / compared : 0;
}

/** The run that agrees best with these losses. Among equals, the nearest to `file`, and then the newest. */
export function runWith(series: Series, file: string, runs: readonly History[][]): History[] | undefined {
  const scored = runs.flatMap((run) =>
    run.map((each) => ({ run, each, score: agreement(series, each.series), near: sharedLength(each.file, file) })),
  );
  return scored
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score || b.near - a.near || b.each.modified - a.each.modified)[0]?.run;
}

function isResumedFrom(later: History, earlier: History): boolean {
  const [first, second] = lossesOf(later.series);
  const before = lossesOf(earlier.series);
  if (!first || !second || later.format !== earlier.format || dirname(later.home) !== dirname(earlier.home))
    return false;
  const stride = second.at - first.at;
  const follows = first.at > (before[0]?.at ?? first.at) && first.at <= (before.at(-1)?.at ?? 0) + 2 * stride;
  const isSameLoss = later.series.tracks.loss?.name === earlier.series.tracks.loss?.name;
  return stride > 0 && first.at > 1.5 * stride + 1 && follows && isSameLoss;
}

function continued(earlier: History, later: History): History {
  const builder = new SeriesBuilder();
  const from = lossesOf(later.series)[0]?.at ?? 0;
  for (const { series } of [earlier, later]) {
    const isKept = ({ at }: { at: number }): boolean => series === later.series || at < from;
    if (series === later.series) builder.markBreak(from, true);
    for (const { at, isResume } of series.breaks.filter(isKept)) builder.markBreak(at, isResume);
    for (const [quantity, track] of Object.entries(series.tracks)) {
      // A new process starts with its memory free.
      if (!track || (series !== later.series && /Memory|Percent/.test(quantity))) continue;
      for (const point of track.points.filter(isKept)) builder.add(track.name, point.value, point);
    }
  }
  const { regime, isWholeLoss } = later.series;
  return { ...later, files: [...earlier.files, ...later.files], series: { ...builder.build(), regime, isWholeLoss } };
}

/** Each run has at most one history of each format. */
export function runsAmong(histories: readonly History[]): History[][] {
  const start = ({ series }: History): number => lossesOf(series)[0]?.at ?? 0;
  const whole: History[] = [];
  for (const history of histories.toSorted((a, b) => start(a) - start(b))) {
    const rivals = whole.filter((earlier) => isResumedFrom(history, earlier));
    const earlier =
      rivals.findLast(({ home }) => home.localeCompare(history.home, "en", { numeric: true }) < 0) ?? rivals.at(-1);
    if (earlier) whole[whole.indexOf(earlier)] = continued(earlier, history);
    else whole.push(history);
  }
  const runs: History[][] = [];
  for (const history of whole) {
    const open = runs.filter((run) => run.every(({ format }) => format !== history.format));
    const run =
      open.find((each) => each.some(({ home }) => home === history.home)) ??
      runWith(history.series, history.file, open);
    if (run) run.push(history);
    else runs.push([history]);
  }
  return runs;
}
