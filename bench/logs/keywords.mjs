import { readFileSync } from "node:fs";
import { here } from "../measure.mjs";

const COUNT = 400;

/** What ripgrep searches for: an even sample of the keywords of the rules for lone lines, and the words of an exception. */
export function peerKeywords() {
  const rules = JSON.parse(readFileSync(here("../dist/rules.json"), "utf8"));
  const all = [...new Set(rules.flatMap(({ when, keyword }) => (when?.raised || when?.exception ? [] : keyword)))];
  const sample = Array.from({ length: COUNT }, (_, n) => all[Math.floor((n * all.length) / COUNT)]);
  return [...sample, "Traceback (most", "Error: ", "error: "].filter((keyword) => !keyword.includes("\n"));
}
