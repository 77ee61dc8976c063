// Finds what a job wrote. The patterns are those of sbatch(1), "filename pattern".
import { basename, isAbsolute, join, resolve, sep } from "node:path";
import { withFileSource } from "../text/byte-source.js";
import { namesIn, statOf } from "../text/files.js";
import type { JobRecord } from "./record.js";

export interface JobOutput {
  files: string[];
  /** Why a file that should be there is not among them. */
  notes: string[];
}

const ARRAY_TASK = /^(\d+)_(\d+)$/;
/** What %a gives outside an array. */
const NO_TASK = "4294967294";
/** Stands for a part of a name that the record does not settle. No path holds it. */
const ANY = "\0";
/** A job that is being stopped writes on for a while, and the file server has a clock of its own. */
const SLACK_MS = 120_000;
const SCRIPT_HEAD_BYTES = 1 << 16;
const LOG_FOLDER = /log|slurm|out|err|job/i;
const LOG_FILE = /\.(?:out|err|log|txt|[oe]\d+)(?:\.gz|\.zst)?$/;

function expanded(pattern: string, job: JobRecord): string {
  if (pattern.includes("\\")) return pattern.replace(/\\(.?)/g, "$1");
  const [, array = job.number, task = NO_TASK] = ARRAY_TASK.exec(job.id) ?? [];
  const numbers: Record<string, string> = { A: array, a: task, b: task.slice(-1), J: job.number, j: job.number };
  const words: Record<string, string> = { "%": "%", u: job.user, x: job.name, s: "batch" };
  return pattern.replace(/%(\d*)([%AabJjNnrSstux])/g, (_, width: string, letter: string) => {
    return numbers[letter]?.padStart(Math.min(Number(width), 10), "0") ?? words[letter] ?? ANY;
  });
}

function matching(path: string): string[] {
  return path.split(sep).reduce(
    (folders, part) => {
      if (!part.includes(ANY)) return folders.map((folder) => join(folder, part));
      const pieces = part.split(ANY).map((piece) => piece.replace(/[^\w]/g, "\\$&"));
      const name = new RegExp(`^${pieces.join(".+")}$`);
      return folders.flatMap((folder) =>
        namesIn(folder).flatMap((each) => (name.test(each) ? join(folder, each) : [])),
      );
    },
    [sep as string],
  );
}

/** The last -o or -e in a command line or in #SBATCH lines. */
function optionIn(text: string, name: "output" | "error"): string | undefined {
  const option = new RegExp(`\\s(?:--${name}[= ]|-${name[0]})\\s*(?:"([^"]+)"|'([^']+)'|(\\S+))`, "g");
  return [...text.matchAll(option)].at(-1)?.slice(1).find(Boolean);
}

function startOf(path: string): string {
  if (!statOf(path)?.isFile()) return "";
  try {
    return withFileSource(path, (file) => file.read(0, SCRIPT_HEAD_BYTES).toString());
  } catch {
    return "";
  }
}

/** Older accounts keep no file names, but they keep the command that submitted the job. */
function patternsAsSubmitted({ submitLine, id }: JobRecord, folder: string): string[] {
  const words =
    /^\S*sbatch .*/
      .exec(submitLine ?? "")?.[0]
      .replace(/ --wrap[= ].*/, "")
      .split(" ") ?? [];
  const headOf = (word: string): string => startOf(resolve(folder, word));
  const script = words.findIndex((word, at) => at > 0 && headOf(word).startsWith("#!"));
  const directives = script < 0 ? [] : (headOf(words[script] ?? "").match(/^#SBATCH\s.*/gm) ?? []);
  const options = [...directives, ...(script < 0 ? words : words.slice(0, script))].join(" ");
  const output = optionIn(options, "output") ?? (id.includes("_") ? "slurm-%A_%a.out" : "slurm-%j.out");
  return [output, optionIn(options, "error") ?? output];
}

/** Whether a file's name holds the job's id. */
export function isNamedFor({ id, number }: JobRecord, file: string): boolean {
  const [, array, task] = ARRAY_TASK.exec(id) ?? [];
  // The last task of an array has the array's own number, which is in the names of all.
  const forms = [...(task ? [`${array}[-_.]0*${task}`] : []), ...(task && number === array ? [] : [number])];
  return new RegExp(`(?<!\\d)0*(?:${forms.join("|")})(?!\\d)`).test(basename(file));
}

/** For a script that has since changed: logs that bear the job's id and were written while it ran. */
function namedLike(job: JobRecord, folder: string): string[] {
  const folders = [folder, ...namesIn(folder).flatMap((name) => (LOG_FOLDER.test(name) ? join(folder, name) : []))];
  return folders
    .flatMap((each) => namesIn(each).flatMap((name) => (LOG_FILE.test(name) ? join(each, name) : [])))
    .filter((file) => isNamedFor(job, file) && wasWrittenDuring(job, file));
}

function wasWrittenDuring({ start, end }: JobRecord, file: string): boolean {
  const modified = statOf(file)?.mtimeMs ?? 0;
  return modified >= (start ?? 0) - SLACK_MS && modified <= (end ?? Infinity) + SLACK_MS;
}

/** The files that hold the job's standard output and error. */
export function outputOf(job: JobRecord): JobOutput {
  const folder = job.workDir ?? process.cwd();
  const patterns = job.outputs.length > 0 ? job.outputs : patternsAsSubmitted(job, folder);
  const expected = [...new Set(patterns.map((pattern) => expanded(pattern, job)))]
    .filter((path) => path !== "/dev/null")
    .map((path) => (isAbsolute(path) ? path : join(folder, path)));
  const present = (path: string): string[] => matching(path).filter((file) => statOf(file)?.isFile());
  const found = expected.flatMap(present);
  // A job without nodes has written nothing, unless it ran before it was requeued.
  if (job.nodes === null) return { files: found.filter((file) => isNamedFor(job, file)), notes: [] };
  // A fixed name, such as train.out, belongs to whichever job wrote to it last.
  const reused = found.filter((file) => !isNamedFor(job, file) && !wasWrittenDuring(job, file));
  const files = found.length > 0 ? found.filter((file) => !reused.includes(file)) : namedLike(job, folder);
  const missing = found.length === 0 && files.length > 0 ? [] : expected.filter((path) => present(path).length === 0);
  return {
    files,
    notes: [
      ...missing.map((path) => `the job's output is not at ${path.replaceAll(ANY, "*")}`),
      ...reused.map((file) => `${file} was not read: it last changed when the job was not running`),
    ],
  };
}
