// biome-ignore-all lint/suspicious/noControlCharactersInRegex: telling text from other bytes is about control characters
import { EMPTY, NotALog } from "./source.js";

// Every function here takes the first bytes of a file as a Latin-1 string.

export type Compression = "gzip" | "zstd" | "xz" | "bzip2";
/** The most that `compressionOf` looks at. */
export const MAGIC_BYTES = 10;

export function compressionOf(head: string): Compression | undefined {
  if (head.startsWith("\x1f\x8b\x08")) return "gzip";
  // The library knows no check but CRC32 and CRC64.
  if (/^\xfd7zXZ\0\0[\0\x01\x04]/.test(head)) return "xz";
  // A block follows the header, or the end of an empty file.
  if (/^BZh[1-9](?:1AY&SY|\x17rE8P\x90)/.test(head)) return "bzip2";
  // pzstd starts with a skippable frame.
  return /^(?:\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)/.test(head) ? "zstd" : undefined;
}

function isTar(head: string): boolean {
  return /^ustar(?:\0| {2}\0)/.test(head.slice(257, 265));
}

const OTHER_COMPRESSIONS: [RegExp, string][] = [
  [/^\xfd7zXZ\0/, "xz"],
  [/^\x04\x22\x4d\x18/, "lz4"],
  [/^7z\xbc\xaf/, "7-Zip"],
  [/^Rar!\x1a/, "RAR"],
];
const BINARY_FORMS: [RegExp, string][] = [
  [/^(?:\x89PNG|\xff\xd8\xff|GIF8[79]a)/, "an image"],
  [/^\x7fELF/, "a program or a core dump"],
  [/^%PDF-/, "a PDF"],
  [/^\x93NUMPY/, "a NumPy array"],
  [/^.{4}\0{4}\{"/s, "a safetensors checkpoint"],
];
const DUMP_KEYS = "pg_config|pg_status|collective_seq_id|profiling_name|nccl_comm_state";
const PICKLE = /^\x80[\x02-\x05]/;

/** A log may hold some garbage, so a file is binary only if control bytes abound and proper lines do not. */
function isBinary(head: string): boolean {
  const text = head.replace(/\0+/g, "\0");
  const controls = text.match(/[\0-\x06\x0e-\x1a\x1c-\x1f]/g)?.length ?? 0;
  if (controls <= 1 + text.length / 100) return false;
  const proper = text.split(/[\r\n]/).filter((line) => line.length >= 16 && !/[\0-\x06\x0e-\x1a\x1c-\x1f]/.test(line));
  return proper.join("").length < text.length / 4;
}

function knownBinary(head: string): NotALog | undefined {
  if (/^PK(?:\x03\x04|\x05\x06)/.test(head)) return new NotALog("is a zip archive; name it as a file", "zip");
  if (isTar(head)) return new NotALog("is a tar archive; name it as a file", "tar");
  if (PICKLE.test(head)) return new NotALog("is a binary file (a pickle or a checkpoint), not a log", "pickle");
  const tool = OTHER_COMPRESSIONS.find(([magic]) => magic.test(head));
  if (tool) return new NotALog(`is compressed with ${tool[1]}; unpack it first`);
  const form = BINARY_FORMS.find(([magic]) => magic.test(head));
  return form && new NotALog(`is a binary file (${form[1]}), not a log`);
}

export function isKnownBinary(head: string): boolean {
  return knownBinary(head) !== undefined;
}

function isDump(head: string): boolean {
  if (PICKLE.test(head)) return head.includes("version") && new RegExp(DUMP_KEYS).test(head);
  // In a log record that quotes a dump, the quotes are escaped.
  return /^\s{0,8}\{\s{0,8}"/.test(head) && head.includes('"version"') && new RegExp(`"(?:${DUMP_KEYS})"`).test(head);
}

/** Why a file that starts like this is no log, if it is none. `whole` says that nothing follows. */
export function whyNotALog(head: string, whole: boolean): NotALog | undefined {
  if (whole && !/[^\0\t\n\r ]/.test(head)) return new NotALog(EMPTY);
  if (isDump(head)) return new NotALog("is a flight-recorder dump, not a log", "dump");
  return knownBinary(head) ?? (isBinary(head) ? new NotALog("is a binary file, not a log") : undefined);
}

const JSON_START = /^\s{0,80}(?:\[\s{0,80}){0,2}\{\s{0,80}"|^\[\]$/m;
const MESSAGE_COLUMN = /(?:message|msg|payload|line|log|content|event)"? ?(?:[,;\t]|$)/im;

/** Quick, and generous. It spares other logs the loading of the parsers. */
export function mayBeExport(head: string): boolean {
  const opening = head.split("\n", 6).join("\n");
  return JSON_START.test(opening) || MESSAGE_COLUMN.test(opening);
}

const LOG_MARKS = new RegExp(
  [
    String.raw`\d\d:\d\d:\d\d|\b(?:INFO|WARNING|WARN|ERROR|FATAL)\b|Traceback \(most|\w(?:Error|Warning|Exception): `,
    String.raw`\berror: |NCCL|NVRM|slurmstepd|\[[Rr]ank ?\d|\b(?:[Ee]poch|[Ii]ter|[Ss]tep)[ :=[]{1,3}\d|loss'?[:=] ?\d`,
    String.raw`\dit/s|\ds/it|^\[ {0,6}\d{1,9}\.\d{6}\] |Segmentation fault|core dumped|\bKilled\b|[Oo]ut of memory`,
  ].join("|"),
  "m",
);

/** That a file which nobody named is a log. One that may be is listed as skipped. */
export type Likelihood = "sure" | "possible" | "none";

/** For a file whose name does not tell. */
export function readsLikeLog(head: string): boolean {
  return !head.startsWith("#!") && LOG_MARKS.test(head);
}
