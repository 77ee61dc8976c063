import type { Proof } from "../proof/proof.js";
import { rankCauses } from "../verdict/ranking.js";
import { type Analysis, conclude, type DiagnoseOptions, evidenceOf } from "./analyse.js";

const CONFIGURED_FRAMEWORK = /\b(?:mm(?:cv|engine|seg|det|det3d)|det3d|paddleseg|ultralytics)[\\/]/;

/** Checks the config, on disk or dumped in the log, against the candidate causes. */
export async function configEvidence(analysis: Analysis, options: DiagnoseOptions): Promise<Proof> {
  const { verdict, configDump, logs } = analysis;
  const { causes } = rankCauses(evidenceOf(analysis));
  const candidates = causes.map(({ id }) => id);
  const hasConfig = verdict.fault?.stack.some(({ path }) => CONFIGURED_FRAMEWORK.test(path)) === true;
  const mayBeLabels = hasConfig && candidates.includes("data.label-out-of-range");
  // The evaluator takes longer to load than a small log takes to read.
  if (options.config === undefined && !configDump && !mayBeLabels) return {};
  const { prove } = await import("../proof/config.js");
  const { fault, first } = verdict;
  let isAnnounced = false;
  const { settle, ...proof } = await prove({
    candidates,
    fault: fault && {
      message: first?.meaning.raised.message ?? fault.text,
      frames: fault.stack,
      phase: fault.phase,
    },
    dump: configDump,
    configFile: options.config,
    cfgOptions: options.cfgOptions,
    logs: [...new Set(logs.map(({ root }) => root))],
    jobs: options.jobs,
    onProgress: (activity: string, fraction: number): void => {
      if (!isAnnounced) options.onVerdict?.(conclude(analysis));
      isAnnounced = true;
      options.onProgress?.(activity, fraction);
    },
  });
  const purpose =
    causes[0]?.certainty === "confirmed" ? "to find the files at fault" : "to settle it against the labels";
  return { ...proof, next: settle ? [`${purpose}: \`${settle}\``] : [] };
}
