import type { Certainty } from "../causes/evidence.js";
import type { CauseId } from "../causes/ids.js";
import { InputError } from "../errors.js";
import { labelled, type Style } from "../render/style.js";
import { explainWaits, stackLines, who, workingProcesses } from "../supervise/watch/waits.js";
import { printable } from "../text/printable.js";
import { processesAround } from "./job-processes.js";
import { stacksOfSlurmJob } from "./on-slurm.js";
import { type SampledStack, sampleStacks, WATCHED_SECONDS } from "./sample.js";

export interface Attachment {
  text: string;
  /** Null unless every rank stood still, and some waited for others. */
  cause: CauseId | null;
  certainty: Certainty | null;
  /** The one that the others wait for. */
  rank: number | null;
  host: string | null;
  processes: SampledStack[];
}

export async function attach(target: { pid: number } | { job: string }): Promise<Attachment> {
  const stacks = "pid" in target ? await sampleStacks(processesAround(target.pid)) : await stacksOfSlurmJob(target.job);
  const name = "pid" in target ? `process ${target.pid}` : `job ${target.job}`;
  if (stacks.length === 0) throw new InputError(`${name} has no Python process`);
  if (stacks.every(({ frames }) => frames.length === 0))
    throw new InputError(`py-spy could read no stack of ${name}; \`py-spy dump --pid ${stacks[0]?.pid}\` tells why`);
  const moving = workingProcesses(stacks).filter(({ moves }) => moves);
  const lead = moving.length > 0 ? `${who(moving)} moved; at the last look` : `no stack moved in ${WATCHED_SECONDS} s`;
  const seen = explainWaits(stacks, lead);
  const [cause, rank] = moving.length > 0 ? [null, null] : [seen.cause, seen.rank];
  return {
    text: seen.text,
    cause,
    certainty: cause && seen.certainty,
    rank,
    host: stacks.find((each) => rank !== null && each.rank === rank)?.host ?? null,
    processes: stacks,
  };
}

export function renderAttachment(
  { text, cause, certainty, rank, host, processes }: Attachment,
  style: Style,
): string[] {
  const stacks = stackLines(processes);
  const guilty = rank === null ? "" : `: the others wait for rank ${rank}, on ${host}`;
  return [
    style.bold(printable(cause ? `${cause} (${certainty})${guilty}` : "no rank is seen to hold up the others")),
    "",
    ...labelled("seen", [text], style),
    ...labelled(
      "next",
      ["a long save, evaluation or step looks like a hang: if unsure, run this again in a minute"],
      style,
    ),
    "",
    ...stacks.map((line) => `  ${printable(line)}`),
  ];
}
