// Turns the arguments of `compare` into runs.
import type { Evidence } from "../../causes/evidence.js";
import type { Environment } from "../../environment/facts.js";
import type { DumpedConfig } from "../../frameworks/framework.js";
import { readVersionDumps } from "../../logs/dumps/versions.js";
import { type FoundLogs, findLogs } from "../../sources/index.js";
import { type Analysis, analyse, type DiagnoseOptions, evidenceOf } from "../analyse.js";
import type { ResolvedPart } from "../event.js";
import type { Judgement } from "../judge.js";
import { readLogs } from "../read-logs.js";
import { inFilesOnDisk } from "../rotated-lines.js";
import { jobsIn } from "../run-folder-evidence.js";

/** One run that takes part in a comparison. */
export interface Entrant {
  name: string;
  judgement: Judgement;
  evidence: Evidence[];
  parts: ResolvedPart[];
  environment: Environment | undefined;
  config: DumpedConfig | null;
}

function lastRun(name: string, analysis: Analysis): Entrant {
  const { judgement, timeline, environments, configDump, logs } = analysis;
  const { fault, evidence } = inFilesOnDisk({ fault: judgement.fault, evidence: evidenceOf(analysis) }, logs);
  const [environment] = environments;
  return { name, judgement: { ...judgement, fault }, evidence, parts: timeline.parts, environment, config: configDump };
}

/** Runs that no banner sets apart share their version lists, which then go to them in order, or to none. */
function environmentAmong(judgement: Judgement, all: readonly Judgement[]): Environment | undefined {
  const part = judgement.first?.part;
  if (!part) return undefined;
  const sharing = all.filter(({ first }) => first?.part.run === part.run);
  const environments = readVersionDumps(part.run.versionLines, part.file);
  if (environments.length === sharing.length) return environments[sharing.indexOf(judgement)];
  return environments.length === 1 ? environments[0] : undefined;
}

function everyRun(name: string, analysis: Analysis): Entrant[] {
  const judgements = [...analysis.earlier.map(({ judgement }) => judgement), analysis.judgement];
  return judgements.map((judgement, index) => {
    const part = judgement.first?.part;
    const { fault, evidence } = inFilesOnDisk({ fault: judgement.fault, evidence: judgement.evidence }, analysis.logs);
    const own = { name: `${name}, run ${index + 1}`, judgement: { ...judgement, fault }, evidence };
    if (!part && judgement === analysis.judgement) return { ...lastRun(name, analysis), ...own };
    const config = part?.run.configDump ? { ...part.run.configDump, file: part.file } : null;
    return { ...own, parts: part ? [part] : [], environment: environmentAmong(judgement, judgements), config };
  });
}

/** The jobs in a folder, or else the runs in one job's logs. */
async function expanded(path: string, found: FoundLogs, options: DiagnoseOptions): Promise<Entrant[]> {
  const keptOpen = { ...found, close: (): void => {} };
  const jobs = found.logs.length > 1 ? jobsIn((await readLogs(found.logs, options)).logs) : [];
  if (jobs.length < 2) return everyRun(path, await analyse(keptOpen, options));
  const entrants: Entrant[] = [];
  for (const job of jobs) {
    const files = new Set(job.logs.flatMap(({ pieces }) => pieces.map(({ file }) => file)));
    const logs = found.logs.filter(({ name }) => files.has(name));
    entrants.push(lastRun(job.name, await analyse({ ...keptOpen, logs, others: [] }, options)));
  }
  return entrants;
}

/** Each path stands for its last run. A single path stands for all that it holds. */
export async function entrantsOf(paths: readonly string[], options: DiagnoseOptions): Promise<Entrant[]> {
  const entrants: Entrant[] = [];
  for (const path of paths) {
    const found = await findLogs([path]);
    if (paths.length === 1) return expanded(path, found, options).finally(() => found.close());
    entrants.push(lastRun(path, await analyse(found, options)));
  }
  return entrants;
}
