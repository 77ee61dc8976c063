import { matchAt, matchesIn } from "../text/matches.js";
import { PREFIX_SOURCES } from "../text/prefixes.js";
import type { Piece, Span } from "./span.js";
import { unwrap, withoutSourceColumn } from "./wraps.js";

const { leading, cutting, stamp } = PREFIX_SOURCES;
const SEAM = new RegExp(String.raw`(?:\r\n?|\n)(${leading})|(${cutting})`, "gm");
const PREFIX = new RegExp(leading, "my");
const STAMP_AT_END = new RegExp(`${stamp} ?$`);
const SHORTEST_STAMP = 15;
const LONGEST_STAMP = 40;
const TIME = new RegExp(`${stamp}|[ >]`, "g");

/** The prefixes of the line that starts at an offset. */
export const prefixAt = (text: string, offset: number): string => matchAt(PREFIX, text, offset)?.[0] ?? "";

/** The line's text up to an offset, without its prefixes. */
export function lineBefore(text: string, offset: number): string {
  const window = text.slice(Math.max(0, offset - 400), offset);
  const start = window.lastIndexOf("\n") + 1;
  return window.slice(start + prefixAt(window, start).length);
}

/** Equal for the prefixes of one process, and empty where a prefix names none. */
const speakerIn = (prefix: string): string => prefix.replace(TIME, "");

export function speakerOf(line: string): string {
  return speakerIn(prefixAt(line, 0));
}

/** Pieces of a text, put end to end. */
export class Joint {
  readonly text: string = "";
  /** Where each piece starts in `text`. */
  private readonly offsets: number[] = [];

  constructor(
    whole: string,
    private readonly pieces: readonly Piece[],
  ) {
    for (const { start, end, afterSpace } of pieces) {
      if (afterSpace) this.text += " ";
      this.offsets.push(this.text.length);
      this.text += whole.slice(start, end);
    }
  }

  get hasPrefixes(): boolean {
    return this.pieces.some(({ prefix }) => prefix !== "");
  }

  /** The parts of the whole text that make up a span of this one. */
  piecesOf({ start, end }: Span): Piece[] {
    const { offsets, pieces } = this;
    let first = 0;
    for (let step = 1 << (31 - Math.clz32(offsets.length)); step > 0; step >>= 1) {
      if ((offsets[first + step] ?? Number.POSITIVE_INFINITY) <= start) first += step;
    }
    const parts: Piece[] = [];
    for (let index = first; (offsets[index] ?? end) < end; index++) {
      const piece = pieces[index] as Piece;
      const shift = piece.start - (offsets[index] as number);
      parts.push({ ...piece, start: Math.max(piece.start, start + shift), end: Math.min(piece.end, end + shift) });
    }
    return parts.filter((part) => part.end > part.start);
  }
}

/** Each process's own pieces, if the output of several is mixed. */
function bySpeaker(text: string, pieces: readonly Piece[]): Piece[][] {
  const groups = new Map<string, Piece[]>();
  let [speaker, turns] = [speakerOf(text), 1];
  for (const piece of pieces) {
    const next = (piece.prefix && speakerIn(piece.prefix)) || speaker;
    if (next !== speaker) turns++;
    speaker = next;
    if (!groups.has(speaker)) groups.set(speaker, []);
    groups.get(speaker)?.push(piece);
  }
  return turns > groups.size ? [...groups.values()].filter(({ length }) => length > 1) : [];
}

/** A launcher that labels each write puts a line's own prefix into the middle of it too. */
function splitAtOwnPrefix(text: string, piece: Piece): Piece[] {
  const own = piece.prefix || (piece.start === 0 ? prefixAt(text, 0) : "");
  const line = text.slice(piece.start, piece.end);
  if (!line.includes(own, 1) || !speakerIn(own)) return [piece];
  const pieces: Piece[] = [];
  let { start, prefix } = piece;
  for (let at = line.indexOf(own, 1); at > 0; at = line.indexOf(own, at + own.length)) {
    if (line[at - 1] === " ") continue;
    pieces.push({ start, end: piece.start + at, prefix });
    [start, prefix] = [piece.start + at + own.length, own];
  }
  return [...pieces, { start, end: piece.end, prefix }];
}

/** Where a prefix in the middle of a line begins, with the time that mpirun may have put before it. */
function startOfCut(text: string, from: number, tag: number): number {
  if (tag - from < SHORTEST_STAMP) return tag;
  return tag - (STAMP_AT_END.exec(text.slice(Math.max(from, tag - LONGEST_STAMP), tag))?.[0].length ?? 0);
}

/** A text seen in several ways, since a launcher or a console may have cut it anywhere. */
export class SeamedText {
  /** As long as the text. Each prefix inside a line has become line ends, and a console's column of sources blanks. */
  readonly apart: string;
  /** Without line ends and prefixes: as printed, then each process's output alone. None if the text is in one piece. */
  readonly joints: Joint[];
  /** The paragraphs that a console wrapped, as they were before. */
  readonly paragraphs: Joint[];
  /** For the end of each line that may have been folded inside a word, the text that goes on with it. */
  readonly folds: ReadonlyMap<number, Span>;

  constructor(text: string) {
    const pieces: Piece[] = [];
    let [start, prefix, apart, copied] = [0, "", "", 0];
    for (const seam of matchesIn(text, SEAM)) {
      const end = seam[2] ? startOfCut(text, start, seam.index) : seam.index;
      pieces.push({ start, end, prefix });
      start = seam.index + seam[0].length;
      prefix = seam[1] ?? text.slice(end, start);
      if (!seam[2]) continue;
      apart += text.slice(copied, end) + "\n".repeat(start - end);
      copied = start;
    }
    pieces.push({ start, end: text.length, prefix });
    this.apart = withoutSourceColumn(apart + text.slice(copied));
    const finer = pieces.flatMap((piece) => splitAtOwnPrefix(text, piece));
    const speakers = bySpeaker(text, pieces);
    // What looks like the prefix may be part of the line, so both readings count.
    const readings = [pieces, ...speakers, ...(finer.length > pieces.length ? [finer, ...bySpeaker(text, finer)] : [])];
    this.joints = readings.filter(({ length }) => length > 1).map((each) => new Joint(text, each));
    const { paragraphs, folds } = unwrap(text, speakers.length > 0 ? speakers : [pieces]);
    this.paragraphs = paragraphs.map((each) => new Joint(text, each));
    this.folds = folds;
  }
}
