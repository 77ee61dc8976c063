import type { Line } from "../parse/record.js";
import type { LineMeaning, Vocabulary } from "../parse/vocabulary.js";
import { matchRule } from "./match.js";
import { overrides } from "./precedence.js";
import type { Role, Rule } from "./rule.js";

const KINDS: Partial<Record<Role, LineMeaning["kind"]>> = { fault: "fault", symptom: "fault", cascade: "aftermath" };

/** Tells the log reader which lone lines the rules know. It keeps every exception in any case. */
export function vocabularyOf(rules: readonly Rule[]): Vocabulary {
  const entries = rules.flatMap((rule) =>
    rule.role === "hint" || rule.when?.raised || rule.when?.exception
      ? []
      : rule.keyword.map((keyword) => ({ keyword, rule })),
  );

  function meaningOf({ text, moment: { phase, trained } }: Line, keywords: readonly number[]): LineMeaning | null {
    const subject = { message: text.trim(), type: null, frames: [], nativeFrames: [], phase, trained };
    const matched = keywords
      .flatMap((keyword) => entries[keyword]?.rule ?? [])
      .filter((rule) => matchRule(rule, subject));
    if (matched.length === 0) return null;
    const kinds = matched
      .filter((each) => !matched.some((rule) => overrides(rule, each)))
      .map(({ role }) => KINDS[role]);
    const kind = (["fault", "aftermath"] as const).find((each) => kinds.includes(each)) ?? "remark";
    return { key: matched.map(({ id }) => id).join(), kind };
  }

  return { keywords: entries.map(({ keyword }) => keyword), meaningOf };
}
