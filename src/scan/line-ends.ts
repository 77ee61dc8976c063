export const MOST_ROWS = 48 << 10;
/**
 * A table holds the row after `row` and `byte` at `row + byte * COLUMN`, so bytes that a log lacks take no memory. The
 * spare cells keep the columns off the same cache sets.
 */
export const COLUMN = MOST_ROWS + 32;
/** The most bytes that one search takes. The number of a word must fit 15 bits. */
export const ROUND = 128 << 10;
const STREAMS = 4;
/** The words of text that each stream has room for. */
const SLOT = ROUND / 4 + 272;
const LF = 10;
const CR = 13;

/** Where a stretch that reaches `at` ends, so that it holds whole lines. */
function afterLineEnd(bytes: Buffer, at: number): number {
  const newline = bytes.indexOf(LF, at) + 1 || bytes.length;
  return at + (bytes.subarray(at, newline).indexOf(CR) + 1 || newline - at);
}

/**
 * The scanner's hot loop. The function that this returns takes whole lines through `table`, each from the row `start`.
 * It fills `found` with pairs, the offset of a \n or \r and the row just before it, and returns the cells used.
 *
 * Each step waits for the one before, so four stretches of the text go side by side. This is a closure over arrays of a
 * fixed size because V8 then compiles their addresses and lengths in as constants.
 */
export function lineEndFinder(table: Uint16Array, start: number, found: Int32Array): (bytes: Buffer) => number {
  const [slot, column] = [SLOT, COLUMN];
  const words = new Int32Array(STREAMS * SLOT);
  const text = Buffer.from(words.buffer);
  /** For each stream, the words that may hold a line end: the word's number, and the row before it in the low half. */
  const noted = new Int32Array(STREAMS * SLOT);
  const cursors = new Int32Array(STREAMS);
  const bounds = new Int32Array(STREAMS + 1);

  /** Not 0 if one of the four bytes is \n or \r, or one of three rare controls. */
  const mayEnd = (word: number): number => ((word ^ 0x0e0e0e0e) - 0x05050505) & ~word & 0x80808080;

  // Written out, since V8 would not inline sixteen steps, and a call would cost the loop its registers.
  const run = (length: number): void => {
    let notedA = 0;
    let notedB = slot;
    let notedC = 2 * slot;
    let notedD = 3 * slot;
    for (let at = 0, a = start | 0, b = a, c = a, d = a; at < length; at++) {
      const wordA = words[at] as number;
      const wordB = words[at + slot] as number;
      const wordC = words[at + 2 * slot] as number;
      const wordD = words[at + 3 * slot] as number;
      if (mayEnd(wordA) !== 0) noted[notedA++] = (at << 16) | a;
      if (mayEnd(wordB) !== 0) noted[notedB++] = (at << 16) | b;
      if (mayEnd(wordC) !== 0) noted[notedC++] = (at << 16) | c;
      if (mayEnd(wordD) !== 0) noted[notedD++] = (at << 16) | d;
      a = table[(a + Math.imul(wordA & 255, column)) | 0] as number;
      b = table[(b + Math.imul(wordB & 255, column)) | 0] as number;
      c = table[(c + Math.imul(wordC & 255, column)) | 0] as number;
      d = table[(d + Math.imul(wordD & 255, column)) | 0] as number;
      a = table[(a + Math.imul((wordA >> 8) & 255, column)) | 0] as number;
      b = table[(b + Math.imul((wordB >> 8) & 255, column)) | 0] as number;
      c = table[(c + Math.imul((wordC >> 8) & 255, column)) | 0] as number;
      d = table[(d + Math.imul((wordD >> 8) & 255, column)) | 0] as number;
      a = table[(a + Math.imul((wordA >> 16) & 255, column)) | 0] as number;
      b = table[(b + Math.imul((wordB >> 16) & 255, column)) | 0] as number;
      c = table[(c + Math.imul((wordC >> 16) & 255, column)) | 0] as number;
      d = table[(d + Math.imul((wordD >> 16) & 255, column)) | 0] as number;
      a = table[(a + Math.imul(wordA >>> 24, column)) | 0] as number;
      b = table[(b + Math.imul(wordB >>> 24, column)) | 0] as number;
      c = table[(c + Math.imul(wordC >>> 24, column)) | 0] as number;
      d = table[(d + Math.imul(wordD >>> 24, column)) | 0] as number;
    }
    cursors[0] = notedA;
    cursors[1] = notedB;
    cursors[2] = notedC;
    cursors[3] = notedD;
  };

  const collect = (stream: number, before: number): number => {
    const from = bounds[stream] as number;
    const length = (bounds[stream + 1] as number) - from;
    let used = before;
    for (let entry = stream * slot, last = cursors[stream] as number; entry < last; entry++) {
      const at = 4 * ((noted[entry] as number) >> 16);
      const end = Math.min(at + 4, length);
      for (let offset = at, row = (noted[entry] as number) & 0xffff; offset < end; offset++) {
        const byte = text[4 * stream * slot + offset] as number;
        if (byte === LF || byte === CR) {
          found[used++] = from + offset;
          found[used++] = row;
        }
        row = table[row + Math.imul(byte, column)] as number;
      }
    }
    return used;
  };

  return (bytes) => {
    let longest = 0;
    for (let stream = 0; stream < STREAMS; stream++) {
      const from = bounds[stream] as number;
      const to = afterLineEnd(bytes, from + Math.floor((bytes.length - from) / (STREAMS - stream)));
      text.set(bytes.subarray(from, to), 4 * stream * slot);
      bounds[stream + 1] = to;
      longest = Math.max(longest, to - from);
    }
    run(Math.ceil(longest / 4));
    let used = 0;
    for (let stream = 0; stream < STREAMS; stream++) used = collect(stream, used);
    return used;
  };
}

/** The same search without a table, for text that none has learnt: every row is 0. */
export function findBareLineEnds(bytes: Buffer, found: Int32Array): number {
  let used = 0;
  for (let lf = bytes.indexOf(LF), cr = bytes.indexOf(CR); lf >= 0 || cr >= 0; ) {
    const isNewline = cr < 0 || (lf >= 0 && lf < cr);
    found[used++] = isNewline ? lf : cr;
    found[used++] = 0;
    if (isNewline) lf = bytes.indexOf(LF, lf + 1);
    else cr = bytes.indexOf(CR, cr + 1);
  }
  return used;
}
