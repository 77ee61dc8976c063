// The rules of one diagnosis: a team's own, from the files that were named or found, and then the built-in ones.
import { type Stats, statSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { counted } from "../text/words.js";
import { builtInRules } from "./built-in.js";
import type { Rule } from "./rule.js";
import { ranOutOfTime } from "./time-limit.js";

export interface RuleFile {
  file: string;
  /** How many rules it holds. */
  count: number;
}

export interface Rulebook {
  rules: readonly Rule[];
  files: RuleFile[];
}

const TEAM_FILE = ".firstfault.yaml";
const WRITABLE_BY_ALL = 0o002;

/** Anyone can leave a file in a folder such as /tmp, and its advice would reach all who work below. */
function isAStrangers(file: Stats, folder: string): boolean {
  return file.uid !== 0 && file.uid !== process.getuid?.() && (statSync(folder).mode & WRITABLE_BY_ALL) !== 0;
}

/** The nearest team file, from the working folder upwards. */
function foundFile(): string[] {
  try {
    for (let folder = process.cwd(); ; folder = dirname(folder)) {
      const path = join(folder, TEAM_FILE);
      const stats = statSync(path, { throwIfNoEntry: false });
      if (stats?.isFile() && !isAStrangers(stats, folder)) return [relative(".", path)];
      if (folder === dirname(folder)) return [];
    }
  } catch {
    // The working folder is gone, or one above it is closed to us.
    return [];
  }
}

/** `named` files come before the one that is found; `false` means neither. Throws InputError for a bad file. */
export async function loadRulebook(named: readonly string[] | false = []): Promise<Rulebook> {
  const paths = named === false ? [] : [...named, ...foundFile()];
  if (paths.length === 0) return { rules: builtInRules(), files: [] };
  const files = await (await import("./team-files.js")).readTeamFiles(paths);
  return {
    rules: [...[...files.values()].flat(), ...builtInRules()],
    files: [...files].map(([file, rules]) => ({ file, count: rules.length })),
  };
}

/** Which files were used, and which of their rules had to be left out so far. */
export function rulebookNotes({ rules, files }: Rulebook): string[] {
  return [
    ...files.map(({ file, count }) => `used ${counted(count, "rule")} from ${file}`),
    ...rules.flatMap(({ id, team }) =>
      team && ranOutOfTime(team) ? `${team.place}: ${id} was left out, because its pattern is too slow` : [],
    ),
  ];
}
