// What the run folder knows of this job from before this wrapper started, as after a preemption or a requeue.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { UNDONE_FILE } from "../../runs/format.js";
import { type Part, readRunFolder } from "../../runs/read.js";
import { withFileSource } from "../../text/byte-source.js";
import { cleaned } from "../../text/clean.js";
import { attempted } from "../job/processes.js";
import type { Supervision } from "../supervision.js";
import { type Command, settingsOf } from "./arguments.js";
import type { Span } from "./ownership.js";
import { outputSettings } from "./places.js";
import { RESUME_SETTING } from "./plan.js";
import { Written } from "./written.js";

/** One attempt, with all its tasks. */
export interface EarlierAttempt extends Span {
  number: number;
  folder: string;
  /** The command as the user gave it. */
  given: Command;
  parts: Part[];
}

export interface Earlier {
  /** Oldest first. None has been followed by a finished one. */
  attempts: EarlierAttempt[];
  /** Whether they ran this very job. If not, they ran one that may save to the same place. */
  isSameJob: boolean;
  /** The start of the first one's output. */
  output: string;
}

const HEAD_BYTES = 1 << 20;
/** Where a launcher meets its other nodes changes with every allocation. */
const RENDEZVOUS =
  /^(?:rdzv_(?:endpoint|id)|master_(?:addr|port)|main_process_(?:ip|port)|(?:node|machine)_rank|dist_url|nodelist|hostfile)$/i;

/** The words that say what is trained, without those that say where the nodes meet and where it resumes. */
function essenceOf(command: Command): string[] {
  const passing = settingsOf(command).filter(({ name }) => RENDEZVOUS.test(name) || RESUME_SETTING.test(name));
  const gone = new Set(passing.flatMap(({ index }) => (command[index]?.includes("=") ? index : [index - 1, index])));
  return command.filter((_, index) => !gone.has(index));
}

const valuesOf = (settings: { value: string }[]): string[] => settings.map(({ value }) => value);
const resumesIn = (command: Command): string[] =>
  valuesOf(settingsOf(command).filter(({ name }) => RESUME_SETTING.test(name)));

/** A job that is told to stop may well exit with 0. */
function hasFinished({ parts }: EarlierAttempt): boolean {
  return parts.every(({ ending }) => ending?.status === 0 && ending.received.length === 0);
}

function attemptsIn(runFolder: string): EarlierAttempt[] {
  let given: Command = [];
  return (attempted(() => readRunFolder(runFolder))?.attempts ?? []).flatMap(({ number, parts }) => {
    const [first] = parts;
    if (!first) return [];
    given = first.given ?? (first.resumedFrom === null ? first.command : given);
    const folder = dirname(first.file);
    const ends = parts.map(({ ending }) => (ending ? Date.parse(ending.time) : Number.POSITIVE_INFINITY));
    const from = Math.min(...parts.map(({ started }) => Date.parse(started)));
    const isUndone = existsSync(join(folder, UNDONE_FILE));
    return { number, folder, given, parts, from, to: Math.max(...ends), written: new Written(folder), isUndone };
  });
}

function headOf({ parts }: EarlierAttempt): string {
  const read = (log: string): string => withFileSource(log, (source) => cleaned(source.read(0, HEAD_BYTES)).toString());
  return attempted(() => read(parts[0]?.log ?? "")) ?? "";
}

/** Null if the job is to run as given: it is new, has finished before, or the user has said where it resumes. */
export function earlierAttempts({ recorder, voice, command: withSecrets }: Supervision): Earlier | null {
  if (recorder.folder === null) return null;
  const [command, here] = voice.withoutSecrets([withSecrets, process.cwd()] as const);
  const { env } = process;
  const shares = ({ parts }: EarlierAttempt, ...names: string[]): boolean =>
    names.every((name) => parts[0]?.variables[name] === env[name]);
  // The other tasks of this launch may have begun their records already.
  const isThisLaunch = (attempt: EarlierAttempt): boolean =>
    recorder.step !== null &&
    shares(attempt, "SLURM_JOB_ID", "SLURM_STEP_ID", "SLURM_RESTART_COUNT") &&
    !attempt.parts.some(({ task }) => task === recorder.step?.task);
  const wasRequeued = (attempt: EarlierAttempt): boolean =>
    Number(env.SLURM_RESTART_COUNT) > 0 && shares(attempt, "SLURM_JOB_ID") && !shares(attempt, "SLURM_RESTART_COUNT");
  const all = attemptsIn(recorder.folder).filter((each) => !isThisLaunch(each) && shares(each, "SLURM_ARRAY_TASK_ID"));
  const sameCommand = all.filter(
    ({ given, parts }) => parts[0]?.folder === here && isDeepStrictEqual(essenceOf(given), essenceOf(command)),
  );
  // A batch script may build its command from the allocation.
  const same = sameCommand.length > 0 ? sameCommand : all.filter((each) => wasRequeued(each) && savesAlike(each));
  function savesAlike({ given }: EarlierAttempt): boolean {
    return isDeepStrictEqual(valuesOf(outputSettings(given)), valuesOf(outputSettings(command)));
  }
  const related = same.length > 0 ? same : all.filter(savesAlike);
  const attempts = related.slice(related.findLastIndex((each) => hasFinished(each) && !wasRequeued(each)) + 1);
  const [first, last] = [attempts[0], attempts.at(-1)];
  if (!first || !last) return null;
  if (resumesIn(command).some((value) => !resumesIn(last.given).includes(value))) return null;
  return { attempts, isSameJob: same.length > 0, output: headOf(first) };
}
