// A flood is skimmed, but never a process's last words. Which words were the last shows only later, so the blocks of
// a flood wait here until it is over.
import type { LineBlock } from "../../scan/line-scanner.js";
import { stripPrefixes } from "../../text/prefixes.js";
import { FLAG } from "../lexicon.js";

/** Segments that must be read, each with the number of lines after it that its stack may take. */
export type Marks = Map<number, number>;

const MOST_WAITING = 16;
const FLOOD_OF_MESSAGES = 256;
const PREFIX_LENGTH = 200;
const LINES_OF_A_STACK = 300;
/** Ranks that fail together may print their tracebacks line by line in turn. */
const LINES_FOR_EACH_PROCESS = 60;
/** Enough for a frame's path or an exception's type, and too little for what varies in a message. */
const SHAPE_LENGTH = 40;
const MOST_SHAPES = 200;
/** A kind of message is given up after this many more repeats than it has had processes. */
const PATIENCE = 32;
const MOST_PROCESSES = 1 << 16;

function isFlood({ allFlags, flags, count }: LineBlock): boolean {
  if (allFlags & FLAG.header) return true;
  let messages = 0;
  if (allFlags & FLAG.rule)
    for (let index = 0; index < count; index++) messages += (flags[index] as number) & FLAG.rule;
  return messages >= FLOOD_OF_MESSAGES * FLAG.rule;
}

/** Empty for a line that names no process. */
function processOf(block: LineBlock, index: number): string {
  const { lane, origin } = stripPrefixes(block.text(index).slice(0, PREFIX_LENGTH));
  return `${lane}${origin.rank ?? ""}`;
}

/** Where no prefix tells processes apart, their tracebacks are told apart by their lines. */
function shapeOfTraceback(block: LineBlock, header: number): number {
  const end = Math.min(block.count, header + LINES_OF_A_STACK);
  let shape = 0;
  for (let index = header + 1; index < end && !((block.flags[index] as number) & FLAG.header); index++) {
    const isNearStack =
      ((block.flags[index] as number) | (block.flags[index - 1] as number) | (block.flags[index - 2] ?? 0)) &
      FLAG.stack;
    if (isNearStack) shape = (Math.imul(shape, 31) + block.shape(index, SHAPE_LENGTH)) | 0;
  }
  return shape;
}

/** Each process's last traceback, and its last message of each kind. */
function lastWordsIn(blocks: readonly LineBlock[]): Marks[] {
  const [processes, shapes] = [new Set<string>(), new Set<number>()];
  const kinds = new Map<number, { processes: Set<string>; repeats: number }>();
  const isLastTraceback = (block: LineBlock, index: number): boolean => {
    const process = processOf(block, index);
    if (process !== "") return processes.size < processes.add(process).size;
    return shapes.size < MOST_SHAPES && shapes.size < shapes.add(shapeOfTraceback(block, index)).size;
  };
  const isLastMessage = (block: LineBlock, index: number): boolean => {
    const hash = block.hashes[index] as number;
    const kind = kinds.get(hash) ?? { processes: new Set<string>(), repeats: 0 };
    kinds.set(hash, kind);
    if (kind.repeats > PATIENCE + 4 * kind.processes.size) return false;
    const isNew = kind.processes.size < kind.processes.add(processOf(block, index)).size;
    kind.repeats = isNew ? 0 : kind.repeats + 1;
    return isNew;
  };
  const found = blocks.toReversed().map((block) => {
    const [tracebacks, messages]: [number[], number[]] = [[], []];
    for (let index = block.count - 1; index >= 0; index--) {
      const flags = block.flags[index] as number;
      if (flags & FLAG.header && isLastTraceback(block, index)) tracebacks.push(index);
      else if (flags & FLAG.rule && !(flags & FLAG.stack) && isLastMessage(block, index)) messages.push(index);
    }
    return { tracebacks, messages };
  });
  const lines = LINES_OF_A_STACK + LINES_FOR_EACH_PROCESS * processes.size;
  return found
    .toReversed()
    .map(
      ({ tracebacks, messages }) =>
        new Map([
          ...messages.map((index) => [index, 0] as const),
          ...tracebacks.map((index) => [index, lines] as const),
        ]),
    );
}

/** Hands on the blocks of a log in order, each with the lines in it that must be read. */
export class LastWords {
  private waiting: LineBlock[] = [];
  /** The processes of which a traceback has been read. */
  private readonly heard = new Set<string>();
  private spare: LineBlock | undefined;

  constructor(private readonly read: (block: LineBlock, marks: Marks) => void) {}

  add(block: LineBlock): void {
    const goesOn = isFlood(block);
    const isFull = this.waiting.length === MOST_WAITING;
    if (block.nearEnd || (!goesOn && (isFull || this.waiting.length === 0))) {
      this.release([...this.waiting.splice(0), block]);
      return;
    }
    if (isFull) this.releaseOldest();
    this.waiting.push(block.copy(this.spare));
    this.spare = undefined;
  }

  end(): void {
    this.release(this.waiting.splice(0));
  }

  private release(blocks: readonly LineBlock[]): void {
    // A short log is read whole, and a lone quiet block holds nothing to look for.
    const isPlain = blocks.length === 1 && (!blocks[0]?.nearEnd || blocks[0].lineNumber(0) === 1);
    const marks = isPlain ? [] : lastWordsIn(blocks);
    for (const [index, block] of blocks.entries()) this.read(block, marks[index] ?? new Map());
  }

  /** More last words than can wait: a process that has not been heard yet may never speak again. */
  private releaseOldest(): void {
    const block = this.waiting.shift() as LineBlock;
    const marks: Marks = new Map();
    const { heard } = this;
    for (let index = 0; index < block.count && heard.size < MOST_PROCESSES; index++) {
      if (!((block.flags[index] as number) & FLAG.header)) continue;
      if (heard.size < heard.add(processOf(block, index)).size) marks.set(index, LINES_OF_A_STACK);
    }
    this.read(block, marks);
    this.spare = block;
  }
}
