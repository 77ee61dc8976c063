import { advise } from "../advice/advise.js";
import { retryAfter } from "../advice/retry.js";
import { briefOf } from "../advice/summary.js";
import type { DiagnoseOptions } from "../diagnose/analyse.js";
import { withoutSuspects } from "../diagnose/credentials.js";
import type { Environment } from "../environment/facts.js";
import { environmentRows } from "../environment/rows.js";
import { InputError } from "../errors.js";
import { hostsOf } from "../proof/recurrence/hosts.js";
import { recurrenceOf } from "../proof/recurrence/pattern.js";
import { trialOf } from "../proof/recurrence/trial.js";
import { loadRulebook, rulebookNotes } from "../rules/rulebook.js";
import { rankCauses } from "../verdict/ranking.js";
import { differencesIn, type Settings } from "./differences.js";
import { type Entrant, entrantsOf } from "./entrants.js";
import { overlayOf } from "./overlay.js";
import type { ComparedRun, Comparison } from "./result.js";

function versionsOf(environment: Environment | undefined): string | null {
  const [framework] = environment?.frameworks ?? [];
  const cuda = framework?.cuda ?? environment?.toolkit?.version;
  const texts = [framework?.version && `${framework.name} ${framework.version}`, cuda && `CUDA ${cuda}`];
  return texts.filter(Boolean).join(", ") || null;
}

function rowOf({ name, verdict, evidence, logs, environment }: Entrant): ComparedRun {
  const brief = briefOf(name, { ...verdict, evidence });
  return { ...brief, reach: verdict.reach, hosts: hostsOf(logs).hosts, versions: versionsOf(environment) };
}

/** The parsers are loaded only if there are two dumps to compare. */
async function configsOf(entrants: readonly Entrant[]): Promise<Settings[]> {
  if (entrants.filter(({ config }) => config).length < 2) return [];
  const { flattenDump } = await import("../frameworks/config-summary.js");
  const configs: Settings[] = [];
  for (const { config } of entrants) configs.push(config ? await flattenDump(config) : new Map());
  return configs;
}

/**
 * Sets runs side by side and finds the pattern in their failures. Each path is a run's log or folder; a single path
 * stands for all the runs or jobs that it holds. Throws InputError if that makes fewer than two.
 */
export async function compare(paths: readonly string[], options: DiagnoseOptions = {}): Promise<Comparison> {
  const rulebook = await loadRulebook(options.rules);
  const entrants = await entrantsOf(paths, { ...options, rulebook });
  if (entrants.length < 2) {
    throw new InputError(`${paths[0] ? `${paths[0]}: holds only one run; ` : ""}name at least two runs to compare`);
  }
  const trials = entrants.flatMap(({ verdict, logs, evidence }) => trialOf(verdict, logs, evidence) ?? []);
  const recurrence = recurrenceOf(trials);
  const { evidence, ...pattern } = recurrence;
  const haveOneCause = trials.length === 1 || recurrence.pattern !== "unrelated";
  const ranked = rankCauses(haveOneCause ? [...trials.flatMap((trial) => trial.evidence), ...evidence] : []).causes;
  const failed = entrants.findLast(({ verdict }) => verdict.outcome === "failed");
  const causes = failed ? advise(ranked, failed.verdict) : [];
  const outcomes = entrants.map(({ verdict }) => verdict.outcome);
  const environments = entrants.map(({ environment }) => new Map(environment && environmentRows(environment)));
  return withoutSuspects({
    schemaVersion: 1,
    ...pattern,
    runs: entrants.map(rowOf),
    causes,
    retry: haveOneCause ? retryAfter(recurrence, causes) : null,
    overlay: overlayOf(entrants.map(({ logs }) => logs)),
    differences: {
      environment: differencesIn(environments, outcomes),
      config: differencesIn(await configsOf(entrants), outcomes, "not set"),
    },
    notes: rulebookNotes(rulebook),
  });
}
