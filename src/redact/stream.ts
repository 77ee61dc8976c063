import { cleaned, withoutPastedColours } from "../text/clean.js";
import { printable } from "../text/printable.js";
import { CONTEXT, Redactor } from "./redactor.js";

/** Goes through a text's bytes from the start, waiting for each call. It must give the same bytes every time. */
export type ReadBytes = (onBytes: (bytes: Uint8Array) => Promise<void>) => Promise<unknown>;

const BLOCK = 64 << 10;
const LONGEST_LINE = 256 << 10;
const BLOCKS_REMEMBERED = 32;

/** After the last line end; in an endless line, after a space or at least between two characters. */
function blockEnd(waiting: Buffer): number {
  const lineEnd = Math.max(waiting.lastIndexOf(10), waiting.lastIndexOf(13)) + 1;
  if (lineEnd > 0 || waiting.length < LONGEST_LINE) return lineEnd;
  // The cut depends on the text alone, so a line that repeats itself gives the same few blocks.
  const bytes = waiting.subarray(0, LONGEST_LINE);
  return (
    bytes.lastIndexOf(32) + 1 ||
    Math.max(
      bytes.findLastIndex((byte) => (byte & 0xc0) !== 0x80),
      bytes.length - 4,
    )
  );
}

/** The text as `diagnose` sees it, for a colour code or a hole inside a secret must not hide it. */
function decoded(bytes: Buffer): string {
  const solid = bytes.includes(0) ? Buffer.from(bytes.filter((byte) => byte !== 0)) : bytes;
  return withoutPastedColours(cleaned(solid)).toString();
}

async function eachBlock(read: ReadBytes, onBlock: (text: string) => unknown): Promise<void> {
  let waiting = Buffer.alloc(0);
  await read(async (bytes) => {
    for (let at = 0; at < bytes.length; at += BLOCK) {
      waiting = Buffer.concat([waiting, bytes.subarray(at, at + BLOCK)]);
      const end = waiting.length < BLOCK ? 0 : blockEnd(waiting);
      if (end > 0) await onBlock(decoded(waiting.subarray(0, end)));
      waiting = waiting.subarray(end);
    }
  });
  await onBlock(decoded(waiting));
}

/** Does the work once for blocks that are equal to a recent one. Only an endless line has such, being a loop's output. */
function unlessRepeated<T>(work: (...texts: string[]) => T): (...texts: string[]) => T {
  const recent: { texts: string[]; result: T }[] = [];
  return (...texts) => {
    if (texts[0]?.includes("\n")) return work(...texts);
    const same = recent.find((each) => each.texts.every((text, index) => text === texts[index]));
    if (same) return same.result;
    const result = work(...texts);
    if (recent.push({ texts, result }) > BLOCKS_REMEMBERED) recent.shift();
    return result;
  };
}

export interface RedactionSummary {
  /** What the secrets were called, such as "HF_TOKEN": the first few. */
  secrets: string[];
  /** Whether anything went, if only what may have been a secret. */
  hasRemoved: boolean;
  users: number;
  hosts: number;
  addresses: number;
  emails: number;
}

const MOST_LABELS = 100;

/** Redacts a text of any size in two passes: one to learn, and one to rewrite. Lines keep their numbers. */
export async function redactStream(read: ReadBytes, write: (text: string) => unknown): Promise<RedactionSummary> {
  const redactor = new Redactor("identities");
  const labels = new Set<string>();
  const learn = unlessRepeated((text) => redactor.learn(text));
  const rewrite = unlessRepeated((text, before, after) => redactor.rewrite(text, before, after));
  await eachBlock(read, (text) => {
    for (const label of learn(text)) if (labels.size < MOST_LABELS) labels.add(label);
  });
  let [before, current] = ["", ""];
  const advance = async (next: string): Promise<void> => {
    const text = rewrite(current, before, next.slice(0, CONTEXT));
    [before, current] = [(before + current).slice(-CONTEXT), next];
    if (text) await write(text.split("\r").map(printable).join("\r"));
  };
  await eachBlock(read, (text) => text && advance(text));
  await advance("");
  const { user, host, address, email } = redactor.learnt.names;
  return {
    secrets: [...labels],
    hasRemoved: redactor.hasRemoved,
    users: user.length,
    hosts: host.length,
    addresses: address.length,
    emails: email.length,
  };
}
