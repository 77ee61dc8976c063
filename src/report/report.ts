import manifest from "../../package.json" with { type: "json" };
import type { Brief, Diagnosis } from "../advice/diagnosis.js";
import type { Analysis } from "../diagnose/analyse.js";
import { inFilesOnDisk } from "../diagnose/rotated-lines.js";
import type { Basis } from "../proof/proof.js";
import { FIXED_FIELDS, redactData } from "../redact/data.js";
import type { FirstFault, Remark } from "../verdict/results.js";
import { curvesToPlot } from "./curve.js";
import { linesToQuote, type PlacedLine } from "./excerpts.js";
import { lanesOf } from "./lanes.js";
import type { Excerpt, Report } from "./result.js";
import {
  configOf,
  printedCommand,
  printedEnvironments,
  recordedCommand,
  recordedEnvironment,
  recordOf,
} from "./setup.js";
import { withShortPaths } from "./short-paths.js";
import { foldNativeStack, foldStack } from "./stacks.js";
import { type Survey, type SurveyOptions, survey } from "./survey.js";

export interface ReportOptions extends SurveyOptions {
  /** Draws the bad masks, which are the user's data. */
  thumbnails?: boolean;
}

const KEPT = new Set([...FIXED_FIELDS, "axis", "version", "png"]);

/** An error that a run survives is often about one sample, and quotes it. Its type is enough. */
function withoutMessage(remark: Remark): Remark {
  const type = /^[\w.]*(?:Error|Exception|Warning)\b/.exec(remark.text)?.[0] ?? "an error";
  return { ...remark, summary: type, text: type };
}

/** Whatever is printed below an exception reads as more of its message, and that may be a sample. */
function withoutDetails(fault: FirstFault | null): FirstFault | null {
  return fault && { ...fault, details: [] };
}

export function withoutSamples(diagnosis: Diagnosis): Diagnosis {
  const { firstFault, survived, earlierRuns, jobs } = diagnosis;
  const inBrief = (brief: Brief): Brief => ({ ...brief, fault: withoutDetails(brief.fault) });
  return {
    ...diagnosis,
    firstFault: withoutDetails(firstFault),
    survived: survived.map(withoutMessage),
    earlierRuns: earlierRuns.map(inBrief),
    jobs: jobs.map(inBrief),
  };
}

function byFile(lines: readonly PlacedLine[]): Excerpt[] {
  return [...new Set(lines.map(({ file }) => file))].map((name) => ({
    file: name,
    lines: lines
      .filter(({ file }) => file === name)
      .map(({ file: _, ...line }) => line)
      .sort((a, b) => (a.line ?? 0) - (b.line ?? 0)),
  }));
}

const basisOf = ({ proofs }: Analysis): Basis | undefined => proofs.find((proof) => proof.basis)?.basis;

/** Not yet redacted, and without thumbnails. */
export function draftReport({ analysis, commands, diagnosis: whole }: Survey): Report {
  const diagnosis = withoutSamples(whole);
  const basis = basisOf(analysis);
  const scans = basis?.scans ?? [];
  const record = recordOf(analysis);
  return {
    version: manifest.version,
    diagnosis,
    stack: foldStack(diagnosis.firstFault?.stack ?? []),
    nativeStack: foldNativeStack(diagnosis.firstFault?.nativeStack ?? []),
    command: record ? recordedCommand(record) : printedCommand(analysis, commands),
    environments: [...(record ? recordedEnvironment(record) : []), ...printedEnvironments(analysis)],
    config: configOf(basis),
    lanes: lanesOf(analysis),
    curves: curvesToPlot(analysis),
    excerpts: byFile(inFilesOnDisk(linesToQuote(analysis), analysis.logs)),
    datasets: scans.map(({ result: { name, summary, distribution } }) => ({ name, summary, distribution })),
    thumbnails: [],
  };
}

export function redacted<T extends Report>(draft: T, { redactor }: Survey): T {
  return redactData(withShortPaths(draft), redactor, KEPT);
}

/** The bug report for the logs in files, folders and archives, redacted. Throws InputError if it cannot be made. */
export async function buildReport(paths: readonly string[], options: ReportOptions = {}): Promise<Report> {
  const surveyed = await survey(paths, options);
  const scans = basisOf(surveyed.analysis)?.scans ?? [];
  const thumbnails = options.thumbnails ? await (await import("./thumbnails.js")).thumbnailsOf(scans) : [];
  return redacted({ ...draftReport(surveyed), thumbnails }, surveyed);
}
