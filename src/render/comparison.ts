import type { ComparedRun, Comparison, Difference } from "../compare/result.js";
import { printable } from "../text/printable.js";
import { clipped, epochText, grouped, ranges } from "../text/words.js";
import { RETRY_ADVICE } from "./cause.js";
import { renderOpenCauses, shownFixes } from "./diagnosis.js";
import { renderOverlay } from "./sketch.js";
import { labelled, type Style, wrap } from "./style.js";

interface Column {
  title: string;
  cell: (run: ComparedRun) => string;
}

const FRAMEWORK = /[\\/](?:torch|paddle)[\\/]/;
const GAP = "  ";
const SHOWN_DIFFERENCES = 12;
const LONGEST_VALUE = 60;
const LONGEST_MESSAGE = 44;

function faultCell({ outcome, fault }: ComparedRun): string {
  if (!fault) return outcome === "finished" ? "finished" : "no fault seen";
  const message = fault.text.replace(/^(?:\[[^\]]*\] ?|what\(\): +|[\w.]*(?:Runtime|Accelerator)Error: )+/, "");
  return clipped(message, LONGEST_MESSAGE);
}

function stepCell({ fault, reach }: ComparedRun): string {
  const { step = null, epoch = null } = fault ?? reach ?? {};
  return [step === null ? "" : grouped(step), epoch === null ? "" : `epoch ${epochText(epoch)}`]
    .filter(Boolean)
    .join(", ");
}

function frameCell({ fault }: ComparedRun): string {
  const frame = fault?.frame ?? fault?.stack.findLast(({ path }) => !FRAMEWORK.test(path)) ?? fault?.stack.at(-1);
  return frame ? `${frame.path.replace(/^.*[\\/]/, "")}${frame.line === null ? "" : `:${frame.line}`}` : "";
}

const COLUMNS: Column[] = [
  { title: "fault", cell: faultCell },
  { title: "step", cell: stepCell },
  { title: "frame", cell: frameCell },
  { title: "rank", cell: ({ fault }) => clipped(ranges(fault?.ranks ?? []), 12) },
  { title: "host", cell: ({ fault, hosts }) => (fault ? (fault.host ?? "") : clipped(hosts.join(), 20)) },
  { title: "versions", cell: ({ versions }) => versions ?? "" },
];

const oneLine = (text: string): string => printable(text).replaceAll("\n", " ");

/** A table where it fits, and else a block for each run. The runs are numbered, since their paths are long. */
function renderRuns(runs: readonly ComparedRun[], style: Style): string[] {
  const columns = COLUMNS.filter(({ cell }) => runs.some((run) => cell(run) !== ""));
  const rows = [
    ["run", ...columns.map(({ title }) => title)],
    ...runs.map((run, index) => [`${index + 1}`, ...columns.map(({ cell }) => oneLine(cell(run)) || "-")]),
  ];
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const [head = "", ...body] = rows.map(
    (row) =>
      GAP +
      row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join(GAP)
        .trimEnd(),
  );
  const names = runs.map(({ name, cause }, index) =>
    labelled(`run ${index + 1}`, [cause ? `${name}: ${cause}` : name], style),
  );
  if ([head, ...body].every((line) => line.length <= style.width))
    return [style.dim(head), ...body, "", ...names.flat()];
  return runs.flatMap((run, index) => {
    const cells = columns.flatMap(({ title, cell }) =>
      cell(run) ? `${title === "fault" || title === "versions" ? "" : `${title} `}${cell(run)}` : [],
    );
    return [...(names[index] ?? []), ...labelled("", [cells.join(" · ")], style)];
  });
}

function differenceText({ key, values, setsFailuresApart }: Difference): string {
  const texts = [...new Set(values)].flatMap((value) => {
    const runs = values.flatMap((each, index) => (each === value ? index + 1 : []));
    return value === null
      ? []
      : `${clipped(value, LONGEST_VALUE)} (${runs.length > 1 ? "runs" : "run"} ${ranges(runs)})`;
  });
  return `${key}: ${texts.join(" | ")}${setsFailuresApart ? ", which sets the failed runs apart" : ""}`;
}

function differenceTexts(differences: readonly Difference[]): string[] {
  const more = differences.length - SHOWN_DIFFERENCES;
  const texts = differences.slice(0, SHOWN_DIFFERENCES).map(differenceText);
  return more > 0 ? [...texts, `and ${grouped(more)} more; --json lists them all`] : texts;
}

function renderCauses({ causes, retry }: Comparison, style: Style): string[] {
  const [best] = causes;
  const retryLines = labelled("retry", retry ? [RETRY_ADVICE[retry]] : [], style);
  if (!best) return retryLines;
  const fixes = labelled("fix", shownFixes(best), style);
  return best.certainty === "confirmed"
    ? [...labelled("cause", [`${best.id} (confirmed): ${best.headline}`], style), ...fixes, ...retryLines]
    : [...fixes, ...retryLines, "", ...renderOpenCauses(causes, style)];
}

export function renderComparison(comparison: Comparison, style: Style): string[] {
  const { pattern, summary, runs, differences } = comparison;
  const failed = runs.filter(({ outcome }) => outcome === "failed").length;
  const colour = failed > 0 ? style.red : style.green;
  return [
    ...wrap(failed > 1 ? `${pattern}: ${summary}` : summary, style.width).map((line) => style.bold(colour(line))),
    "",
    ...renderRuns(runs, style),
    ...renderOverlay(comparison.overlay, style),
    ...labelled("differs", differenceTexts(differences.environment), style),
    ...labelled("config", differenceTexts(differences.config), style),
    ...renderCauses(comparison, style),
    ...labelled("note", comparison.notes, style),
  ];
}
