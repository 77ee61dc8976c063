// What the Markdown and the HTML report word alike.

import { basename } from "node:path";
import type { Diagnosis } from "../advice/diagnosis.js";
import type { Finding } from "../causes/finding.js";
import { placeOf } from "../config/config.js";
import type { Report } from "../report/result.js";
import { counted, grouped } from "../text/words.js";
import type { FirstFault, Remark } from "../verdict/results.js";
import { placeText, rankText } from "./diagnosis.js";

export const SHOWN_CAUSES = 3;
export const NO_COMMAND = "The logs do not show the command.";
export const NO_ENVIRONMENT =
  "The logs do not list the environment. `firstfault env` reads it, on the machine that ran the job.";

const SHOWN_ITEMS = 6;
const SHOWN_FINDINGS = 12;
const SHOWN_EXAMPLES = 3;

/** The first few, and how many more there are. */
export function some(texts: readonly string[], most = SHOWN_ITEMS, total = texts.length): string[] {
  const shown = texts.slice(0, most);
  return shown.length > 0 && total > shown.length ? [...shown, `and ${grouped(total - shown.length)} more`] : shown;
}

/** Advice often ends in a command of ours. This puts it between backticks, as other code is. */
export function withCommandMarked(text: string): string {
  return text.replace(/: (firstfault [^`]+)$/, ": `$1`");
}

/** Where the fault is, and whose words these are if the guilty rank printed none. */
export function faultPlace(fault: FirstFault): string {
  const { printedBy, ranks } = fault;
  const isWitnessed = printedBy !== null && ranks.length > 0 && !ranks.includes(printedBy);
  return placeText(fault) + (isWitnessed ? ` · as rank ${printedBy} saw it` : "");
}

/** A name from the code, such as "torch.load", is left as it is. */
export function capitalised(text: string): string {
  return text.replace(/^[a-z]+(?=[ ,:]|$)/, (word) => word.charAt(0).toUpperCase() + word.slice(1));
}

export function titleOf({ outcome, causes, summary }: Diagnosis): string {
  const text = (outcome === "failed" && causes[0]?.headline) || summary;
  return capitalised(text);
}

/** A report of several jobs goes on to one of them in full. */
export function shownJobTitle({ outcome }: Diagnosis): string {
  return outcome === "failed" ? "The latest job that failed" : "The latest job";
}

function remarkText({ summary, count, ranks, file, line }: Remark): string {
  const times = count > Math.max(1, ranks.length) ? `${grouped(count)} times` : "";
  return `${summary} (${[rankText(ranks) || placeOf({ file: basename(file), line }), times].filter(Boolean).join(", ")})`;
}

/** The rest of a diagnosis, as lists under their titles. None is empty. */
export function asidesOf(diagnosis: Diagnosis): [title: string, items: string[]][] {
  const { followed, harmless, survived, earlierRuns, notes, next } = diagnosis;
  const lists: [string, string[]][] = [
    ["What followed", followed.map(remarkText)],
    ["Harmless", harmless.map(remarkText)],
    ["Errors that the run survived", survived.map(remarkText)],
    ["Earlier runs", earlierRuns.toReversed().map(({ name, summary }) => `${name}: ${summary}`)],
    ["Notes", notes],
    ["Next", next],
  ];
  return lists.filter(([, items]) => items.length > 0).map(([title, items]) => [title, some(items)]);
}

/** Worst first. That the log holds credentials is for its owner to hear, not for the public. */
export function findingsOf({ findings }: Diagnosis): Finding[] {
  return (["error", "warning", "note"] as const)
    .flatMap((worst) => findings.filter(({ severity, rule }) => severity === worst && rule !== "log-holds-credentials"))
    .slice(0, SHOWN_FINDINGS);
}

export function examplesOf({ examples, count }: Finding): string[] {
  const texts = examples.map((example) => placeOf(example) + (example.detail ? ` (${example.detail})` : ""));
  return some(texts, SHOWN_EXAMPLES, count);
}

export function colophon({ version, diagnosis: { files } }: Report): string {
  const lines = files.read.reduce((sum, file) => sum + file.lines, 0);
  const skipped = files.skipped.length > 0 ? `; ${grouped(files.skipped.length)} skipped` : "";
  return (
    `Written by firstfault ${version} from ${counted(lines, "line")} in ${counted(files.read.length, "file")}${skipped}. ` +
    "Secrets that it recognised are removed, and users, hosts and addresses have pseudonyms."
  );
}
