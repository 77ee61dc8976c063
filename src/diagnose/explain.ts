import { CATALOGUE, type Cause } from "../causes/catalogue.js";
import { CAUSE_IDS, type CauseId, causesLike } from "../causes/ids.js";
import { InputError } from "../errors.js";
import { loadRulebook, type Rulebook, rulebookNotes } from "../rules/rulebook.js";
import { listed } from "../text/words.js";
import { remarksOn } from "../verdict/remarks.js";
import type { RankedCause } from "../verdict/results.js";
import { analyse, conclude, type DiagnoseOptions } from "./analyse.js";
import { logInMemory } from "./diagnose.js";

export type Explanation =
  | { kind: "causes"; causes: (Cause & { id: CauseId })[] }
  | {
      kind: "message";
      causes: RankedCause[] /** Set for a message that is harmless, or that only follows a failure. */;
      remark: string | null;
      notes: string[];
    };

const LOOKS_LIKE_AN_ID = /^[a-z]+(?:\.[a-z-]*|(?:-[a-z]+)+)?$/;

function idsFor(query: string): CauseId[] {
  const exact = CAUSE_IDS.filter((id) => id === query || id.split(".")[1] === query);
  return exact.length > 0 ? exact : CAUSE_IDS.filter((id) => id.includes(query));
}

function unknownId(query: string): InputError {
  const near = causesLike(query);
  const hint = near.length > 0 ? `did you mean ${listed(near, "or")}?` : "`firstfault explain` lists them";
  return new InputError(`${query} is not a cause; ${hint}`);
}

async function explainMessage(text: string, rulebook: Rulebook): Promise<Extract<Explanation, { kind: "message" }>> {
  const analysis = await analyse(logInMemory(text), { rulebook });
  const notes = rulebookNotes(rulebook);
  const { causes, harmless } = conclude(analysis);
  const { first } = analysis.verdict;
  const [aftermath] = first?.meaning.role === "cascade" ? remarksOn([first]) : [];
  if (aftermath)
    return {
      kind: "message",
      causes,
      notes,
      remark: `This only follows a failure: ${aftermath.summary}. Look above it.`,
    };
  return {
    kind: "message",
    causes,
    notes,
    remark: !first && harmless[0] ? `This is harmless: ${harmless[0].summary}.` : null,
  };
}

/** Looks up a cause by its id or a part of it, or a pasted error message. With no query, gives every cause. */
export async function explain(query = "", { rules }: Pick<DiagnoseOptions, "rules"> = {}): Promise<Explanation> {
  const wanted = query.trim();
  if (wanted === "" || LOOKS_LIKE_AN_ID.test(wanted)) {
    const ids = idsFor(wanted);
    if (ids.length === 0) throw unknownId(wanted);
    return { kind: "causes", causes: ids.map((id) => ({ id, ...CATALOGUE[id] })) };
  }
  const rulebook = await loadRulebook(rules);
  const asPasted = await explainMessage(wanted, rulebook);
  // People often leave out the exception's type.
  return asPasted.causes.length > 0 || asPasted.remark ? asPasted : explainMessage(`RuntimeError: ${wanted}`, rulebook);
}
