// Messages in which PyTorch itself names ranks.
import { rankList } from "../culprit.js";
import type { Observation } from "../observation.js";
import { quoteOf } from "../observation.js";
import { campsOf, DESYNC, minorityOf, type Reading, STRAGGLER } from "./hang.js";

const LATE_RANKS = [
  /Ranks? (\d[\d, ]*) failed to pass monitoredBarrier/,
  /\[(\d[\d, ]*)\] finished collective #\d+, but didn't join/,
  /ranks \[(\d[\d, ]*)\] are the lagging ranks/,
  // Only in the default group, whose key is "0", is that a global rank.
  /ncclUniqueId from \[(0)\] via c10d key-value store by key '0'.{0,80}(?:Socket Timeout|wait timeout)/,
];
const FINGERPRINT = /Rank (\d+) is running (?:inconsistent )?collective: (.*?)(?=, but Rank|$)/gm;
const COMPARED = /SequenceNumber=\d+|OpType=\w+?(?=OpType|\W|$)|TensorShape=\[[^\]]{0,200}\]|TensorDtypes=\[?\w+/g;

/** The ranks that monitored_barrier, the desync report or the store found missing. */
export function namedAsLate(observations: readonly Observation[]): Reading | null {
  for (const observation of observations) {
    const list = LATE_RANKS.map((pattern) => pattern.exec(observation.record.message)?.[1]).find(Boolean);
    if (!list) continue;
    const guilty = (list.match(/\d+/g) ?? []).map(Number);
    const because = `PyTorch reports that ${rankList(guilty)} never joined the collective`;
    return { cause: STRAGGLER, strength: "likely", guilty, because, where: [quoteOf(observation)] };
  }
  return null;
}

/** With TORCH_DISTRIBUTED_DEBUG=DETAIL each rank prints its own collective and the first one that differs from it. */
export function oddFingerprint(observations: readonly Observation[]): Reading | null {
  const calls = new Map<number, string>();
  const reports = observations.filter(({ record }) => record.message.includes("Detected mismatch between collectives"));
  for (const { record } of reports) {
    const [own, other] = [...record.message.matchAll(FINGERPRINT)].map(([, rank, text = ""]) => ({
      rank: Number(rank),
      call: text.match(COMPARED)?.join(", ") ?? "",
    }));
    for (const each of [own, other]) if (each?.call && !calls.has(each.rank)) calls.set(each.rank, each.call);
    // Ranks are compared in order, so those before the one that differs agreed with the reporter.
    if (own && other) for (let rank = 0; rank < Math.min(other.rank, 1024); rank++) calls.set(rank, own.call);
  }
  const camps = campsOf(calls, ([, call]) => call);
  const [report] = reports;
  if (!report) return null;
  const odd = minorityOf(camps);
  const guilty = odd.map(([rank]) => rank).sort((a, b) => a - b);
  const witness = reports.find(({ rank }) => rank === guilty[0]);
  const because =
    odd.length > 0
      ? `${rankList(guilty)} called (${odd[0]?.[1]}), and the others (${camps[0]?.[0]?.[1]})`
      : "the log shows too few ranks to tell which one strayed";
  return { cause: DESYNC, strength: "likely", guilty, because, where: [quoteOf(witness ?? report)], witness };
}
