import { assetPath } from "../assets.js";
import { InputError } from "../errors.js";
import { askSlurm } from "../slurm/client.js";
import { jobRecords } from "../slurm/jobs.js";
import { processesOfOwnSlurmJob } from "./job-processes.js";
import { type SampledStack, sampleStacks } from "./sample.js";

/** What each node runs. */
export async function answerOfThisNode(): Promise<string> {
  return JSON.stringify(await sampleStacks(processesOfOwnSlurmJob()));
}

async function runningJob(id: string): Promise<string> {
  const [record, another] = (await jobRecords(id)).filter(({ state }) => state === "RUNNING");
  if (!record) throw new InputError(`job ${id} is not running; \`firstfault diagnose --job ${id}\` tells why`);
  if (another) throw new InputError(`job ${id} has several running parts; name one, such as ${record.id}`);
  return record.number;
}

/** srun cuts long lines, and its labels say how to join them again. */
function answersIn(output: string): SampledStack[][] {
  const texts = new Map<string, string>();
  for (const [, task = "", text] of output.matchAll(/^ *(\d+): (.*)$/gm))
    texts.set(task, (texts.get(task) ?? "") + text);
  return [...texts.values()].map((text) => JSON.parse(text) as SampledStack[]);
}

export async function stacksOfSlurmJob(id: string): Promise<SampledStack[]> {
  const job = await runningJob(id);
  const nodes = (await askSlurm("squeue", ["--noheader", "--format=%D", `--jobs=${job}`])).trim().split("\n")[0];
  const step = [`--jobid=${job}`, "--overlap", `--nodes=${nodes}`, `--ntasks=${nodes}`, "--ntasks-per-node=1"];
  const program = [process.execPath, assetPath("firstfault.cjs"), "attach", "--this-node"];
  const output = await askSlurm("srun", [...step, "--mpi=none", "--label", "--job-name=firstfault", ...program]);
  return answersIn(output).flat();
}
