// Prints the table in src/redact/letters.ts from the words of the Python files in some folders.
// node scripts/letter-pairs.mjs SITE_PACKAGES/{torch,transformers,lightning,deepspeed}
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";

const FEWEST_USES = 5;
const DEAREST = 24;

const uses = new Map();
for (const folder of process.argv.slice(2))
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => name.endsWith(".py")))
    for (const word of readFileSync(join(folder, file), "utf8").match(/[A-Z]?[a-z]{2,}|[A-Z]{2,}(?![a-z])/g) ?? [])
      uses.set(word.toLowerCase(), (uses.get(word.toLowerCase()) ?? 0) + 1);

const counts = Array.from({ length: 27 }, () => Array(27).fill(1));
for (const [word, count] of uses) {
  if (count < FEWEST_USES) continue;
  const letters = [0, ...Buffer.from(word).map((code) => code & 31), 0];
  for (let at = 1; at < letters.length; at++) counts[letters[at - 1]][letters[at]] += Math.log2(count);
}
for (const row of counts) {
  const total = row.reduce((sum, count) => sum + count);
  console.log(row.map((count) => Math.min(DEAREST, Math.round(-2 * Math.log2(count / total))).toString(36)).join(""));
}
