import { basename, dirname } from "node:path";
import { listCheckpoints } from "../checkpoint/listing.js";
import { countsThrough, lossesOf, NO_SERIES } from "../series/series.js";
import { statOf } from "../text/files.js";
import { curvesOf } from "../verdict/curves.js";
import type { Timeline } from "../verdict/observation.js";
import type { Verdict } from "../verdict/verdict.js";
import type { Proof } from "./proof.js";

const STEP_IN_NAME = /(?:step|iter(?:ation)?|checkpoint|ckpt)[-_=]?(\d+)/i;

/** The last step whose weights were sound. The loss of one step is that of the weights of the step before. */
function lastSoundStep({ fault }: Verdict, timeline: Timeline): number | null {
  const points = lossesOf(curvesOf(timeline).findLast(({ file }) => file === fault?.file)?.series ?? NO_SERIES);
  const onset = fault?.step ?? 0;
  const before = points.findLast(({ step }) => step !== null && step < onset)?.step;
  return before && countsThrough(points) ? Math.min(before, onset - 2) : null;
}

/** Names the last checkpoint from before the curves went wrong, among those in `folders`. */
export function lastGoodCheckpoint(verdict: Verdict, timeline: Timeline, folders: readonly string[]): Proof {
  const [first] = verdict.evidence;
  const sound = lastSoundStep(verdict, timeline);
  if (!first || sound === null) return {};
  for (const folder of folders.filter((each) => statOf(each)?.isDirectory())) {
    const saves = listCheckpoints(folder).flatMap((path) => {
      const step = STEP_IN_NAME.exec(basename(path))?.[1];
      return step === undefined ? [] : { path, step: Number(step) };
    });
    // Those of several folders may be of several runs.
    if (new Set(saves.map(({ path }) => dirname(path))).size !== 1) continue;
    const [good] = saves.filter(({ step }) => step <= sound).sort((a, b) => b.step - a.step);
    const fix = good
      ? `resume from ${good.path}, the last checkpoint from before that`
      : "start afresh: no checkpoint from before that is left";
    return { evidence: [{ ...first, because: undefined, fix: [fix] }] };
  }
  return {};
}
