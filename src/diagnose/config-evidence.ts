import type { Fault } from "../proof/fault.js";
import type { Proof } from "../proof/proof.js";
import { runsIn, showsConfig } from "../proof/stack-fit.js";
import { shellWord } from "../text/words.js";
import { rankCauses } from "../verdict/ranking.js";
import type { Candidate } from "../verdict/results.js";
import type { Verdict } from "../verdict/verdict.js";
import { type Analysis, conclude, type DiagnoseOptions, evidenceOf } from "./analyse.js";

const READS_ROWS = /\bdatasets[\\/](?:arrow_dataset\.py|packaged_modules[\\/](?:json|csv|parquet|arrow)\b)/;

/** A reader's own complaint is often the cause of the exception that is judged, or wrapped by it. */
function withWholeChain(fault: Fault, { first }: Verdict): Fault {
  const links = first?.links.map(({ raised }) => raised.message) ?? [];
  return { ...fault, message: [fault.message, ...links].join("\n") };
}

/** The options that would settle it for a script without a config. */
function dataOptionsFor([best]: readonly Candidate[], { frames }: Fault): string | undefined {
  if (best?.id === "data.index-out-of-range" && runsIn("huggingface", frames)) return "--data ROWS --model DIR";
  if (frames.some(({ path }) => READS_ROWS.test(path))) {
    if (best?.id === "data.corrupt-file") return "--data ROWS";
    if (best?.id === "data.invalid-values" && runsIn("huggingface", frames)) return "--data ROWS --model DIR";
  }
  return best?.id === "data.label-out-of-range" && best.certainty !== "confirmed"
    ? "--data PATH --classes N"
    : undefined;
}

/** Checks the config, on disk or dumped in the log, and the data against the candidate causes. */
export async function configEvidence(analysis: Analysis, options: DiagnoseOptions): Promise<Proof[]> {
  const { verdict, configDump } = analysis;
  const { causes } = rankCauses(evidenceOf(analysis));
  const candidates = causes.map(({ id }) => id);
  const fault: Fault | null = verdict.fault && {
    message: verdict.first?.meaning.raised.message ?? verdict.fault.text,
    frames: verdict.fault.stack,
    phase: verdict.fault.phase,
  };
  const logs = [...new Set(analysis.logs.map(({ root }) => root))];
  let isAnnounced = false;
  const onProgress = (activity: string, fraction: number): void => {
    if (!isAnnounced) options.onVerdict?.(conclude(analysis));
    isAnnounced = true;
    options.onProgress?.(activity, fraction);
  };
  const data = [options.data ?? []].flat();
  const hasData = data.length > 0 || options.model !== undefined;
  const hasConfig = showsConfig(fault?.frames ?? []);
  const proofs: Proof[] = [];
  const wanted = fault && !hasConfig ? dataOptionsFor(causes, fault) : undefined;
  let settle = wanted ? `firstfault diagnose ${logs.map(shellWord).join(" ")} ${wanted}` : null;
  // The evaluator takes longer to load than a small log takes to read.
  if (options.config !== undefined || configDump || (hasConfig && candidates.includes("data.label-out-of-range"))) {
    const { prove } = await import("../proof/config.js");
    const { config: configFile, cfgOptions, jobs, python, model } = options;
    const proof = await prove({
      candidates,
      fault,
      dump: configDump,
      configFile,
      cfgOptions,
      logs,
      jobs,
      python,
      model,
      onProgress,
    });
    proofs.push(proof);
    settle = proof.settle;
  }
  if (hasData) {
    const { proveFromData } = await import("../proof/data.js");
    const request = { ...options, data, candidates, fault: fault && withWholeChain(fault, verdict), onProgress };
    return [...proofs, await proveFromData(request)];
  }
  const search = verdict.fault?.samples.length === 1 ? "to find any others like it" : "to find the files at fault";
  const against = wanted?.includes("ROWS") ? "rows" : "labels";
  const purpose = causes[0]?.certainty === "confirmed" ? search : `to settle it against the ${against}`;
  return [...proofs, { next: settle ? [`${purpose}: \`${settle}\``] : [] }];
}
