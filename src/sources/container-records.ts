import type { Chunks } from "./source.js";

/** What a container runtime stores for one write of the job. */
interface Write {
  stream: string;
  text: string;
  /** The runtime cut a long line here. */
  partial: boolean;
}

type Unwrap = (line: string) => Write | undefined;

const LONGEST_LINE = 1 << 20;
const DOCKER_KEYS = ["log", "stream", "time", "attrs"];
const CRI = /^\d{4}-\d\d-\d\dT[\d:.]{8,18}(?:Z|[+-]\d\d:\d\d) (stdout|stderr) ([FP])(?: |$)/;

function fromCri(line: string): Write | undefined {
  const [prefix, stream = "", tag] = CRI.exec(line) ?? [];
  return prefix ? { stream, text: line.slice(prefix.length), partial: tag === "P" } : undefined;
}

function parsed(json: string): { log?: unknown; stream?: unknown } | undefined {
  try {
    return JSON.parse(json);
  } catch {
    return undefined;
  }
}

function fromDocker(line: string): Write | undefined {
  if (!line.startsWith("{")) return undefined;
  // A file that was cut, or is still growing, ends in the middle of a record.
  const record = parsed(line) ?? parsed(`${line.replace(/\\(?:u\w{0,3})?$/, "")}\\n"}`);
  if (typeof record?.log !== "string") return undefined;
  const partial = !record.log.endsWith("\n");
  // One record stays one line, so a line end inside it becomes the kind that is not counted.
  const text = (partial ? record.log : record.log.slice(0, -1)).replaceAll("\n", "\r");
  return { stream: record.stream === "stderr" ? "stderr" : "stdout", text, partial };
}

/** Shippers keep the field "log" too, but add others, and drop the line end that tells a whole line from a cut one. */
function isDockers(line: string): boolean {
  const record = line.startsWith("{") ? parsed(line) : undefined;
  if (!record) return /^\{ ?"log": ?"/.test(line);
  const keys = Object.keys(record);
  if (typeof record.log !== "string" || !keys.every((key) => DOCKER_KEYS.includes(key))) return false;
  return record.log.endsWith("\n") || (keys.includes("stream") && keys.includes("time"));
}

/** How to get the job's text out of each line, if these are the records of Docker's json-file driver or of a kubelet. */
export function unwrapperFor(head: string): Unwrap | undefined {
  // The first line may be the tail of a record, or the command that printed the file.
  const lines = head.split("\n", 3);
  if (lines.some((line) => CRI.test(line))) return fromCri;
  return lines.some(isDockers) ? fromDocker : undefined;
}

/** Gives one line for each record, so numbers hold. A cut line stands whole at its last piece, after blank lines. */
export async function* unwrapped(chunks: Chunks, unwrap: Unwrap): Chunks {
  const decoder = new TextDecoder();
  const pending = new Map<string, string>();
  const convert = (line: string): string => {
    const write = unwrap(line.endsWith("\r") ? line.slice(0, -1) : line);
    if (!write) return `${line}\n`;
    const text = (pending.get(write.stream) ?? "") + write.text;
    const waits = write.partial && text.length < LONGEST_LINE;
    pending.set(write.stream, waits ? text : "");
    return waits ? "\n" : `${text}\n`;
  };
  let rest = "";
  let output = "";
  for await (const chunk of chunks) {
    const lines = decoder.decode(chunk, { stream: true }).split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    output += lines.map(convert).join("");
    if (rest.length > LONGEST_LINE) [output, rest] = [output + rest, ""];
    // The last line end waits, in case text that never got its own has to go before it.
    const kept = output.endsWith("\n") ? "\n" : "";
    yield Buffer.from(output.slice(0, output.length - kept.length));
    output = kept;
  }
  if (rest) output += convert(rest);
  const unfinished = [...pending.values()].filter(Boolean).join("\r");
  yield Buffer.from(unfinished ? `${output.slice(0, -1)}\r${unfinished}\n` : output);
}
