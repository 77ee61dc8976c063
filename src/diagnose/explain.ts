import { CATALOGUE, type Cause } from "../causes/catalogue.js";
import { CAUSE_IDS, type CauseId } from "../causes/ids.js";
import { InputError } from "../errors.js";
import { listed } from "../text/words.js";
import { remarksOn } from "../verdict/remarks.js";
import type { RankedCause } from "../verdict/results.js";
import { analyse, conclude } from "./analyse.js";
import { logInMemory } from "./diagnose.js";

export type Explanation =
  | { kind: "causes"; causes: (Cause & { id: CauseId })[] }
  | {
      kind: "message";
      causes: RankedCause[] /** Set for a message that is harmless, or that only follows a failure. */;
      remark: string | null;
    };

const LOOKS_LIKE_AN_ID = /^[a-z]+(?:\.[a-z-]*|(?:-[a-z]+)+)?$/;

function idsFor(query: string): CauseId[] {
  const exact = CAUSE_IDS.filter((id) => id === query || id.split(".")[1] === query);
  return exact.length > 0 ? exact : CAUSE_IDS.filter((id) => id.includes(query));
}

function unknownId(query: string): InputError {
  const words = query.split(/[.-]/).filter((word) => word.length > 2);
  const likeness = (id: CauseId): number => words.filter((word) => id.includes(word.slice(0, 4))).length;
  const near = CAUSE_IDS.filter((id) => likeness(id) > 0).sort((a, b) => likeness(b) - likeness(a));
  const hint = near.length > 0 ? `did you mean ${listed(near.slice(0, 3), "or")}?` : "`firstfault explain` lists them";
  return new InputError(`${query} is not a cause; ${hint}`);
}

async function explainMessage(text: string): Promise<Extract<Explanation, { kind: "message" }>> {
  const analysis = await analyse(logInMemory(text));
  const { causes, harmless } = conclude(analysis);
  const { first } = analysis.verdict;
  const [aftermath] = first?.meaning.role === "cascade" ? remarksOn([first]) : [];
  if (aftermath)
    return { kind: "message", causes, remark: `This only follows a failure: ${aftermath.summary}. Look above it.` };
  return {
    kind: "message",
    causes,
    remark: !first && harmless[0] ? `This is harmless: ${harmless[0].summary}.` : null,
  };
}

/** Looks up a cause by its id or a part of it, or a pasted error message. With no query, gives every cause. */
export async function explain(query = ""): Promise<Explanation> {
  const wanted = query.trim();
  if (wanted === "" || LOOKS_LIKE_AN_ID.test(wanted)) {
    const ids = idsFor(wanted);
    if (ids.length === 0) throw unknownId(wanted);
    return { kind: "causes", causes: ids.map((id) => ({ id, ...CATALOGUE[id] })) };
  }
  const asPasted = await explainMessage(wanted);
  // People often leave out the exception's type.
  return asPasted.causes.length > 0 || asPasted.remark ? asPasted : explainMessage(`RuntimeError: ${wanted}`);
}
