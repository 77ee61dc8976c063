import type { Evidence } from "../../causes/evidence.js";
import type { PlacedTrouble } from "../curves.js";
import { type Ending, type EndingSource, ending } from "../ending.js";
import { faultAt } from "../fault-place.js";

/** A run that learnt nothing did not crash of that, and an old history says nothing of a start that failed. */
function comesFirst({ cause, history }: PlacedTrouble, first: Ending | null): boolean {
  if (!first || first.kind === "finished" || first.evidence.some((each) => each.cause === cause)) return true;
  if (history && first.observation?.phase === "startup") return false;
  return first.kind === "stopped" || cause !== "training.not-learning";
}

/** Curves that are certainly ruined end a run, although its processes go on and may exit with 0. */
export function ruin(troubles: readonly PlacedTrouble[]): EndingSource {
  return ({ timeline, first }) => {
    const trouble = troubles.find((each) => each.isCertain && comesFirst(each, first));
    if (!trouble?.cause || first?.way === "lostItsLoss") return { endings: [] };
    const { cause, rule, quote, facts, fix, from } = trouble;
    const evidence = facts.map(
      (because): Evidence => ({
        cause,
        stance: "supports",
        strength: "confirmed",
        where: [quote],
        rules: [`curves/${rule}`],
        because,
        fix,
      }),
    );
    const place = faultAt(quote, timeline, { step: from.step, epoch: from.epoch, phase: "training" });
    return { endings: [ending("ruined", { place, evidence })] };
  };
}
