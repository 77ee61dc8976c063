import type { Evidence } from "../../causes/evidence.js";
import { shapeOf } from "../../parse/record.js";
import { recordsOf } from "../../parse/record-store.js";
import type { RunLog } from "../../verdict/observation.js";
import { rankCauses } from "../../verdict/ranking.js";
import type { Candidate, FirstFault } from "../../verdict/results.js";
import type { Verdict } from "../../verdict/verdict.js";
import { hostsOf, shortHost } from "./hosts.js";

/** One failed run, reduced to what can be compared with another. */
export interface Trial {
  fault: FirstFault;
  evidence: Evidence[];
  causes: Candidate[];
  /** The message without what differs between two printings of it. */
  wording: string;
  exception: string | null;
  /** Where it was raised. Line numbers are left out, since code gets edited between runs. */
  place: string | null;
  /** How many steps it made from its own start, resumed or not. */
  stepsMade: number | null;
  host: string | null;
  spansHosts: boolean;
  /** The GPU's number on its host, if the job used several. */
  gpu: number | null;
  /** The data file or the sample that the message names. */
  sample: string | null;
}

const LOG_PREFIX = /^(?:\[[^\]]{0,120}\] ?|[\w.-]+:\d+:\d+ |what\(\): +|[\w.]*(?:Error|Exception): )+/;
const COMPARED_LENGTH = 100;
const SAMPLE =
  /(?<![^\s'"(<=])([^\s'"(<=]{1,300}\.(?:png|jpe?g|bmp|tiff?|webp|npy|npz|bin|pcd|wav|flac|mp[34]|avi|h5|nii(?:\.gz)?|dcm|xml|txt|jsonl?|parquet|arrow|tar|pkl|pth?))\b|\b((?:sample|image|record)(?:[ _](?:id|idx|index))?[ =:#]{1,2}\d+)/i;

function placeOf({ stack, frame }: FirstFault): string | null {
  const frames = [frame, stack.at(-1)].flatMap((each) => each ?? []);
  return frames.map((each) => `${each.path.replace(/^.*[\\/]/, "")} ${each.function} ${each.source}`).join() || null;
}

function gpuOf({ rank }: FirstFault, logs: readonly RunLog[]): number | null {
  const processes = logs.flatMap(({ run, ranks }) =>
    [...run.exits, ...recordsOf(run)].map(({ origin }) => ({
      localRank: origin.localRank,
      rank: ranks.resolve(origin).rank,
    })),
  );
  if (rank === null || !processes.some((process) => process.rank)) return null;
  return processes.find((process) => process.rank === rank && process.localRank !== null)?.localRank ?? null;
}

/** Null unless the run failed. `evidence` is the verdict's, with whatever checks have added. */
export function trialOf(
  { fault, first, firstStep, evidence: own }: Verdict,
  logs: readonly RunLog[] = first ? [first.log] : [],
  evidence: Evidence[] = own,
): Trial | null {
  if (!fault) return null;
  const sample = SAMPLE.exec(first?.meaning.raised.message.slice(0, 2000) ?? "");
  return {
    fault,
    evidence,
    causes: rankCauses(evidence).causes,
    wording: first ? shapeOf(fault.text.replace(LOG_PREFIX, "")).slice(0, COMPARED_LENGTH) : "",
    exception: first?.meaning.raised.type ?? null,
    place: placeOf(fault),
    stepsMade: fault.step === null || firstStep === null ? null : fault.step - firstStep + 1,
    host: fault.host && shortHost(fault.host),
    spansHosts: hostsOf(logs).spansHosts,
    gpu: gpuOf(fault, logs),
    sample: sample?.[1] ?? sample?.[2] ?? null,
  };
}

const topOf = ({ causes }: Trial): string | undefined => causes[0]?.id;

/** The same message, or the same stated cause in words that hold other values. */
export function isSameFault(a: Trial, b: Trial): boolean {
  if (a.wording === b.wording && (a.wording !== "" || topOf(a) === topOf(b))) return true;
  const isStated = (trial: Trial): boolean => trial.causes[0] !== undefined && trial.causes[0].certainty !== "possible";
  const isVague = topOf(a) === "code.exception" && (a.exception !== b.exception || a.place !== b.place);
  return isStated(a) && isStated(b) && topOf(a) === topOf(b) && !isVague;
}

/** As `isSameFault`, or two symptoms that one cause could explain, such as two kinds of bad access on a GPU. */
export function isSameKind(a: Trial, b: Trial): boolean {
  const allows = ({ causes }: Trial, other: Trial): boolean =>
    causes[0]?.certainty !== "confirmed" && causes.some(({ id }) => id === topOf(other) && id !== "code.exception");
  return isSameFault(a, b) || (allows(a, b) && allows(b, a));
}
