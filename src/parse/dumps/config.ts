import type { DumpedConfig } from "../../frameworks/framework.js";
import { PROFILES } from "../../frameworks/profiles.js";

/** Its text is empty when the heading was followed by something other than a config. */
export type ConfigDump = Omit<DumpedConfig, "file">;

export interface ConfigDumpCollector {
  /** Takes the next line. False once the line is no longer part of the dump, and for every line after that. */
  add(text: string): boolean;
  readonly dump: ConfigDump;
}

export const CONFIG_DUMP_KEYWORDS = Object.values(PROFILES).flatMap(({ dump }) => dump?.keyword ?? []);

// A dataset with a thousand class names takes about 100 KB.
const MOST_CHARACTERS = 1 << 20;
// Pasting doubles line breaks, but a dump never holds more blank lines than this in a row.
const MOST_BLANK_LINES = 2;

function collector(dump: ConfigDump, belongs: (text: string) => boolean): ConfigDumpCollector {
  let blankLines = 0;
  let open = true;
  const add = (text: string): boolean => {
    if (text.trim() === "") {
      open &&= ++blankLines <= MOST_BLANK_LINES;
      return open;
    }
    open &&= dump.text.length + text.length <= MOST_CHARACTERS && belongs(text);
    if (open) dump.text += `${"\n".repeat(blankLines)}${text.trimEnd()}\n`;
    blankLines = 0;
    return open;
  };
  return { add, dump };
}

/** Starts to collect a dump if `text`, a line without its launcher's prefixes, is the heading of one. */
export function openConfigDump(text: string, lineNumber: number): ConfigDumpCollector | null {
  for (const [format, { dump }] of Object.entries(PROFILES)) {
    const heading = dump?.heading.exec(text);
    if (!dump || !heading) continue;
    // A paste that lost its line breaks has the whole dump on the heading's line.
    const rest = text.slice(heading.index + heading[0].length);
    const opened = collector({ format, line: rest ? lineNumber : lineNumber + 1, text: "" }, dump.lines());
    if (rest) opened.add(rest);
    return opened;
  }
  return null;
}
