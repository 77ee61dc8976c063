// What is said of all the jobs in a folder together. It is loaded only where there are several.

import { advise } from "../advice/advise.js";
import type { Overview } from "../advice/diagnosis.js";
import { factsOf } from "../advice/facts.js";
import type { Rule } from "../rules/rule.js";
import { rankCauses } from "../verdict/ranking.js";
import type { RankedCause } from "../verdict/results.js";
import { lastRunOf } from "../verdict/runs.js";
import { judge } from "../verdict/verdict.js";
import { environmentsOf } from "./environments.js";
import { groupsOf } from "./job-groups.js";
import { type JudgedJob, judgedJob } from "./judged-jobs.js";
import { type RecordedJob, recordedEndings } from "./run-folders.js";
import { suspectHostsOf } from "./suspect-hosts.js";
import { versionEvidence } from "./version-evidence.js";

async function causesOf({ verdict, timeline }: JudgedJob): Promise<RankedCause[]> {
  const environments = environmentsOf(timeline);
  const { evidence = [] } = await versionEvidence(verdict, environments, {});
  return advise(rankCauses([...verdict.evidence, ...evidence]).causes, verdict, factsOf(verdict, environments));
}

export async function overviewOf(jobs: readonly RecordedJob[], rules: readonly Rule[]): Promise<Overview> {
  const judged = jobs.map((job) => {
    const timeline = job.judged?.timeline ?? lastRunOf(job.logs, rules);
    return judgedJob(job, timeline, job.judged?.verdict ?? judge(timeline, { outside: [recordedEndings(job)] }));
  });
  return {
    jobs: judged.map(({ brief }) => brief),
    groups: await groupsOf(judged, causesOf),
    suspectHosts: suspectHostsOf(judged),
  };
}
