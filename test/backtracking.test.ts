import { readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { transformSync } from "esbuild";
import { expect, test, vi } from "vitest";
import { parseAst } from "vitest/node";
import { builtInRules } from "../src/rules/built-in.js";
import { regexOf } from "../src/rules/pattern.js";
import { slowInputFor } from "./support/backtracking.js";

const LENGTH = 12_000;
/** Room for a repeat of up to a few hundred at every character. A pattern that is quadratic needs 6,000. */
const BACKTRACKS_PER_CHARACTER = 1000;

const slowInput = (pattern) => slowInputFor(pattern, LENGTH, LENGTH * BACKTRACKS_PER_CHARACTER);

function literalsUnder(node) {
  if (typeof node !== "object" || node === null) return [];
  return node.regex ? [new RegExp(node.regex.pattern, node.regex.flags)] : Object.values(node).flatMap(literalsUnder);
}

const literalsIn = (file) => literalsUnder(parseAst(transformSync(readFileSync(file, "utf8"), { loader: "ts" }).code));

const PATTERN_FIELDS = ["pattern", "unless", "exception", "path", "function", "source", "mentions"];

function patternsIn(value, field) {
  if (typeof value === "string") return PATTERN_FIELDS.includes(field) ? [regexOf(value)] : [];
  return typeof value === "object" ? Object.entries(value).flatMap(([name, item]) => patternsIn(item, name)) : [];
}

/** The patterns that modules put together as they load. */
async function builtBy(files) {
  const built = [];
  const construct = (Original, parts) => built[built.push(new Original(...parts)) - 1];
  vi.resetModules();
  vi.stubGlobal("RegExp", new Proxy(RegExp, { construct }));
  try {
    for (const file of files.filter((path) => !path.endsWith(".worker.ts"))) await import(resolve(file));
  } finally {
    vi.unstubAllGlobals();
    vi.resetModules();
  }
  return built;
}

test("the probe tells patterns that backtrack from those that do not", () => {
  for (const pattern of [/(a+)+b/, /\w+Error/, /x\s*\s*y/, /to .*, .* failed/])
    expect(slowInput(pattern)).toBeDefined();
  for (const pattern of [/\b\w+Error/, /^\s*y/, /to .{1,200} failed/]) expect(slowInput(pattern)).toBeUndefined();
});

test("no pattern that sees a log backtracks on long near-misses", async () => {
  const files = ["text", "redact", "parse", "rules", "verdict", "proof", "advice", "diagnose"].flatMap((folder) =>
    readdirSync(join("src", folder), { recursive: true })
      .filter((path) => path.endsWith(".ts"))
      .map((path) => join("src", folder, path)),
  );
  const patterns = new Map(
    [...files.flatMap(literalsIn), ...(await builtBy(files)), ...patternsIn(builtInRules())].map((each) => [
      `${each}`,
      each,
    ]),
  );
  expect(patterns.size).toBeGreaterThan(1000);
  const slow = [...patterns].flatMap(([name, pattern]) => {
    const input = slowInput(pattern);
    return input === undefined ? [] : `${name} on ${JSON.stringify(input.slice(0, 60))}`;
  });
  expect(slow.join("\n")).toBe("");
});
