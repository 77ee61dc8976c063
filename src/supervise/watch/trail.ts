// Where one Python process has been seen during a silence, and whether that is work or waiting.
import { readFileSync, statSync } from "node:fs";
import { attempted } from "../../errors.js";
import type { Frame } from "../../parse/stacks/frame.js";
import { type Loop, loopAround } from "./loops.js";

const STANDARD_LIBRARY = /^<frozen |\/lib(?:64)?\/python[\d.]+t?\/(?!(?:site|dist)-packages\/)/;
const COMPUTING_PACKAGE = /-packages\/(?!torch\/distributed\/)/;
const SLEEP = /\bsleep\(/;
const RECEIVE = /\b(?:recv|recv_into|read|readinto)\(/;
/** A loop that passes more places of its own than this does more than test a condition. */
const MOST_POLLING_PLACES = 8;
const POLLING_SHARE_ASLEEP = 0.8;
/** Fewer cannot show that share. */
const FEWEST_SIGHTINGS = 8;
const LARGEST_SOURCE = 4 << 20;

const placeOf = (frames: readonly Frame[]): string => frames.map(({ path, line }) => `${path}:${line}`).join();

/** As the process sees it, which may be in a container. */
function sourceOf(pid: number, path: string): string {
  if (path === "<string>") {
    const words = readFileSync(`/proc/${pid}/cmdline`, "utf8").split("\0");
    return words.includes("-c") ? (words[words.indexOf("-c") + 1] ?? "") : "";
  }
  const file = `/proc/${pid}/${path.startsWith("/") ? "root" : "cwd"}/${path}`;
  const stats = statSync(file);
  return stats.isFile() && stats.size < LARGEST_SOURCE ? readFileSync(file, "utf8") : "";
}

/** A loop, and the depth of its frame. */
type Round = Loop & { depth: number };

export class Trail {
  /** Outermost first. Empty until the process has answered. */
  latest: Frame[] = [];
  private readonly places = new Map<string, { frames: Frame[]; count: number }>();
  private readonly sources = new Map<string, string[]>();
  private sightings = 0;

  constructor(private readonly pid: number) {}

  add(frames: Frame[]): void {
    if (frames.length === 0) return;
    const key = placeOf(frames);
    this.places.set(key, { frames, count: (this.places.get(key)?.count ?? 0) + 1 });
    this.latest = frames;
    this.sightings++;
  }

  /** The line that it was last seen at. */
  get line(): string {
    return this.lineOf(this.latest);
  }

  /** Whether it has been at several places, other than those of one polling loop. */
  hasMoved(isLastLook: boolean): boolean {
    const leastShare = this.sightings < FEWEST_SIGHTINGS && !isLastLook ? 0 : POLLING_SHARE_ASLEEP;
    return this.places.size > 1 && !this.polls(leastShare);
  }

  /** Whether to wake at this line is a step forward, as it is at a read, or at the pause of a loop that counts. */
  get advancesByWaking(): boolean {
    return RECEIVE.test(this.line) || (SLEEP.test(this.line) && this.roundsOf(this.latest).at(-1)?.kind === "counted");
  }

  /** Whether all sightings lie in one loop that does nothing but wait, or that mostly sleeps at one line. */
  polls(leastShare = POLLING_SHARE_ASLEEP): boolean {
    const seen = [...this.places.values()];
    const own = new Set(seen.map(({ frames }) => placeOf(frames.filter(({ path }) => !STANDARD_LIBRARY.test(path)))));
    if (own.size > MOST_POLLING_PLACES) return false;
    const holdsAll = (frames: Frame[], { depth, first, last }: Round): boolean =>
      seen.every(({ frames: other }) => {
        const { path, line } = other[depth] ?? {};
        const isInLoop = path === frames[depth]?.path && (!line || (line >= first && line <= last));
        return isInLoop && placeOf(other.slice(0, depth)) === placeOf(frames.slice(0, depth));
      });
    const computes = ({ depth }: Round): boolean =>
      seen.some(({ frames }) => frames.slice(depth + 1).some(({ path }) => COMPUTING_PACKAGE.test(path)));
    // Few looks may find one of two pauses far more often than the other, so a second is enough to raise a doubt.
    const pausesOnce = seen.filter(({ frames }) => SLEEP.test(this.lineOf(frames))).length === 1;
    return seen.some(({ frames, count }) => {
      const rounds = this.roundsOf(frames);
      if (rounds.some((round) => round.kind === "idle" && holdsAll(frames, round) && !computes(round))) return true;
      const innermost = rounds.at(-1);
      const sleeps = pausesOnce && SLEEP.test(this.lineOf(frames)) && count >= leastShare * this.sightings;
      return sleeps && innermost !== undefined && innermost.kind !== "counted" && holdsAll(frames, innermost);
    });
  }

  private roundsOf(frames: readonly Frame[]): Round[] {
    return frames.flatMap(({ path, line }, depth) => {
      const loop = line ? loopAround(this.linesOf(path), line) : undefined;
      return loop ? { ...loop, depth } : [];
    });
  }

  private lineOf(frames: readonly Frame[]): string {
    const { path, line } = frames.at(-1) ?? {};
    return (path && line && this.linesOf(path)[line - 1]) || "";
  }

  private linesOf(path: string): string[] {
    const lines = this.sources.get(path) ?? (attempted(() => sourceOf(this.pid, path)) ?? "").split(/\r?\n/);
    this.sources.set(path, lines);
    return lines;
  }
}
