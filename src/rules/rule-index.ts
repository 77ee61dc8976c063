import { KeywordAutomaton } from "../scan/automaton.js";
import { keywordFits } from "./match.js";
import type { Rule } from "./rule.js";

/** Trying each keyword on this many messages costs as much as building the automaton. */
const MESSAGES_TO_PAY_FOR_IT = 100;

const indexes = new WeakMap<readonly Rule[], RuleIndex>();

/** The rules of a diagnosis, sorted for matching. All its jobs and runs share one. */
export class RuleIndex {
  readonly specific: Rule[];
  readonly hints: Rule[];
  private asked = 0;
  private search?: { automaton: KeywordAutomaton; owners: number[]; unkeyed: number[] };

  private constructor(rules: readonly Rule[]) {
    this.specific = rules.filter(({ role }) => role !== "hint");
    this.hints = rules.filter(({ role }) => role === "hint");
  }

  static of(rules: readonly Rule[]): RuleIndex {
    const index = indexes.get(rules) ?? new RuleIndex(rules);
    indexes.set(rules, index);
    return index;
  }

  /** The specific rules that may fit a message, in their order. */
  candidatesFor(message: string): readonly Rule[] {
    const { specific } = this;
    if (++this.asked <= MESSAGES_TO_PAY_FOR_IT) return specific.filter((rule) => keywordFits(rule, message));
    this.search ??= {
      automaton: new KeywordAutomaton(specific.flatMap(({ keyword }) => keyword.map((text) => ({ text, flags: 0 })))),
      owners: specific.flatMap(({ keyword }, place) => keyword.map(() => place)),
      unkeyed: specific.flatMap(({ keyword }, place) => (keyword.length === 0 ? place : [])),
    };
    const { automaton, owners, unkeyed } = this.search;
    const places = new Set([...automaton.find(message).map((keyword) => owners[keyword] as number), ...unkeyed]);
    return [...places].sort((a, b) => a - b).map((place) => specific[place] as Rule);
  }
}
