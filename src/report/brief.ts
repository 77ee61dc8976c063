// What a second opinion is asked on: the bug report, and the whole of the first fault.
import { chainOf } from "../parse/record.js";
import { draftReport, redacted } from "./report.js";
import type { Report, StackEntry } from "./result.js";
import { frameEntry } from "./stacks.js";
import type { Survey } from "./survey.js";

export interface BriefForOpinion extends Report {
  /** The first fault and each exception behind it, with every line and frame that was kept. */
  exceptions: { message: string; stack: StackEntry[] }[];
}

export function briefFor(survey: Survey): BriefForOpinion {
  const { first } = survey.analysis.verdict;
  const chain = first ? chainOf(first.record) : [];
  const exceptions = chain.map(({ message, frames }, index) => ({
    message,
    // A kernel's assertion has no frames of its own, but the verdict has found those that go with it.
    stack: (index === 0 && frames.length === 0 ? (survey.diagnosis.firstFault?.stack ?? []) : frames).map(frameEntry),
  }));
  return redacted({ ...draftReport(survey), exceptions }, survey);
}
