// One job among many, judged from its logs and its record alone.
import type { Brief } from "../advice/diagnosis.js";
import { briefOf } from "../advice/summary.js";
import { isSystemLog } from "../parse/file-origin.js";
import type { LogSummary } from "../parse/read-log.js";
import { hostsOf, shortHost } from "../proof/recurrence/hosts.js";
import type { Timeline } from "../verdict/observation.js";
import { rankCauses } from "../verdict/ranking.js";
import type { RankedCause } from "../verdict/results.js";
import type { Verdict } from "../verdict/verdict.js";
import type { RecordedJob } from "./run-folders.js";

export interface JudgedJob {
  brief: Brief;
  timeline: Timeline;
  verdict: Verdict;
  best: Pick<RankedCause, "id" | "certainty" | "rules"> | undefined;
  hosts: string[];
  /** How long it ran. */
  seconds: number | null;
}

function recordedSeconds({ record }: RecordedJob): number[] {
  const parts = record?.attempts.at(-1)?.parts ?? [];
  return parts.flatMap(
    ({ started, ending }) => (ending && (Date.parse(ending.time) - Date.parse(started)) / 1000) || [],
  );
}

/** A file with several runs also holds the waits between them, and the hosts of the earlier ones. */
const isOfOneRun = ({ name, runs, forgottenRuns }: LogSummary): boolean =>
  runs.length + forgottenRuns === 1 && !isSystemLog(name);

export function judgedJob(job: RecordedJob, timeline: Timeline, verdict: Verdict): JudgedJob {
  const edges = job.logs.filter(isOfOneRun).flatMap((log) => log.edges ?? []);
  const recorded = recordedSeconds(job);
  const times = recorded.length > 0 ? recorded : edges.flatMap(({ seconds }) => seconds ?? []);
  const hosts = [
    ...hostsOf(timeline.logs.filter(({ file }) => !isSystemLog(file))).hosts,
    ...edges.flatMap((each) => each.hosts),
    ...(job.record?.attempts.at(-1)?.parts ?? []).map(({ host }) => host),
    ...(verdict.fault?.host ? [verdict.fault.host] : []),
  ];
  return {
    brief: briefOf(job.name, verdict),
    timeline,
    verdict,
    best: rankCauses(verdict.evidence).causes[0],
    hosts: [...new Set(hosts.map(shortHost))],
    seconds: times.length > 0 ? Math.round(Math.max(...times)) : null,
  };
}
