/** A config that a framework printed into its log. */
export interface ConfigDump {
  format: "openmmlab" | "paddleseg";
  /** The log's line that holds the first line of `text`. */
  line: number;
  /** Empty when the heading was followed by something other than a config. */
  text: string;
}

export interface ConfigDumpCollector {
  /** Takes the next line. False once the line is no longer part of the dump, and for every line after that. */
  add(text: string): boolean;
  readonly dump: ConfigDump;
}

export const CONFIG_DUMP_KEYWORDS: string[] = ["Config:", "-Config Information-"];

// A dataset with a thousand class names takes about 100 KB.
const MOST_CHARACTERS = 1 << 20;
// Pasting doubles line breaks, but a dump never holds more blank lines than this in a row.
const MOST_BLANK_LINES = 2;

// A paste that lost its line breaks has the whole dump on the heading's line.
const OPENMMLAB_HEADING = /(?:^\s*|INFO\W{1,3}(?:[\w.]+:)?)Config:\s*(?=$|\w+ = )/;
const PADDLESEG_HEADING = /---Config Information-+\s*$/;
const ASSIGNMENT = /^\s*[A-Za-z_]\w* ?= ?\S/;
// Pastes lose the indentation, so a continuation is also known by how it starts.
const CONTINUATION = /^(?:\s|[A-Za-z_]\w*=|dict\(|[\])}(['"{]|-?[\d.]+(?:e-?\d+)?(?:[,\])]|$)|True|False|None)/;
const STRING_OR_BRACKET = /'[^']*'|"[^"]*"|[()[\]{}]/g;
const YAML_LINE = /^(?:\s|- |[A-Za-z_]\w*:(?: |$))(?<!(?:Error|Exception|Warning): )/;

/** Tells for each line in turn whether it goes on with Python's assignments. */
function pythonLines(): (text: string) => boolean {
  let depth = 0;
  return (text) => {
    if (!(depth > 0 ? CONTINUATION : ASSIGNMENT).test(text)) return false;
    for (const token of text.match(STRING_OR_BRACKET) ?? []) {
      if (token.length === 1) depth += "([{".includes(token) ? 1 : -1;
    }
    return true;
  };
}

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
  if (PADDLESEG_HEADING.test(text)) {
    return collector({ format: "paddleseg", line: lineNumber + 1, text: "" }, (line) => YAML_LINE.test(line));
  }
  const heading = OPENMMLAB_HEADING.exec(text);
  if (!heading) return null;
  const rest = text.slice(heading.index + heading[0].length);
  const opened = collector({ format: "openmmlab", line: rest ? lineNumber : lineNumber + 1, text: "" }, pythonLines());
  if (rest) opened.add(rest);
  return opened;
}
