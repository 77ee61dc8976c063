// What the rerun of `--investigate` says about a crash.
import { CATALOGUE } from "../causes/catalogue.js";
import type { Evidence } from "../causes/evidence.js";
import type { CauseId } from "../causes/ids.js";
import type { CommandEnding } from "../runs/format.js";
import { rankCauses } from "../verdict/ranking.js";
import type { Verdict } from "../verdict/verdict.js";
import type { Proof } from "./proof.js";

type Position = { step: number | null; epoch: number | null };

/** How many steps lie between two positions. Null if either is not known, and Infinity across epochs. */
function distance(from: Position | null, to: Position | null): number | null {
  if (!from || !to || (from.step ?? from.epoch) === null || (to.step ?? to.epoch) === null) return null;
  const epochs = Math.floor(to.epoch ?? 0) - Math.floor(from.epoch ?? 0);
  return epochs === 0 ? (to.step ?? 0) - (from.step ?? 0) : epochs * Number.POSITIVE_INFINITY;
}

const candidatesOf = ({ evidence }: Verdict): CauseId[] => rankCauses(evidence).causes.map(({ id }) => id);

/** Doubt, not proof: a random crop can hide a bad pixel, and a broken GPU can fail twice alike. */
const doubt = (cause: CauseId, because: string): Evidence => ({
  cause,
  stance: "excludes",
  strength: "possible",
  where: [],
  because,
});

function passing(verdict: Verdict, because: string): Evidence[] {
  return candidatesOf(verdict).map((cause) =>
    CATALOGUE[cause].retry === "useless"
      ? doubt(cause, because)
      : { cause, stance: "supports", strength: "possible", where: [], because },
  );
}

export function weighRerun(crash: Verdict, rerun: Verdict, ending: CommandEnding): Proof {
  const gone = distance(crash.fault, rerun.fault ?? rerun.reach);
  const hasCrashed = rerun.outcome === "failed" && (ending.stopped === null || rerun.evidence.length > 0);
  if (ending.received.length > 0) return { notes: ["the rerun was interrupted, so it shows nothing"] };
  if (!hasCrashed) {
    if (ending.status !== 0 && !(gone !== null && gone > 0)) {
      return { notes: [`the rerun did not get past the crash, so it shows nothing: ${ending.text}`] };
    }
    const because = "it did not recur in a rerun of the same steps";
    return { evidence: passing(crash, because), notes: [`${because}; blocking launches can also hide a race`] };
  }
  const open = candidatesOf(crash);
  const isAtCrash = gone === null ? (crash.reach === null) === (rerun.reach === null) : Math.abs(gone) <= 1;
  const fitting = rerun.evidence.filter(({ cause }) => isAtCrash || open.includes(cause));
  const told = `${rerun.fault?.file}:${rerun.fault?.line}: ${rerun.fault?.text}`;
  if (!isAtCrash && fitting.length === 0)
    return { notes: [`the rerun failed elsewhere and in another way, at ${told}`] };
  const sameStep = gone === 0 ? [doubt("hardware.gpu", "a rerun failed at the same step")] : [];
  return {
    evidence: [...fitting, ...sameStep],
    notes: [`it recurred in a rerun with blocking launches and the guard, at ${told}`],
  };
}
