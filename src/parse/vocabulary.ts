import type { Line } from "./record.js";

/** What a line means to the rules, as far as reading needs to know. */
export interface LineMeaning {
  /** Equal for lines that the same rules match. */
  key: string;
  /** fault: it says what went wrong. aftermath: it follows a failure. remark: neither. */
  kind: "fault" | "aftermath" | "remark";
}

/** Tells the reader which lines are worth keeping. The reader itself knows no rule. */
export interface Vocabulary {
  keywords: readonly string[];
  /** `keywords` are the indexes of those that the line holds. Null for a line that means nothing. */
  meaningOf(line: Line, keywords: readonly number[]): LineMeaning | null;
}
