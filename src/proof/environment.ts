import { surfacingAs } from "../causes/catalogue.js";
import type { Certainty, Evidence } from "../causes/evidence.js";
import type { Finding } from "../causes/finding.js";
import type { CauseId } from "../causes/ids.js";
import { checkEnvironment } from "../environment/check.js";
import type { Environment } from "../environment/facts.js";

/** A failure inside CUDA, cuDNN or cuBLAS that names no cause has one of these among its candidates. */
const SIGNS_OF_BARE_FAILURE: CauseId[] = [
  "kernel.defect",
  "env.arch-unsupported",
  "env.toolkit-mismatch",
  "env.driver-mismatch",
];

/** The faults of an environment that can surface as such a failure. */
const BEHIND_BARE_FAILURE: CauseId[] = ["env.arch-unsupported", "env.driver-mismatch", "env.extension-abi"];

/** Findings that are mild where all goes well, but the best reading once their symptom has appeared. */
const TELLING_RULES = new Set(["build-older-than-gpu", "cpu-only-build"]);

function canProduce(finding: Finding, cause: CauseId, candidates: readonly CauseId[]): boolean {
  if (candidates.includes(cause) || (finding.severity === "error" && surfacingAs(cause, candidates).length > 0))
    return true;
  const isBare = candidates.length > 1 && candidates.some((candidate) => SIGNS_OF_BARE_FAILURE.includes(candidate));
  return isBare && finding.severity !== "note" && BEHIND_BARE_FAILURE.includes(cause);
}

/** A dump never confirms: nothing proves that it describes the process that failed. */
function strengthOf({ severity, rule }: Finding, isReporters: boolean): Certainty {
  return isReporters && (severity === "error" || TELLING_RULES.has(rule)) ? "likely" : "possible";
}

function evidenceFrom(
  finding: Finding,
  cause: CauseId,
  isReporters: boolean,
  candidates: readonly CauseId[],
): Evidence {
  return {
    cause,
    explains: surfacingAs(cause, candidates),
    stance: "supports",
    strength: strengthOf(finding, isReporters),
    where: finding.examples.map(({ file, line, detail }) => ({ file, line, text: detail ?? "" })),
    because: finding.message,
    fix: finding.fix,
  };
}

/** A bare cuDNN or cuBLAS status is the framework's own, so a build with code for the GPU speaks against that cause. */
function doubts(environment: Environment, findings: readonly Finding[], candidates: readonly CauseId[]): Evidence[] {
  const cause = "env.arch-unsupported";
  const isLibraryStatus = [cause, "env.library-conflict", "memory.gpu-oom"].every((id) =>
    candidates.some((each) => each === id),
  );
  const framework = environment.frameworks.find(({ architectures }) => architectures);
  const isKnown = environment.gpus?.every(({ capability }) => capability);
  if (!isLibraryStatus || !framework || !isKnown || findings.some((finding) => finding.cause === cause)) return [];
  return [
    {
      cause,
      stance: "excludes",
      strength: "likely",
      where: [],
      because: `the ${framework.name} build has code for this GPU`,
    },
  ];
}

/**
 * Runs the checks of `env` on the version dumps of a log. A finding is evidence only for a cause that can produce the
 * symptom, and stays an error only then, so a run that went well gets warnings at most.
 */
export function weighEnvironments(
  environments: readonly Environment[],
  candidates: readonly CauseId[],
): { evidence: Evidence[]; findings: Finding[] } {
  const evidence: Evidence[] = [];
  const findings = new Map<string, Finding>();
  // In a thread, the first list with a framework or a GPU is the reporter's; later ones may be anybody's.
  const described = environments.filter(({ frameworks, gpus }) => frameworks.length > 0 || gpus);
  for (const environment of environments) {
    const isReporters = environment === described.find(({ at }) => at?.file === environment.at?.file);
    const found = checkEnvironment(environment);
    if (described.length === 1) evidence.push(...doubts(environment, found, candidates));
    for (const finding of found) {
      const { cause, message, severity } = finding;
      if (findings.has(message)) continue;
      const explains = cause !== null && canProduce(finding, cause, candidates);
      if (explains) evidence.push(evidenceFrom(finding, cause, isReporters, candidates));
      const staysError = explains && isReporters && environment.source !== "typed";
      if (severity !== "note") findings.set(message, staysError ? finding : { ...finding, severity: "warning" });
    }
  }
  return { evidence, findings: [...findings.values()] };
}
