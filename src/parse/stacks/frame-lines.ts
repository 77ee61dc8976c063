// The ways in which Python, IPython, rich and native code print a frame.
import type { PrintedFrame } from "./frame.js";

const PYTHON_FRAME = /\bFile ["“']?([^"“”]{1,400}?)["”']?, line(?: (\d+)|\s*$)(?:,? in\b ?(.*))?/;
const FUNCTION_NAME = /^(<[\w ]+>|[\w.]+)(?:\s+(.*))?$/;
const IPYTHON_FRAMES = [
  /^\s*File (?<path>[^"]{1,400}?):(?<line>\d+)(?:, in (?<name>[\w.<>]+)|\s*$)/,
  /^\s*(?:Cell|Input) (?<path>In ?\[\d*\])(?:, line (?<line>\d+))?(?:, in (?<name>[\w.]+))?/,
  /^\s*(?<path><ipython-input[^>]{0,60}>|[~./\\A-Za-z][^#()=:]{0,3}:?[^#()=:]{0,400}?\.(?:py|pyx|ipynb))(?: Cell \d+)? in ?(?<name>[\w.]+)?/,
];
const RICH_FRAME = /^(\S.{0,400}?):(\d+) in ?(\S*)$/;
const MARKED_SOURCE = /^\s*(?:-*>|[│|]? ?❱) *(\d+) (.*)/;
const C10_FRAME = /\bframe #\d+: (.*)/;
const PADDLE_FRAME = /^\s*\d{1,3} {1,4}((?:void |std::|\w+::|\w+_ad_func|Thread)\S*.*)/;
const LONGEST_SYMBOL = 240;

export function pythonFrame(text: string): PrintedFrame | null {
  const found = text.includes(", line") ? PYTHON_FRAME.exec(text) : null;
  if (!found?.[1]) return null;
  const rest = found[3]?.trim() ?? "";
  const named = FUNCTION_NAME.exec(rest);
  // Markdown eats "<module>", which leaves nothing, or the source line, after "in".
  const [name, source] = named && !named[2]?.startsWith("=") ? [named[1], named[2]] : ["<module>", rest];
  return {
    path: found[1],
    line: found[2] ? Number(found[2]) : null,
    function: found[3] === undefined ? "?" : (name ?? ""),
    source: source ?? "",
  };
}

export function ipythonFrame(text: string): PrintedFrame | null {
  // Colab makes each path a link.
  const plain = text.replace(/^\s*\[(\S{1,400})\]\(http\S{1,80}\)/, "$1");
  for (const pattern of IPYTHON_FRAMES) {
    const { path, line, name } = pattern.exec(plain)?.groups ?? {};
    if (path) return { path, line: line ? Number(line) : null, function: name ?? "<module>", source: "" };
  }
  return null;
}

/** `text` is what stands inside the box, with a wrapped path put together again. */
export function richFrame(text: string): PrintedFrame | null {
  const found = RICH_FRAME.exec(text);
  return found?.[1] ? { path: found[1], line: Number(found[2]), function: found[3] || "<module>", source: "" } : null;
}

/** IPython and rich print several lines around the failing one, and mark that with an arrow. */
export function markedSource(text: string): { line: number; source: string } | null {
  const found = MARKED_SOURCE.exec(text);
  return found ? { line: Number(found[1]), source: (found[2] ?? "").replaceAll("│", " ").trim() } : null;
}

/** A frame of c10's stack, with the line that names where it was raised. */
export function c10Frame(text: string): string | null {
  const frame = C10_FRAME.exec(text)?.[1] ?? /^\s*Exception raised from (.*)/.exec(text)?.[1];
  if (frame === undefined) return null;
  const library = / in (\S+)\)\s*$/.exec(frame)?.[1];
  return library && frame.length > LONGEST_SYMBOL
    ? `${frame.slice(0, LONGEST_SYMBOL)} ${library}`
    : frame.slice(0, 400);
}

export function paddleFrame(text: string): string | null {
  return PADDLE_FRAME.exec(text)?.[1]?.slice(0, LONGEST_SYMBOL) ?? null;
}
