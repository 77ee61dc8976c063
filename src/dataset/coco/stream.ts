// Reads the lists of a JSON object of any size. Runs of whole elements go to JSON.parse, which is several times
// quicker than a streaming parser, and what is left around the lists is parsed last.

import { parseJson } from "../../python/json.js";
import { type ByteSource, chunksOf, openFileSource } from "../../text/byte-source.js";
import { HEAD_BYTES, unicodeEncodingOf } from "../../text/encoding.js";
import { Unsupported } from "../files.js";
import { isObject } from "../json.js";

const QUOTE = 0x22;
const COMMA = 0x2c;
const BACKSLASH = 0x5c;
const OPEN_LIST = 0x5b;
const CLOSE_LIST = 0x5d;
const OPEN_OBJECT = 0x7b;
const CLOSE_OBJECT = 0x7d;
/** The depth inside a list that is a value of the outermost object. */
const LIST_DEPTH = 2;
const LARGEST_PIECE = 1 << 27;
/** What a paste or an edit by hand leaves, and copying the file again would not mend. */
const EDITING_MISTAKES: [mark: RegExp, mistake: string][] = [
  [/^```/m, "remove Markdown's ``` lines"],
  [/(?:^|[\s,])(?:\/[/*]|#)/, "JSON takes no comments"],
  [/[{,]\s{0,200}'/, "single quotes, as str() writes them; use json.dump"],
  [/,\s{0,200}[\]}]/, "a comma before a closing bracket"],
];

interface Elements {
  key: string;
  elements: unknown[];
}

function* utf8Chunks(source: ByteSource): Generator<Buffer> {
  const encoding = unicodeEncodingOf(source.read(0, HEAD_BYTES));
  const decoder = encoding.startsWith("utf-16") ? new TextDecoder(encoding) : undefined;
  for (const chunk of chunksOf(source)) yield decoder ? Buffer.from(decoder.decode(chunk, { stream: true })) : chunk;
}

/** Text that spans chunks. */
class Piece {
  private parts: Buffer[] = [];
  private length = 0;

  add(bytes: Buffer): void {
    this.length += bytes.length;
    if (this.length > LARGEST_PIECE) throw new Unsupported("a single value is larger than 128 MiB");
    this.parts.push(Buffer.from(bytes));
  }

  take(): string {
    const text = Buffer.concat(this.parts).toString();
    this.parts = [];
    this.length = 0;
    return text;
  }
}

class Splitter {
  private depth = 0;
  private inString = false;
  private escaped = false;
  private lastComma = -1;
  private bytesBefore = 0;
  /** The list that is open, and whether some of it has been handed out. */
  private list: { key: string; isBegun: boolean } | undefined;
  private readonly piece = new Piece();
  /** The document with its lists emptied. */
  private outline = "";

  constructor(private readonly wanted: readonly string[]) {}

  *split(chunk: Buffer): Generator<Elements> {
    for (let from = 0; from < chunk.length; ) {
      const edge = this.nextEdge(chunk, from);
      if (this.list) {
        const cut = edge < chunk.length ? edge : this.lastComma;
        if (cut >= 0) yield* this.elementsUpTo(chunk.subarray(from, cut), cut, cut === edge);
        if (edge === chunk.length) this.piece.add(chunk.subarray(cut < 0 ? from : cut + 1));
        else this.closeList(chunk[edge] as number);
      } else {
        this.piece.add(chunk.subarray(from, edge + 1));
        if (edge < chunk.length) this.openList();
      }
      from = edge + 1;
    }
    this.bytesBefore += chunk.length;
  }

  finish(): void {
    if (this.depth > 0 || this.inString) throw new Error("truncated: the JSON ends before it is closed");
    const text = (this.outline + this.piece.take()).trim();
    if (text === "") throw new Error("the file is empty");
    if (!isObject(parse(text, "outside its lists"))) throw new Error("the JSON is not an object");
  }

  /** The next bracket that opens or closes a list of the outermost object, or else the chunk's length. */
  private nextEdge(chunk: Buffer, from: number): number {
    let { depth, inString, escaped } = this;
    const inList = this.list !== undefined;
    let lastComma = -1;
    let at = from;
    for (; at < chunk.length; at++) {
      const byte = chunk[at] as number;
      if (inString) {
        if (escaped) escaped = false;
        else if (byte === BACKSLASH) escaped = true;
        else if (byte === QUOTE) inString = false;
      } else if (byte < OPEN_LIST) {
        if (byte === QUOTE) inString = true;
        else if (depth === LIST_DEPTH && byte === COMMA) lastComma = at;
      } else if (byte === OPEN_LIST || byte === OPEN_OBJECT) {
        if (++depth === LIST_DEPTH && byte === OPEN_LIST) break;
      } else if ((byte === CLOSE_LIST || byte === CLOSE_OBJECT) && depth-- === LIST_DEPTH && inList) break;
    }
    Object.assign(this, { depth, inString, escaped, lastComma });
    return at;
  }

  private openList(): void {
    const text = this.piece.take();
    this.outline += text;
    if (this.outline.length > LARGEST_PIECE) throw new Unsupported("not laid out as COCO is");
    this.list = { key: /"(\w+)"\s*:\s*\[$/.exec(text.slice(-1000))?.[1] ?? "", isBegun: false };
  }

  private closeList(bracket: number): void {
    this.outline += String.fromCharCode(bracket);
    this.list = undefined;
  }

  private *elementsUpTo(bytes: Buffer, position: number, isLast: boolean): Generator<Elements> {
    const { list, piece } = this;
    if (!list || !this.wanted.includes(list.key)) {
      piece.take();
      return;
    }
    piece.add(bytes);
    const place = `in "${list.key}", shortly before byte ${this.bytesBefore + position}`;
    const elements = parse(`[${piece.take()}]`, place) as unknown[];
    if (elements.length === 0 && (list.isBegun || !isLast)) throw new Error(`not valid JSON: a stray comma ${place}`);
    list.isBegun = true;
    yield { key: list.key, elements };
  }
}

function parse(text: string, place: string): unknown {
  try {
    return parseJson(text);
  } catch (error) {
    const outsideStrings = text.replace(/"[^"\\\n]*(?:\\.[^"\\\n]*)*"/g, '""');
    const [, mistake] = EDITING_MISTAKES.find(([mark]) => mark.test(outsideStrings)) ?? [];
    throw new Error(`not valid JSON ${place}${mistake ? `: ${mistake}` : ""}`, { cause: error });
  }
}

/** The elements of the lists under `keys`, a batch at a time. An empty list gives one empty batch. */
export function* streamLists(path: string, keys: readonly string[]): Generator<Elements> {
  const source = openFileSource(path);
  try {
    const splitter = new Splitter(keys);
    for (const chunk of utf8Chunks(source)) yield* splitter.split(chunk);
    splitter.finish();
  } finally {
    source.close();
  }
}
