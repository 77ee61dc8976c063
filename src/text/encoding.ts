// Text as Windows and editors save it. jschardet chooses the encoding, among those that suit each kind of input.
import { isUtf8 } from "node:buffer";
import { createRequire } from "node:module";
import { assetPath } from "../assets.js";

export type Encoding = "utf-8" | "utf-8-bom" | "utf-16le" | "utf-16be" | "legacy";

/** Each follows "saved as". */
export const ENCODING_NAMES: Record<Encoding, string> = {
  "utf-8": "UTF-8",
  "utf-8-bom": "UTF-8 with a byte-order mark",
  "utf-16le": "UTF-16",
  "utf-16be": "UTF-16",
  legacy: "a legacy code page",
};

/** By jschardet's name: ours, and TextDecoder's. */
const CHARSETS = {
  "utf-8": { encoding: "utf-8", label: "utf-8" },
  "utf-8-sig": { encoding: "utf-8-bom", label: "utf-8" },
  "utf-16-le": { encoding: "utf-16le", label: "utf-16le" },
  "utf-16-be": { encoding: "utf-16be", label: "utf-16be" },
  gb18030: { encoding: "legacy", label: "gb18030" },
  // The Encoding Standard reads "ascii" as Windows-1252. As a candidate of its own, that would outscore short Chinese.
  ascii: { encoding: "legacy", label: "windows-1252" },
} as const;

type CharsetName = keyof typeof CHARSETS;
type Charset = (typeof CHARSETS)[CharsetName];

const UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be"];
/** Enough to show the pattern of UTF-16. */
export const HEAD_BYTES = 2048;

let library: typeof import("jschardet") | undefined;

/** jschardet names no order where there is a mark. Without one, it takes a log's digits for Chinese in the other order. */
function byteOrderOf(utf16: Buffer): CharsetName {
  const isBigEndian = utf16[0] === 0xfe || (utf16[0] !== 0xff && utf16.indexOf(0) % 2 === 0);
  return isBigEndian ? "utf-16-be" : "utf-16-le";
}

function detected(bytes: Buffer, includeEncodings: string[], noMatchEncoding: CharsetName): Charset {
  // Its models take longer to load than a small log takes to diagnose, so they stay out of the bundle.
  library ??= createRequire(import.meta.url)(assetPath("jschardet.cjs")) as typeof import("jschardet");
  const options = { includeEncodings, noMatchEncoding, maxBytes: bytes.length + 1, compatNames: false };
  const { encoding } = library.chardet.detect(bytes, options);
  // Null stands for binary data.
  return CHARSETS[encoding?.startsWith("utf-16") ? byteOrderOf(bytes) : ((encoding ?? noMatchEncoding) as CharsetName)];
}

/** Text that starts with an ASCII character and holds no NUL has no byte-order mark, and is not UTF-16. */
function isPlain(bytes: Buffer): boolean {
  return (bytes[0] ?? 0) < 0x80 && !bytes.includes(0);
}

/** The form of Unicode that a file is in, by its first HEAD_BYTES. */
export function unicodeEncodingOf(start: Buffer): Exclude<Encoding, "legacy"> {
  const head = start.subarray(0, HEAD_BYTES);
  return isPlain(head) ? "utf-8" : (detected(head, UNICODE, "utf-8").encoding as Exclude<Encoding, "legacy">);
}

/** For lines or names that are not valid UTF-8: they are GBK, or UTF-8 with some bad bytes. */
export function lineDecoderFor(sample: Buffer): InstanceType<typeof TextDecoder> {
  return new TextDecoder(detected(sample, ["utf-8", "gb18030"], "utf-8").label);
}

/** A file's name, or one line of text. */
export function decodeLine(line: Buffer): string {
  return isUtf8(line) ? line.toString() : lineDecoderFor(line).decode(line);
}

/** A whole file's text, without its byte-order mark. */
export function decodeText(bytes: Buffer): { text: string; encoding: Encoding } {
  if (isPlain(bytes) && isUtf8(bytes)) return { text: bytes.toString(), encoding: "utf-8" };
  const { encoding, label } = detected(bytes, [...UNICODE, "gb18030", "ascii"], "ascii");
  return { text: new TextDecoder(label).decode(bytes), encoding };
}
