import { createHash } from "node:crypto";
import { cleaned, withoutPastedColours } from "../text/clean.js";
import { printable } from "../text/printable.js";
import { CONTEXT, type Finds, Redactor } from "./redactor.js";
import { openKeyBlock } from "./shapes.js";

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

/** Each block with the text on either side. That before it reaches back to the header of an unfinished private key. */
async function eachInContext(
  read: ReadBytes,
  onBlock: (text: string, before: string, after: string) => unknown,
): Promise<void> {
  let [before, current] = ["", ""];
  const advance = async (next: string): Promise<void> => {
    if (current) await onBlock(current, before, next.slice(0, CONTEXT));
    const passed = before + current;
    const keyBlock = openKeyBlock(passed);
    [before, current] = [passed.slice(-Math.max(CONTEXT, keyBlock < 0 ? 0 : passed.length - keyBlock)), next];
  };
  await eachBlock(read, (text) => text && advance(text));
  await advance("");
}

function digest(text: string, before: string, after: string): string {
  return createHash("sha256").update(`${before.length} ${after.length} ${before}${text}${after}`).digest("base64");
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
/** Blocks and their secrets, together. Later blocks are searched in both passes. */
const MOST_FINDS_KEPT = 100_000;

/** Redacts a text of any size in two passes: one to learn, and one to rewrite. Lines keep their numbers. */
export async function redactStream(read: ReadBytes, write: (text: string) => unknown): Promise<RedactionSummary> {
  const redactor = new Redactor("identities");
  const labels = new Set<string>();
  // By content, so that a file that changes between the passes is searched anew.
  const surveyed = new Map<string, Finds>();
  let room = MOST_FINDS_KEPT;
  const learn = unlessRepeated((text, before, after) => {
    const { labels: found, finds } = redactor.survey(text, before, after);
    for (const label of found) if (labels.size < MOST_LABELS) labels.add(label);
    room -= 1 + finds.likely.length + finds.possible.length;
    if (room >= 0) surveyed.set(digest(text, before, after), finds);
  });
  const rewrite = unlessRepeated((text, before, after) =>
    redactor.rewrite(text, before, after, surveyed.get(digest(text, before, after))),
  );
  await eachInContext(read, learn);
  await eachInContext(read, (text, before, after) =>
    write(rewrite(text, before, after).split("\r").map(printable).join("\r")),
  );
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
