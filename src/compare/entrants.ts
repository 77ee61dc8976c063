// Turns the arguments of `compare` into runs.
import type { Evidence } from "../causes/evidence.js";
import { type AnalyseOptions, type Analysis, analyse, evidenceOf, readWithRules } from "../diagnose/analyse.js";
import { inFilesOnDisk } from "../diagnose/rotated-lines.js";
import { jobsIn } from "../diagnose/run-folders.js";
import type { Environment } from "../environment/facts.js";
import type { DumpedConfig } from "../frameworks/framework.js";
import { readVersionDumps } from "../parse/dumps/versions.js";
import type { Rulebook } from "../rules/rulebook.js";
import { type FoundLogs, findLogs } from "../sources/index.js";
import type { RunLog } from "../verdict/observation.js";
import type { Verdict } from "../verdict/verdict.js";

type Options = AnalyseOptions & { rulebook: Rulebook };

/** One run that takes part in a comparison. */
export interface Entrant {
  name: string;
  verdict: Verdict;
  evidence: Evidence[];
  logs: RunLog[];
  environment: Environment | undefined;
  config: DumpedConfig | null;
}

function lastRun(name: string, analysis: Analysis): Entrant {
  const { verdict, timeline, environments, configDump, logs } = analysis;
  const { fault, evidence } = inFilesOnDisk({ fault: verdict.fault, evidence: evidenceOf(analysis) }, logs);
  const [environment] = environments;
  return { name, verdict: { ...verdict, fault }, evidence, logs: timeline.logs, environment, config: configDump };
}

/** Runs that no banner sets apart share their version lists, which then go to them in order, or to none. */
function environmentAmong(verdict: Verdict, all: readonly Verdict[]): Environment | undefined {
  const log = verdict.first?.log;
  if (!log) return undefined;
  const sharing = all.filter(({ first }) => first?.log.run === log.run);
  const environments = readVersionDumps(log.run.versionLines, log.file);
  if (environments.length === sharing.length) return environments[sharing.indexOf(verdict)];
  return environments.length === 1 ? environments[0] : undefined;
}

function everyRun(name: string, analysis: Analysis): Entrant[] {
  const verdicts = [...analysis.earlier.map(({ verdict }) => verdict), analysis.verdict];
  return verdicts.map((verdict, index) => {
    const log = verdict.first?.log;
    const { fault, evidence } = inFilesOnDisk({ fault: verdict.fault, evidence: verdict.evidence }, analysis.logs);
    const own = { name: `${name}, run ${index + 1}`, verdict: { ...verdict, fault }, evidence };
    if (!log && verdict === analysis.verdict) return { ...lastRun(name, analysis), ...own };
    const config = log?.run.configDump ? { ...log.run.configDump, file: log.file } : null;
    return { ...own, logs: log ? [log] : [], environment: environmentAmong(verdict, verdicts), config };
  });
}

/** The jobs in a folder, or else the runs in one job's logs. */
async function expanded(path: string, found: FoundLogs, options: Options): Promise<Entrant[]> {
  const { rules } = options.rulebook;
  const { histories = [] } = found;
  const keptOpen = { ...found, close: (): void => {} };
  const jobs =
    found.logs.length + histories.length > 1 ? jobsIn((await readWithRules(found, options)).logs, rules) : [];
  if (jobs.length < 2) return everyRun(path, await analyse(keptOpen, options));
  const entrants: Entrant[] = [];
  for (const job of jobs) {
    const files = new Set(job.logs.flatMap(({ pieces }) => pieces.map(({ file }) => file)));
    const logs = found.logs.filter(({ name }) => files.has(name));
    const written = job.logs.flatMap(({ runs }) => runs.at(-1)?.histories ?? []).flatMap((history) => history.files);
    const own = histories.filter(({ file }) => written.includes(file));
    entrants.push(lastRun(job.name, await analyse({ ...keptOpen, logs, histories: own, others: [] }, options)));
  }
  return entrants;
}

/** Each path stands for its last run. A single path stands for all that it holds. */
export async function entrantsOf(paths: readonly string[], options: Options): Promise<Entrant[]> {
  const entrants: Entrant[] = [];
  for (const path of paths) {
    const found = await findLogs([path]);
    if (paths.length === 1) return expanded(path, found, options).finally(() => found.close());
    entrants.push(lastRun(path, await analyse(found, options)));
  }
  return entrants;
}
