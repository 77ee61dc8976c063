import type { Evidence } from "../causes/evidence.js";
import type { Finding } from "../causes/finding.js";
import type { Environment } from "../environment/facts.js";
import type { ConfigDump } from "../logs/dumps/config.js";
import { readVersionDumps } from "../logs/dumps/versions.js";
import type { LogSummary } from "../logs/read-log.js";
import type { FoundLogs } from "../sources/index.js";
import { counted } from "../text/words.js";
import { weighEarlierRuns } from "./compare/earlier.js";
import { credentialFindings, scrubbed, withoutSecrets } from "./credentials.js";
import { type EarlierRun, earlierRuns } from "./earlier-runs.js";
import { weighEnvironments } from "./environment-evidence.js";
import { judgeWithSideFiles } from "./hangs/side-files.js";
import { currentParts, type Job } from "./jobs.js";
import type { Judgement } from "./judge.js";
import type { Basis } from "./proof.js";
import { rankCauses, retryFor } from "./ranking.js";
import { type OnProgress, readLogs } from "./read-logs.js";
import type { Brief, Diagnosis } from "./result.js";
import { inFilesOnDisk } from "./rotated-lines.js";
import { jobsIn, judgeJob, withRunFolder } from "./run-folder-evidence.js";
import { buildTimeline, type Timeline } from "./timeline.js";
import { briefOf, nextSteps, summaryOf } from "./verdict.js";

export interface DiagnoseOptions {
  /** The run's config. It and its data are checked against the causes that the log leaves open. */
  config?: string;
  /** Overrides of that config, as `key=value`. */
  cfgOptions?: readonly string[];
  /** Threads for reading. */
  jobs?: number;
  /** Gets what the logs alone say, just before a scan of the dataset starts. */
  onVerdict?: (diagnosis: Diagnosis) => void;
  /** Hears of long work, for a progress display. */
  onProgress?: OnProgress;
}

/** What a check adds to a diagnosis. */
export interface Addition {
  evidence?: Evidence[];
  findings?: Finding[];
  notes?: string[];
  next?: string[];
  basis?: Basis;
}

/** One job with all that was learnt of it. `conclude` turns it into a Diagnosis. */
export interface Analysis {
  logs: LogSummary[];
  timeline: Timeline;
  judgement: Judgement;
  earlier: EarlierRun[];
  environments: Environment[];
  configDump: (ConfigDump & { file: string }) | null;
  additions: Addition[];
  jobs: Brief[];
  files: Diagnosis["files"];
}

const TIMESTAMPED = /\d{8}_\d{6}/;

/** Runs that a trainer names by their start follow one another. Of unrelated jobs, a failed one is the news. */
function jobOfInterest(jobs: readonly Job[], briefs: readonly Brief[]): Job | undefined {
  if (jobs.every(({ name }) => TIMESTAMPED.test(name))) return jobs.at(-1);
  const failed = jobs.filter((_, index) => briefs[index]?.outcome === "failed");
  const modified = ({ logs }: Job): number => Math.max(...logs.map((log) => log.modified ?? 0));
  return (failed.length > 0 ? failed : jobs).toSorted((a, b) => modified(a) - modified(b)).at(-1);
}

function readingNotes(logs: readonly LogSummary[], { parts }: Timeline): string[] {
  const sum = (numbers: number[]): number => numbers.reduce((total, value) => total + value, 0);
  const unread = sum(logs.map(({ skimmed }) => skimmed)) + sum(parts.map(({ run }) => run.dropped));
  const forgotten = Math.max(0, ...logs.map(({ forgottenRuns }) => forgottenRuns));
  return [
    ...logs.flatMap(({ notes }) => notes),
    ...(unread > 0 ? [`${counted(unread, "line")} of kinds that repeat very often were counted but not read`] : []),
    ...(forgotten > 0 ? [`the log also holds ${counted(forgotten, "older run")}`] : []),
  ];
}

function environmentsOf({ parts }: Timeline): Environment[] {
  const dumps = parts.filter(({ run }) => run.versionLines.length > 0);
  const keys = dumps.map(({ run }) => run.versionLines.map(({ text }) => text).join());
  const distinct = dumps.filter((_, index) => keys.indexOf(keys[index] ?? "") === index);
  return distinct.slice(0, 8).flatMap(({ file, run }) => readVersionDumps(run.versionLines, file));
}

export function evidenceOf({ judgement, additions }: Pick<Analysis, "judgement" | "additions">): Evidence[] {
  return judgement.outcome === "failed"
    ? [...judgement.evidence, ...additions.flatMap(({ evidence }) => evidence ?? [])]
    : [];
}

/** Reads the logs and judges the last run of the job that matters. */
export async function analyse(found: FoundLogs, options: DiagnoseOptions = {}): Promise<Analysis> {
  const read = await readLogs(found.logs, options).finally(() => found.close());
  const jobs = jobsIn(withoutSecrets(read.logs));
  const briefs = jobs.length > 1 ? jobs.map((job) => briefOf(job.name, judgeJob(job))) : [];
  const job = jobOfInterest(jobs, briefs);
  const logs = job?.logs ?? [];
  const timeline = buildTimeline(currentParts(logs));
  const { judgement: fromLogs, files } = await judgeWithSideFiles(timeline, found, jobs.length < 2, options.onProgress);
  const { judgement, earlier, recorded } = withRunFolder(job, fromLogs, earlierRuns(logs, timeline));
  const environments = environmentsOf(timeline);
  const candidates = rankCauses(judgement.evidence).causes.map(({ id }) => id);
  const dumped = timeline.parts.find(({ run }) => run.configDump?.text);
  return {
    logs,
    timeline,
    judgement,
    earlier,
    environments,
    configDump: dumped?.run.configDump ? { ...dumped.run.configDump, file: dumped.file } : null,
    additions: [
      weighEnvironments(environments, candidates),
      weighEarlierRuns(earlier, judgement),
      ...recorded,
      { notes: readingNotes(logs, timeline), findings: credentialFindings(read.logs) },
    ],
    jobs: briefs,
    files: {
      read: [...read.logs.flatMap(({ pieces }) => pieces), ...files.read],
      skipped: [...found.skipped, ...read.skipped, ...files.skipped],
    },
  };
}

export function conclude(analysis: Analysis): Diagnosis {
  const { judgement, additions } = analysis;
  const { outcome, fault, followed, harmless, survived, reach } = judgement;
  const { causes, ruledOut } = rankCauses(evidenceOf(analysis));
  const diagnosis: Diagnosis = {
    schemaVersion: 1,
    outcome,
    summary: summaryOf(judgement, causes),
    firstFault: fault,
    causes,
    ruledOut,
    retry: outcome === "failed" ? retryFor(causes) : null,
    findings: additions.flatMap(({ findings }) => findings ?? []),
    followed,
    harmless,
    survived,
    reach,
    next: [...additions.flatMap(({ next }) => next ?? []), ...nextSteps(judgement, causes)],
    notes: [...judgement.notes, ...additions.flatMap(({ notes }) => notes ?? [])],
    earlierRuns: analysis.earlier.map(({ name, judgement: earlier }) => briefOf(name, earlier)),
    jobs: analysis.jobs,
    files: analysis.files,
  };
  return scrubbed(inFilesOnDisk(diagnosis, analysis.logs), analysis.logs, additions);
}
