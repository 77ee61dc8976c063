// Turns the text of packs into rules, and refuses those that could not work.
import * as v from "valibot";
import { isNode, LineCounter, parseDocument, visit } from "yaml";
import { textOf } from "../causes/advice-line.js";
import { InputError } from "../errors.js";
import { issueText } from "./pack-errors.js";
import type { Rule } from "./rule.js";
import { type Pack, packWith } from "./schema.js";

export interface PlacedRule {
  rule: Rule;
  /** "file:line". */
  place: string;
}

function flawOf(rule: Rule): string | undefined {
  const { role, keyword, when, suggests = {}, weights, because, fix = [], tests = {}, pattern = "" } = rule;
  const texts = [because ?? "", ...fix.map(textOf), ...Object.values(tests)].join(" ");
  const [, group] =
    [...texts.matchAll(/(?<!\$)\{(\w+)(?::sh)?\}/g)].find(([, name]) => !pattern.includes(`(?<${name}>`)) ?? [];
  if (group) return `uses {${group}}, which its pattern does not capture`;
  if ((role === "hint") !== (weights !== undefined)) return "needs `weights` if it is a hint, and only then";
  if (role !== "hint" && keyword.length === 0 && !when?.exception) return "needs a `keyword`";
  if (role !== "fault" && Object.values(suggests).includes("confirmed")) return "can confirm only as a fault";
  return (role === "cascade" || role === "harmless") && !because ? "needs `because`" : undefined;
}

/** Throws InputError, with the line, for a pack that is not valid. */
export function readPack(file: string, text: string, schema: Pack = packWith()): PlacedRule[] {
  const lineCounter = new LineCounter();
  const document = parseDocument(text, { lineCounter, prettyErrors: false, merge: true, logLevel: "error" });
  const placeAt = (offset = 0): string => `${file}:${lineCounter.linePos(offset).line}`;
  const placeOf = (path: readonly unknown[]): string => {
    const node = document.getIn(path, true);
    return isNode(node) || path.length === 0 ? placeAt(isNode(node) ? node.range?.[0] : 0) : placeOf(path.slice(0, -1));
  };
  const [syntax] = document.errors;
  if (syntax) throw new InputError(`${placeAt(syntax.pos[0])}: ${syntax.message}`);
  visit(document, {
    Alias: (_, alias): void => {
      if (alias.resolve(document)) return;
      throw new InputError(
        `${placeAt(alias.range?.[0])}: *${alias.source} is the alias of no anchor; put it in quotes`,
      );
    },
  });
  const parsed = v.safeParse(schema, document.toJS({ maxAliasCount: 1000 }) ?? { rules: [] });
  if (!parsed.success) {
    // A misspelt field is also a missing one, and the misspelling is what to correct.
    const issue = parsed.issues.find(({ expected }) => expected === "never") ?? parsed.issues[0];
    throw new InputError(`${placeOf((issue.path ?? []).map(({ key }) => key))}: ${issueText(issue)}`);
  }
  return parsed.output.rules.map((rule, index) => {
    const [place, flaw] = [placeOf(["rules", index]), flawOf(rule)];
    if (flaw) throw new InputError(`${place}: ${rule.id} ${flaw}`);
    return { rule, place };
  });
}

/** Throws InputError if two rules share an id, or one names a rule that does not exist. */
export function linked(placed: readonly PlacedRule[]): Rule[] {
  const ids = new Set<string>();
  for (const { rule, place } of placed) {
    if (ids.has(rule.id)) throw new InputError(`${place}: another rule is also called ${rule.id}`);
    ids.add(rule.id);
  }
  return placed.map(({ rule, place }) => {
    const named = [rule.overrides, rule.when?.alongside, rule.when?.without].flatMap((each) => each ?? []);
    const unknown = named.find((id) => !ids.has(id));
    if (unknown) throw new InputError(`${place}: ${rule.id} names ${unknown}, which is no rule`);
    return rule;
  });
}
