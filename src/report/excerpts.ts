// Logs print training samples, so context is never "the lines nearby". It is those nearby that firstfault understood.

import type { Quote } from "../causes/evidence.js";
import { type Analysis, evidenceOf } from "../diagnose/analyse.js";
import { shapeOf } from "../parse/record.js";
import { lossesOf } from "../series/series.js";
import { isFailure, type Observation, quoteOf, type RunLog } from "../verdict/observation.js";
import { rankCauses } from "../verdict/ranking.js";
import { momentText } from "./curve.js";
import type { ExcerptLine } from "./result.js";

export type PlacedLine = ExcerptLine & Quote;

const CAUSES_QUOTED = 3;
const STEPS_BEFORE = 3;
const LINES_BEFORE = 3;
const LINES_AFTER = 6;
/** Of torchrun's closing table, which the lanes show better. */
const TABLE_FIELD = /^\s*(?:exitcode|traceback) *:/;

/** Only the counters and the loss, since the rest of a metric line can be anything. */
function stepsBefore({ file, run }: RunLog, faultLine: number): PlacedLine[] {
  const points = lossesOf(run.progress.series)
    .filter(({ line }) => (line ?? 0) < faultLine)
    .slice(-STEPS_BEFORE);
  return points.map((point) => {
    const text = `${momentText(point)}, loss ${Number.isFinite(point.value) ? point.value : "not finite"}`;
    return { file, line: point.line, kind: "progress", rank: null, text };
  });
}

function isUnderstood(observation: Observation): boolean {
  const isTelling = observation.meaning.isKnown || observation.record.handling === "fatal";
  return (
    !observation.wasOutlived && isFailure(observation) && isTelling && !TABLE_FIELD.test(observation.record.message)
  );
}

/** The failures and the launcher's words around a line, the first of each kind. */
function failuresAround(log: RunLog, observations: readonly Observation[], faultLine: number): PlacedLine[] {
  const said = observations
    .filter((observation) => observation.log === log && isUnderstood(observation))
    .map((observation) => ({ ...quoteOf(observation), rank: observation.rank }));
  const exits = log.run.exits
    .filter(({ blamed }) => blamed)
    .map(({ line, text, origin }) => ({ file: log.file, line, text, rank: log.ranks.resolve(origin).rank }));
  const inOrder = [...said, ...exits].sort((a, b) => (a.line ?? 0) - (b.line ?? 0));
  const kinds = new Map<string, PlacedLine>();
  for (const quote of inOrder) {
    if (!kinds.has(shapeOf(quote.text))) kinds.set(shapeOf(quote.text), { ...quote, kind: "context" });
  }
  const lines = [...kinds.values()];
  return [
    ...lines.filter(({ line }) => (line ?? 0) < faultLine).slice(-LINES_BEFORE),
    ...lines.filter(({ line }) => (line ?? 0) > faultLine).slice(0, LINES_AFTER),
  ];
}

/** The first fault and the evidence, with what led up to the fault and what followed it. One entry for each place. */
export function linesToQuote(analysis: Analysis): PlacedLine[] {
  const { timeline, verdict } = analysis;
  if (!verdict.fault) return [];
  const { file, line, text } = verdict.fault;
  const placed = (quote: Quote, kind: ExcerptLine["kind"]): PlacedLine => {
    const printer = timeline.observations.find(
      ({ log, meaning }) => log.file === quote.file && meaning.raised.line === quote.line,
    );
    return { ...quote, kind, rank: printer?.rank ?? null };
  };
  const evidence = rankCauses(evidenceOf(analysis))
    .causes.slice(0, CAUSES_QUOTED)
    .flatMap((cause) => cause.evidence);
  const log = timeline.logs.find((each) => each.file === file);
  const lines = [
    placed({ file, line, text }, "fault"),
    ...evidence.map((quote) => placed(quote, "evidence")),
    ...(log && line !== null ? [...stepsBefore(log, line), ...failuresAround(log, timeline.observations, line)] : []),
  ];
  return lines.filter((one, index) => lines.findIndex((to) => to.file === one.file && to.line === one.line) === index);
}
