// Says what is wrong in a pack in its author's words, not the schema library's.
import type { BaseIssue } from "valibot";
import { CAUSE_IDS, causesLike } from "../causes/ids.js";
import { clipped, listed } from "../text/words.js";

const KINDS: Record<string, string> = {
  string: "text; put it in quotes",
  Object: "a mapping of `key: value`",
  Array: "a list, each item after `- `",
  boolean: "true or false",
  number: "a number",
};

function problemOf({ type, kind, expected, received, input, message, path }: BaseIssue<unknown>): string {
  if (type === "non_empty") return "is empty";
  if (kind !== "schema") return message;
  if (type === "strict_object" && path?.at(-1)?.origin === "key")
    return expected === "never" ? "is no field here" : "is missing";
  if (expected?.includes(CAUSE_IDS[0])) {
    const near = causesLike(String(input));
    return `is no cause; ${near.length > 0 ? `did you mean ${listed(near, "or")}? ` : ""}\`firstfault explain\` lists them`;
  }
  if (input === null) return "has no value";
  const choices = listed((expected ?? "").replace(/[()"]/g, "").split(" | "), "or");
  return KINDS[choices] ? `must be ${KINDS[choices]}` : `must be ${choices}, not ${clipped(received, 60)}`;
}

/** "`when.zone` must be ...". */
export function issueText(issue: BaseIssue<unknown>): string {
  const keys = (issue.path ?? []).map(({ key }) => key).filter((key) => typeof key === "string");
  const field = (keys.length > 1 ? keys.slice(1) : keys).join(".");
  if (field === "") return "the file must start with `rules:`, and list the rules below that";
  const isWholeRule = issue.path?.length === 2;
  return `${isWholeRule ? "a rule" : `\`${clipped(field, 80)}\``} ${problemOf(issue)}`;
}
