import type { Environment } from "../environment/facts.js";
import { chainOf } from "../parse/record.js";
import type { Proof } from "../proof/proof.js";
import type { Interpreter } from "../proof/versions/prove.js";
import { rankCauses } from "../verdict/ranking.js";
import type { Verdict } from "../verdict/verdict.js";

const LACKS_A_NAME =
  /No module named|cannot import name|has no attribute|Can't get attribute|unexpected keyword|positional argument|removed in the NumPy|HfArgumentParser/;

/** Checks a missing name against the table of releases, and against the installed packages if their Python is known. */
export async function versionEvidence(
  { first, evidence }: Verdict,
  environments: readonly Environment[],
  { python, interpreter: presumed }: { python?: string; interpreter?: Interpreter },
): Promise<Proof> {
  const interpreter = python === undefined ? presumed : { python, isNamed: true };
  const raised = first?.meaning.raised;
  const lacksName = raised !== undefined && chainOf(raised).some(({ message }) => LACKS_A_NAME.test(message));
  if (!lacksName && !interpreter?.isNamed && !(interpreter && raised?.frames.length)) return {};
  const { proveVersions } = await import("../proof/versions/prove.js");
  return proveVersions({ raised, causes: rankCauses(evidence).causes, environments, interpreter });
}
