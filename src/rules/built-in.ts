import { readFileSync } from "node:fs";
import { assetPath } from "../assets.js";
import type { Rule } from "./rule.js";

let rules: readonly Rule[] | undefined;

/** The build checks the packs, and leaves their rules as ASCII JSON, which loads in a fraction of the time. */
export function builtInRules(): readonly Rule[] {
  rules ??= JSON.parse(readFileSync(assetPath("rules.json"), "latin1")) as Rule[];
  return rules;
}
