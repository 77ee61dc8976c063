import { hostname } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Stack } from "../supervise/watch/stacks.js";
import { frameText, workingProcesses } from "../supervise/watch/waits.js";
import type { RankedProcess } from "./job-processes.js";
import { framesOf } from "./py-spy.js";

export interface SampledStack extends Stack {
  host: string;
  /** Whether it was seen at another place too. */
  moves: boolean;
}

export const WATCHED_SECONDS = 3;
const FURTHER_LOOKS = 6;

async function stackOf({ pid, parent, state, rank }: RankedProcess): Promise<SampledStack> {
  const frames = await framesOf(pid);
  const host = process.env.SLURMD_NODENAME ?? hostname();
  return { pid, parent, state, rank, host, frames, moves: false };
}

/** One look cannot tell a hang from the wait that is part of every step, so the ranks are looked at several times. */
export async function sampleStacks(processes: readonly RankedProcess[]): Promise<SampledStack[]> {
  const stacks: SampledStack[] = [];
  for (const each of processes) stacks.push(await stackOf(each));
  const working = workingProcesses(stacks);
  for (let look = 0; look < FURTHER_LOOKS && working.length > 0; look++) {
    await sleep((1000 * WATCHED_SECONDS) / FURTHER_LOOKS);
    const again = working.map(async (stack) => {
      const frames = await framesOf(stack.pid);
      if (frames.length === 0) return;
      stack.moves ||= stack.frames.length > 0 && frames.map(frameText).join() !== stack.frames.map(frameText).join();
      stack.frames = frames;
    });
    await Promise.all(again);
  }
  return stacks;
}
