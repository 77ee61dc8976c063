import { CATALOGUE } from "../../causes/catalogue.js";
import type { Certainty, Evidence } from "../../causes/evidence.js";
import type { CauseId } from "../../causes/ids.js";
import { LEAK } from "../../series/judge/drifts.js";
import { grouped } from "../../text/words.js";
import { isSameFault, isSameKind, type Trial } from "./trial.js";

export type Pattern = "deterministic" | "follows-host" | "leak" | "intermittent" | "unrelated";

/** What several failures have in common. */
export interface Recurrence {
  pattern: Pattern;
  /** The pattern in a sentence. */
  summary: string;
  /** Each is set only if it is the same in every failure. */
  step: number | null;
  host: string | null;
  gpu: number | null;
  sample: string | null;
  /** For the combiner. It never brings in a cause that no failure suggested. */
  evidence: Evidence[];
}

type Shared = Omit<Recurrence, "summary" | "evidence">;

const BY_CHANCE: CauseId[] = ["hardware.gpu", "distributed.network", "scheduler.node-failure"];
const OF_A_HOST: CauseId[] = ["hardware.gpu", "scheduler.node-failure"];
const OF_THE_PROGRAM = /^(?:data|model|kernel|config|code|numeric)\./;
const RUNS_OUT = /^memory\.|^system\.resource-limit/;
const STEPS_TO_LEAK = 5;
/** Two failures meet on one GPU by chance too often to mean much. */
const RUNS_TO_BLAME_A_GPU = 3;

function common<T>(trials: readonly Trial[], read: (trial: Trial) => T | null): T | null {
  const values = new Set(trials.map(read));
  return trials.length > 1 && values.size === 1 ? ([...values][0] ?? null) : null;
}

const placesDiffer = (trials: readonly Trial[]): boolean =>
  new Set(trials.flatMap(({ place }) => place ?? [])).size > 1;

/** Runs that start at different steps, and each run out of something after as many steps as the others. */
function showsLeak(trials: readonly Trial[]): boolean {
  const made = trials.map(({ stepsMade }) => stepsMade ?? 0);
  const [least, most] = [Math.min(...made), Math.max(...made)];
  const starts = new Set(trials.map(({ fault, stepsMade }) => (fault.step ?? 0) - (stepsMade ?? 0)));
  const runsOut = trials.every(({ causes }) => causes.some(({ id }) => RUNS_OUT.test(id)));
  return runsOut && starts.size > 1 && least >= STEPS_TO_LEAK && most - least <= 1 + 0.1 * most;
}

function patternOf(trials: readonly Trial[]): Pattern {
  const [first] = trials;
  if (!first || trials.length < 2) return "unrelated";
  const isSameMoment = common(trials, ({ fault }) => `${fault.epoch} ${fault.step}`) !== null;
  // Where no step is logged, the frame is all that tells one moment from another.
  const isSameStep = isSameMoment && (first.fault.step !== null || !placesDiffer(trials));
  if (isSameStep && trials.every((trial) => isSameFault(first, trial))) return "deterministic";
  if (showsLeak(trials) && trials.every((trial) => isSameKind(first, trial))) return "leak";
  if (common(trials, ({ host }) => host) !== null && trials.some(({ spansHosts }) => spansHosts)) return "follows-host";
  return trials.every((trial) => isSameKind(first, trial)) ? "intermittent" : "unrelated";
}

