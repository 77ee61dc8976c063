import { SECRET_KEYWORDS, SECRET_WORDS } from "../redact/keywords.js";
import { type Keyword, KeywordAutomaton } from "../scan/automaton.js";
import { BANNER_KEYWORDS } from "./banners.js";
import { CONFIG_DUMP_KEYWORDS } from "./dumps/config.js";
import { VERSION_KEYWORDS } from "./dumps/versions.js";
import { ERROR_LINE_KEYWORDS } from "./error-lines.js";
import { EXIT_KEYWORDS } from "./launcher-exits.js";
import { MILESTONE_KEYWORDS } from "./progress/milestones.js";
import { PROGRESS_KEYWORDS } from "./progress/progress-line.js";
import type { Line } from "./record.js";
import { STACK_KEYWORDS } from "./stacks/stack-reader.js";
import type { LineMeaning, Vocabulary } from "./vocabulary.js";

/** Why a line may be worth reading. */
export const FLAG = {
  rule: 1,
  stack: 2,
  exit: 4,
  banner: 8,
  config: 16,
  version: 32,
  secret: 64,
  progress: 128,
  nonFinite: 256,
  error: 512,
  /** The first line of a Python traceback. */
  header: 1024,
  /** No keyword gives this one: the line is among the last of the log. */
  closing: 2048,
} as const;

const NON_FINITE = ["nan", "NaN", "NAN", "Nan", "inf", "Inf", "Infinity"];

const flagged = (texts: readonly string[], flags: number): Keyword[] => texts.map((text) => ({ text, flags }));

/** Every keyword that makes a line worth reading, in one automaton. */
export class Lexicon {
  readonly automaton: KeywordAutomaton;

  constructor(private readonly vocabulary: Vocabulary) {
    this.automaton = new KeywordAutomaton([
      // These come first, so that their indexes are the vocabulary's own.
      ...flagged(vocabulary.keywords, FLAG.rule),
      ...flagged(STACK_KEYWORDS, FLAG.stack),
      { text: "Traceback (most", flags: FLAG.header },
      ...flagged(ERROR_LINE_KEYWORDS, FLAG.error),
      ...flagged(EXIT_KEYWORDS, FLAG.exit),
      ...flagged(BANNER_KEYWORDS, FLAG.banner),
      ...flagged(CONFIG_DUMP_KEYWORDS, FLAG.config),
      ...flagged(SECRET_KEYWORDS, FLAG.secret),
      ...SECRET_WORDS.map((text) => ({ text, flags: FLAG.secret, wholeWord: true })),
      ...flagged(VERSION_KEYWORDS, FLAG.version),
      ...flagged([...PROGRESS_KEYWORDS, ...MILESTONE_KEYWORDS], FLAG.progress),
      ...NON_FINITE.map((text) => ({ text, flags: FLAG.nonFinite, wholeWord: true, incidental: true })),
    ]);
  }

  meaningOf(line: Line): LineMeaning | null {
    const keywords = this.automaton.find(line.text).filter((index) => index < this.vocabulary.keywords.length);
    return keywords.length > 0 ? this.vocabulary.meaningOf(line, keywords) : null;
  }
}
