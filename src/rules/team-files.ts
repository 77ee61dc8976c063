// Reads a team's files of rules. It is loaded only where there is one.
import { createReadStream, statSync } from "node:fs";
import * as v from "valibot";
import { fileError, InputError } from "../errors.js";
import { decodeText } from "../text/encoding.js";
import { builtInRules } from "./built-in.js";
import { linked, type PlacedRule, readPack } from "./read-pack.js";
import type { Rule } from "./rule.js";
import { packWith } from "./schema.js";
import { newClock } from "./time-limit.js";

const LARGEST_FILE = 1 << 20;

const TeamPack = packWith(v.pipe(v.string(), v.regex(/^[^\p{C},]{1,200}$/u, "must be one short line with no comma")));

/** A pipe has no size to ask for, so one byte more than is allowed is read. */
async function textOf(file: string): Promise<string> {
  const chunks: Buffer[] = [];
  for await (const chunk of createReadStream(file, { end: LARGEST_FILE })) chunks.push(chunk);
  const bytes = Buffer.concat(chunks);
  if (bytes.length > LARGEST_FILE) throw new InputError(`${file}: is over 1 MB, too large for a file of rules`);
  // Pasting brings no-break spaces, which no keyword could match, since a log loses its own as it is read.
  return decodeText(bytes).text.replaceAll("\u00a0", " ").replace(/\r\n?/g, "\n");
}

/** What a built-in rule may do for the engine's sake, but would make a team's rule silently useless. */
function flawOf({ role, suggests = {}, weights, fix, keyword }: Rule): string | undefined {
  if (keyword.some((text) => /[\r\n]/.test(text)))
    return "has a line break in its `keyword`, which is part of one line";
  if (weights || Object.keys(suggests).length > 0) return undefined;
  return fix || role === "fault" || role === "symptom"
    ? "needs `suggests`, as in { code.exception: likely }"
    : undefined;
}

async function rulesIn(file: string): Promise<PlacedRule[]> {
  const placed = readPack(file, await textOf(file), TeamPack);
  for (const { rule, place } of placed) {
    const flaw = flawOf(rule);
    if (flaw) throw new InputError(`${place}: ${rule.id} ${flaw}`);
  }
  return placed;
}

/** The rules of each file in turn. Throws InputError, with the file and the line, for one that could not work. */
export async function readTeamFiles(paths: readonly string[]): Promise<Map<string, Rule[]>> {
  const files = new Map<string, PlacedRule[]>();
  const seen = new Set<string>();
  for (const file of paths) {
    try {
      const { dev, ino } = statSync(file, { bigint: true });
      if (!seen.has(`${dev} ${ino}`)) files.set(file, await rulesIn(file));
      seen.add(`${dev} ${ino}`);
    } catch (error) {
      throw fileError(file, error);
    }
  }
  linked([...builtInRules().map((rule) => ({ rule, place: "" })), ...[...files.values()].flat()]);
  const spentByAll = newClock();
  const owned = ({ rule, place }: PlacedRule): Rule => ({ ...rule, team: { place, spent: newClock(), spentByAll } });
  return new Map([...files].map(([file, placed]) => [file, placed.map(owned)]));
}
