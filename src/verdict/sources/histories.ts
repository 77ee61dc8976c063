import type { History } from "../../series/history.js";
import { historiesOf } from "../curves.js";
import { type Ending, type EndingSource, ending, type Known } from "../ending.js";
import { faultAt } from "../fault-place.js";

function endingOf({ end, file }: History, { timeline, first }: Known): Ending[] {
  if (!end || first) return [];
  if (end.kind === "finished") return [ending("completed")];
  const quote = { file, line: null, text: end.text };
  const known = {
    place: faultAt(quote, timeline),
    description: `with no error that firstfault recognises: ${end.text}`,
  };
  if (end.kind === "failed") return [ending("exitedWithError", known)];
  const because = "the tracker recorded an interruption, such as Ctrl-C";
  const stop = { cause: "scheduler.interrupted", stance: "supports", strength: "likely", because } as const;
  return [ending("endedByScheduler", { ...known, evidence: [{ ...stop, where: [quote] }] })];
}

/** How the histories say that a run ended, where its logs do not. */
export const recordedEnds: EndingSource = (known) => {
  const histories = historiesOf(known.timeline);
  const logs = new Set(known.timeline.logs.map(({ file }) => file));
  const read = histories.flatMap(({ files }) => files.flatMap((file) => (logs.has(file) ? [] : { file, lines: 0 })));
  return { endings: histories.flatMap((history) => endingOf(history, known)), files: { read, skipped: [] } };
};
