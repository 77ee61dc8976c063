// A launcher stops the ranks that are left, even as they print. A traceback that has lost its error may be a victim's.
import { SIGTERM } from "../parse/launcher-exits.js";
import { CUT_OFF, type Raised } from "../parse/record.js";
import { isTimeout } from "./hangs/waits.js";
import { blamesPeers, isLaunchers, liveFailures, type Observation, type Timeline } from "./observation.js";
import { finalExits } from "./outliving.js";

/** Whether a rank itself says that it lost the others, or waited for them. */
function isComplaint(observation: Observation): boolean {
  const { meaning, record } = observation;
  const isRaised = record.type !== null && record.type !== CUT_OFF;
  return (
    meaning.isKnown && blamesPeers(observation) && !isLaunchers(observation) && (isRaised || isTimeout(observation))
  );
}

/** Whether it ends before its error line, or within the words that another rank printed in full. */
function lacksError({ type, message, frames }: Raised, complaints: readonly Observation[]): boolean {
  if (/^(?:raise|assert) /.test(frames.at(-1)?.source ?? "")) return false;
  return type === CUT_OFF || (frames.length > 0 && complaints.some(({ record }) => record.message.startsWith(message)));
}

const callsOf = ({ frames }: Raised): string => frames.map(({ path, line }) => `${path}:${line} `).join("");

/** Whether the launcher stopped its rank, after another had failed. */
function wasStopped({ rank, log }: Observation): boolean {
  const exits = finalExits(log.run);
  const own = exits.find(({ origin }) => rank !== null && log.ranks.resolve(origin).rank === rank);
  return own?.code === SIGTERM && exits.some(({ code }) => code && code !== SIGTERM);
}

function mayBeVictim(observation: Observation, complaints: readonly Observation[]): boolean {
  const { raised, suggestions } = observation.meaning;
  const [zone, calls] = [raised.frames.at(-1)?.zone, callsOf(raised)];
  // DDP's collectives run inside the backward pass.
  const showsOwnFault =
    raised.type === CUT_OFF && suggestions.length > 0 && zone !== "collective" && zone !== "backward";
  if (!showsOwnFault) return complaints.length > 0 || wasStopped(observation);
  // Ranks time out together. One that had raised by itself would have had all that time to print.
  return complaints.some((each) => isTimeout(each) || callsOf(each.meaning.raised).startsWith(calls));
}

/** Marks the tracebacks that were cut short before they showed anything that a victim's would not. */
export function markCutShort(timeline: Timeline): void {
  const live = liveFailures(timeline);
  const unknown = live.filter(({ meaning }) => !meaning.isKnown);
  if (unknown.length === 0 || unknown.length === live.length) return;
  // Thousands of ranks may complain, in a few ways.
  const ways = live
    .filter(isComplaint)
    .map((each) => [`${isTimeout(each)} ${callsOf(each.meaning.raised)}`, each] as const);
  const complaints = [...new Map(ways).values()];
  for (const each of unknown)
    each.wasCutShort = lacksError(each.meaning.raised, complaints) && mayBeVictim(each, complaints);
}

/** These ranks had raised something, so they were not silent, and nothing shows that the fault was theirs. */
export function ranksCutShort({ observations }: Timeline): number[] {
  return observations.flatMap(({ wasCutShort, rank }) => (wasCutShort ? (rank ?? []) : []));
}
