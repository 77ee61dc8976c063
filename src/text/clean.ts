import { isAscii, isUtf8 } from "node:buffer";
import { lineDecoderFor } from "./encoding.js";
import { ESC, removeEscapes } from "./escapes.js";

// The patterns here run on Latin-1 strings, in which a character is a byte. None of them removes a line end.

const COLOURS = [30, 90].flatMap((first) => [0, 1, 2, 3, 4, 5, 6, 7].map((offset) => first + offset));
const STYLES = ["0", "00", "1", "01", "2", "3", "4", "22", "38", "39", "41", "48", "49", ...COLOURS];
/** Every sequence that `withoutPastedColours` removes holds one of these, or follows one on its line. */
export const PASTED_COLOUR_STARTS = ["^[[", ...STYLES.flatMap((style) => [`[${style}m`, `[${style};`])];

// What editors, browsers, syslog and repr() make of ESC.
const SPELLED_ESC = String.raw`\xef\xbf\xbd|\xe2\x90\x9b|\xe2\x86\x90|#033|\\033|\\x1[bB]|\\u001[bB]|\\e|ESC`;
const PASTED = new RegExp(
  String.raw`\^\[\[[\d;?]{0,32}[A-Za-z]|(${SPELLED_ESC})?\[(?:${STYLES.join("|")})((?:;\d{1,3}){0,9})m|[\r\n]`,
  "g",
);
// "[1m 30s]", "[32ms]", "[2m]", "[31min" and "[4m<9m]" are durations.
const REST_OF_DURATION = /^(?:s\b|ins?\b|[bB]\b|[\]),]| ?[</]\s?\d|:? ?\d[\d.]{0,8}s)/;

/** Removes colour codes that lost their ESC on the way through a clipboard. Returns `bytes` itself if there are none. */
export function withoutPastedColours(bytes: Buffer): Buffer {
  const text = bytes.toString("latin1");
  let lineIsColoured = false;
  const plain = text.replace(PASTED, (code: string, spelled?: string, more?: string, at = 0): string => {
    if (code.length === 1) lineIsColoured = false;
    else if (spelled || more || code.startsWith("^")) lineIsColoured = true;
    else lineIsColoured ||= !REST_OF_DURATION.test(text.slice(at + code.length, at + code.length + 16));
    return lineIsColoured ? "" : code;
  });
  return plain.length === text.length ? bytes : Buffer.from(plain, "latin1");
}

/** From a line's first non-ASCII byte to its end. */
const NON_ASCII_RESTS = /[\x80-\xff][^\r\n]*/g;
/** Asking takes as long as scanning 100 KB. Further lines are read as the last one that was asked about. */
const MOST_QUESTIONS = 12;
const SAMPLE_BYTES = 2048;

/** Programs that share a log need not share an encoding, so each line is decoded by itself. */
function asUtf8(bytes: Buffer): Buffer {
  const decoders = new Map<string, ReturnType<typeof lineDecoderFor>>();
  let decoder = new TextDecoder();
  const recoded = (rest: string): string => {
    const line = Buffer.from(rest, "latin1");
    if (isUtf8(line)) return rest;
    // Lines that differ only in their ASCII, or in the blocks of a GBK bar, are of one kind.
    const kind = rest.replace(/[ -~]+|(?:\xa8[\x78-\x87])+/g, "");
    if (!decoders.has(kind) && decoders.size < MOST_QUESTIONS)
      decoders.set(kind, lineDecoderFor(line.subarray(0, SAMPLE_BYTES)));
    decoder = decoders.get(kind) ?? decoder;
    return Buffer.from(decoder.decode(line)).toString("latin1");
  };
  return Buffer.from(bytes.toString("latin1").replace(NON_ASCII_RESTS, recoded), "latin1");
}

/** Web pages and chat programs put no-break spaces into what is pasted. */
function withPlainSpaces(utf8: Buffer): Buffer {
  return utf8.includes("\u00a0") ? Buffer.from(utf8.toString("latin1").replaceAll("\xc2\xa0", " "), "latin1") : utf8;
}

/** Whole lines as valid UTF-8 without escape sequences. `bytes` is left as it is. */
export function cleaned(bytes: Buffer): Buffer {
  return cleanedInPlace(bytes.includes(ESC) ? Buffer.from(bytes) : bytes);
}

/** The same, for bytes that may be overwritten. */
export function cleanedInPlace(bytes: Buffer): Buffer {
  const plain = removeEscapes(bytes);
  if (isAscii(plain)) return plain;
  return withPlainSpaces(isUtf8(plain) ? plain : asUtf8(plain));
}
