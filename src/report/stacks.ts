import type { Frame } from "../parse/stacks/frame.js";
import { isUserFrame } from "../parse/stacks/frame.js";
import { clipped, counted, listed } from "../text/words.js";
import type { StackEntry } from "./result.js";

const INNERMOST_KEPT = 3;
const OWN_KEPT = 10;
const NATIVE_KEPT = 6;
const LONGEST_SYMBOL = 140;
const INSTALLED_IN = /^.*(?:site|dist)-packages[\\/]/;
/** Frames that only hand a call on. */
const PLUMBING = /^(?:_\w*call_impl|__call__|\w*wrap\w*|decorate_\w+|new_func|inner|_fn|__impl__|reraise)$/;
/** The frames with which a C++ error is reported or a thread is started, and those that have no name. */
const NATIVE_PLUMBING =
  /^(?:<unknown|\+ 0x|c10::(?:Error|detail|cuda::c10_cuda_check)|(?:void )?std::|_|Py[A-Z]|clone|phi::enforce)/;

/** The items at `kept`, and one entry for each stretch between them. */
function folded<T>(
  items: readonly T[],
  kept: ReadonlySet<number>,
  shown: (item: T) => StackEntry,
  described: (hidden: T[]) => string,
): StackEntry[] {
  const entries: StackEntry[] = [];
  let from = 0;
  for (const index of [...[...kept].sort((a, b) => a - b), items.length]) {
    if (index > from) entries.push({ text: described(items.slice(from, index)), folded: index - from });
    if (index < items.length) entries.push(shown(items[index] as T));
    from = index + 1;
  }
  return entries;
}

function indexesOf<T>(items: readonly T[], accepts: (item: T) => boolean): number[] {
  return items.flatMap((item, index) => (accepts(item) ? [index] : []));
}

export function frameEntry(frame: Frame): StackEntry {
  const { path, line, function: name, source } = frame;
  const text = `${path.replace(INSTALLED_IN, "")}${line === null ? "" : `:${line}`} in ${name}`;
  return { text, source, isOwn: isUserFrame(frame) };
}

function framesText(frames: Frame[]): string {
  const packages = frames.flatMap(({ path }) => /-packages[\\/](\w+)/.exec(path)?.[1] ?? []);
  const names = [...new Set(packages)].slice(0, 4);
  return counted(frames.length, "frame") + (names.length > 0 ? ` in ${listed(names)}` : "");
}

/** Keeps the user's own frames, the call by which they last entered a library, and where it failed. */
export function foldStack(frames: readonly Frame[]): StackEntry[] {
  const telling = indexesOf(frames, (frame) => !PLUMBING.test(frame.function));
  // A recursion would otherwise fill the room with one frame.
  const lastOfEach = new Set(new Map(frames.map(({ path, line }, index) => [`${path}:${line}`, index])).values());
  const own = indexesOf(frames, isUserFrame).filter((index) => lastOfEach.has(index));
  const entry = telling.filter((index) => index > (own.at(-1) ?? frames.length)).slice(0, 1);
  const ends = frames.length > 0 ? [frames.length - 1] : [];
  const kept = [...own.slice(0, 1), ...own.slice(-OWN_KEPT), ...entry, ...telling.slice(-INNERMOST_KEPT), ...ends];
  return folded(frames, new Set(kept), frameEntry, framesText);
}

/** A C++ frame without its arguments, address and library. */
function symbolEntry(frame: string): StackEntry {
  const name = frame.replaceAll("(anonymous namespace)::", "").replace(/(?<!operator)\(.*| \+ 0x.*/, "");
  return { text: clipped(name.trim(), LONGEST_SYMBOL) };
}

/** Keeps the operator, and the named frames next to the error. c10 prints those first, and Paddle last. */
export function foldNativeStack(frames: readonly string[]): StackEntry[] {
  const named = indexesOf(frames, (frame) => !NATIVE_PLUMBING.test(frame));
  const endsAtError = frames.some((frame) => /^(?:paddle|phi|egr)::/.test(frame));
  const kept = endsAtError ? named.slice(-NATIVE_KEPT) : named.slice(0, NATIVE_KEPT);
  if (kept.length === 0) return [];
  const operator = indexesOf(frames, (frame) => frame.startsWith("at::native::")).slice(0, 1);
  return folded(frames, new Set([...kept, ...operator]), symbolEntry, ({ length }) => counted(length, "frame"));
}
