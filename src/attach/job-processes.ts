// Finds the Python processes of a job that someone else started, and their ranks.
import { readFileSync } from "node:fs";
import { attempted, InputError } from "../errors.js";
import { type JobProcess, livingProcesses, variablesOf, withDescendants } from "../supervise/job/processes.js";
import { RANK_VARIABLES } from "../supervise/watch/stacks.js";

export interface RankedProcess extends JobProcess {
  rank: number | null;
}

/** A process may have renamed itself. One whose map is closed to us is tried, so that the refusal can be told. */
function runsPython({ pid }: JobProcess): boolean {
  const map = attempted(() => readFileSync(`/proc/${pid}/maps`, "latin1"));
  return map === undefined || /\/(?:lib)?python[\d.]*\w?(?:\.so[\d.]*)?(?: \(deleted\))?$/m.test(map);
}

/** One variable serves the whole job, since under srun a launcher has a number of its own. */
function withRanks(processes: readonly JobProcess[]): RankedProcess[] {
  const variables = processes.map(({ pid }) => variablesOf(pid));
  const name = RANK_VARIABLES.find((each) => variables.some((own) => own.has(each))) ?? "";
  const ranked = processes.map((each, index) => {
    const value = variables[index]?.get(name) ?? "";
    return { ...each, rank: /^\d+$/.test(value) ? Number(value) : null };
  });
  // Lightning's first process is rank 0, and starts the others.
  const first = ranked.some(({ rank }) => rank === 0) ? undefined : ranked.find(({ rank }) => rank === 1)?.parent;
  return ranked.map((each) => (each.pid === first && name === "LOCAL_RANK" ? { ...each, rank: 0 } : each));
}

/** `pid` is the launcher, a script above it, or any rank or worker. */
export function processesAround(pid: number): RankedProcess[] {
  const all = livingProcesses();
  const named = all.find((each) => each.pid === pid);
  if (!named) throw new InputError(`there is no process ${pid} on this host`);
  const portOf = (each: JobProcess): string | undefined => variablesOf(each.pid).get("MASTER_PORT");
  // Slurm numbers a job's shell too.
  const isRank = (each: JobProcess): boolean =>
    RANK_VARIABLES.some((name) => name !== "SLURM_PROCID" && variablesOf(each.pid).has(name));
  const parentOf = ({ parent }: JobProcess): JobProcess | undefined => all.find((each) => each.pid === parent);
  let root = named;
  for (let above = parentOf(root); above && isRank(root); above = parentOf(root)) root = above;
  // A shell that started ranks by hand may have started other jobs too.
  const isOfJob = (each: JobProcess): boolean => root === named || each === root || portOf(each) === portOf(named);
  return withRanks(withDescendants([root], all).filter((each) => isOfJob(each) && runsPython(each)));
}

/** For a process that is itself a step of the Slurm job: those of the job on its node. */
export function processesOfOwnSlurmJob(): RankedProcess[] {
  const isOfJob = ({ pid }: JobProcess): boolean => {
    const variables = variablesOf(pid);
    return ["SLURM_JOB_ID", "SLURMD_NODENAME"].every((name) => variables.get(name) === (process.env[name] ?? "none"));
  };
  return withRanks(livingProcesses().filter((each) => isOfJob(each) && runsPython(each)));
}
