import type { Finding } from "../causes/finding.js";
import { lossesOf } from "../series/series.js";
import { type Sketch, sketchOf } from "../series/sketch.js";
import { curvesOf, type PlacedTrouble } from "../verdict/curves.js";
import type { Timeline } from "../verdict/observation.js";
import type { Verdict } from "../verdict/verdict.js";
import type { Proof } from "./proof.js";

function findingOf({ rule, cause, isCertain, facts, fix, quote: { file, line } }: PlacedTrouble): Finding {
  const severity = isCertain ? "error" : "warning";
  return { rule, severity, cause, message: facts.join("; "), count: 1, examples: [{ file, line }], fix };
}

/** What is wrong with the curves, beside the first fault. */
export function weighCurves({ troubles, evidence }: Verdict): Proof {
  const stated = evidence.flatMap(({ cause, strength }) => (strength === "confirmed" ? cause : []));
  // A loss that was lost has risen or gone to 0 on the way.
  const isTold = ({ cause, quantity, from, series }: PlacedTrouble): boolean =>
    quantity === "loss"
      ? stated.some((each) => each === cause || (each === "numeric.non-finite" && from.at !== lossesOf(series)[0]?.at))
      : cause === "numeric.non-finite" && stated.includes(cause);
  return { findings: troubles.filter((trouble) => !isTold(trouble)).map(findingOf) };
}

/** The curve that shows what went wrong, if one does. */
export function tellingCurve({ troubles: [trouble], fault, evidence }: Verdict, timeline: Timeline): Sketch | null {
  const [printed] = curvesOf(timeline);
  const isLost = evidence[0]?.cause === "numeric.non-finite" && printed?.file === fault?.file;
  const lost = isLost && printed?.series.tracks.loss;
  if (lost && lost.streak.kind !== "live" && lossesOf(printed.series).length > 1)
    return sketchOf(lost, lost.streak.from);
  const track = trouble?.series.tracks[trouble.quantity];
  return track ? sketchOf(track, trouble.from) : null;
}