function summaryOf({ pattern, step, host, gpu, sample }: Shared, trials: readonly Trial[]): string {
  if (trials.length < 2) return `${trials.length === 0 ? "no run" : "only one run"} failed, so there is no pattern`;
  const runs = trials.length === 2 ? "both failed runs" : `all ${trials.length} failed runs`;
  if (pattern === "unrelated") return "the runs failed in different ways";
  const isAtStart = trials.every(({ fault }) => fault.phase === "startup");
  const moment = step === null ? (isAtStart ? "before training" : "and log no step") : `at step ${grouped(step)}`;
  const spread = placesDiffer(trials) ? "at unrelated frames" : "at different steps";
  const main = {
    deterministic: `${runs} end in the same fault ${moment}`,
    "follows-host": `${runs} fail on ${host}, although other hosts took part`,
    leak: `${runs} die about ${grouped(trials.at(-1)?.stepsMade ?? 0)} steps after their own start, so something grows with each step`,
    intermittent: `${runs} end in the same kind of fault, ${spread}`,
  }[pattern];
  const onGpu = gpu === null || pattern === "deterministic" ? "" : `, each time on GPU ${gpu} of ${host}`;
  return `${main}${onGpu}${sample === null ? "" : `, and each time it names ${sample}`}`;
}

function evidenceFor({ pattern, step, gpu, sample }: Shared, trials: readonly Trial[], because: string): Evidence[] {
  const supported = (trial: Trial): Evidence[] => trial.evidence.filter(({ stance }) => stance === "supports");
  const candidates = [...new Set(trials.flatMap(supported).map(({ cause }) => cause))];
  const say = (stance: Evidence["stance"], strength: Certainty, fits: (cause: CauseId) => boolean): Evidence[] =>
    candidates.filter(fits).map((cause) => ({ cause, stance, strength, where: [], because }));
  const doubt = (fits: (cause: CauseId) => boolean): Evidence[] => say("excludes", "possible", fits);
  const fitsEvery = (cause: CauseId, least: (each: Evidence) => boolean = () => true): boolean =>
    trials.every((trial) => supported(trial).some((each) => each.cause === cause && least(each)));
  const isWellFounded = (cause: CauseId): boolean => fitsEvery(cause, ({ strength }) => strength !== "possible");
  if (pattern === "unrelated") return [];
  if (pattern === "leak") {
    const [leaking] = say("supports", "likely", (cause) => RUNS_OUT.test(cause) && fitsEvery(cause));
    return leaking ? [{ ...leaking, fix: [LEAK] }] : [];
  }
  if (sample !== null || pattern === "deterministic") {
    // A wrong interface fails every start-up, so only a later step speaks against the transport.
    return sample !== null || step ? doubt((cause) => BY_CHANCE.includes(cause)) : [];
  }
  if (pattern === "follows-host" || (gpu !== null && trials.length >= RUNS_TO_BLAME_A_GPU)) {
    const faults = say("supports", "likely", (cause) => OF_A_HOST.includes(cause) && fitsEvery(cause));
    return faults.length > 0 ? [...faults, ...doubt((cause) => OF_THE_PROGRAM.test(cause))] : [];
  }
  // A race in a kernel comes and goes, although no retry cures it.
  const recurs = (cause: CauseId): boolean => CATALOGUE[cause].retry === "useless" && cause !== "kernel.defect";
  return placesDiffer(trials) ? doubt((cause) => recurs(cause) && !isWellFounded(cause)) : [];
}

/** The pattern in some failures, and what it says about their cause. */
export function recurrenceOf(trials: readonly Trial[]): Recurrence {
  const host = common(trials, (trial) => trial.host);
  const shared: Shared = {
    pattern: patternOf(trials),
    step: common(trials, ({ fault }) => fault.step),
    host,
    gpu: host === null ? null : common(trials, ({ gpu }) => gpu),
    sample: common(trials, ({ sample }) => sample),
  };
  const summary = summaryOf(shared, trials);
  return { ...shared, summary, evidence: evidenceFor(shared, trials, summary) };
}

/** The pattern of the last failure and the earlier ones of its kind. Null when there are none. */
export function recurrenceOfLast(trials: readonly (Trial | null)[]): Recurrence | null {
  const last = trials.at(-1);
  const alike = trials.flatMap((trial) => (last && trial && isSameKind(last, trial) ? trial : []));
  return alike.length > 1 ? recurrenceOf(alike) : null;
}
