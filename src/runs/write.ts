import { randomBytes } from "node:crypto";
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { errorCode } from "../errors.js";
import { FORMAT, MARK_FILE, partFiles, VERSION } from "./format.js";
import { attemptNumbers, isRunFolder } from "./read.js";
import type { SlurmStep } from "./slurm-step.js";

export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;
export const PRIVATE_FILE = { mode: 0o600 } as const;

/** Hidden, so that `diagnose .` does not read each run twice. */
export const DEFAULT_HOME = ".firstfault";
/** Names the launch that an attempt belongs to. */
const CLAIM_FILE = ".launch";
const CLAIM_READS = 40;

export const randomName = (): string => randomBytes(4).toString("hex");

/** The tasks of one srun arrive at the same name. Any other run gets one of its own. */
export function defaultRunFolder(step: SlurmStep | null): string {
  const time = new Date().toISOString().replace(/[-:]/g, "").replace("T", "-").slice(0, 15);
  return join(DEFAULT_HOME, step ? `slurm-${step.job}.${step.step}` : `${time}-${randomName()}`);
}

/** A reader sees the old content or the new, never a part. */
export function writeJson(file: string, value: unknown): void {
  const text = `${JSON.stringify(value, null, 2)}\n`;
  const draft = join(dirname(file), `.${randomName()}`);
  try {
    writeFileSync(draft, text, PRIVATE_FILE);
    renameSync(draft, file);
  } catch {
    rmSync(draft, { force: true });
    // A full disk may still have room in the blocks that the file already holds.
    writeFileSync(file, text, PRIVATE_FILE);
  }
}

/** Makes `path` a run folder, or leaves it the one that it is. A folder with other content keeps its permissions. */
export function createRunFolder(path: string): void {
  if (isRunFolder(path)) return;
  mkdirSync(path, PRIVATE_FOLDER);
  if (dirname(path) === DEFAULT_HOME) writeFileSync(join(DEFAULT_HOME, ".gitignore"), "*\n", PRIVATE_FILE);
  if (readdirSync(path).length === 0) chmodSync(path, PRIVATE_FOLDER.mode);
  const mark = join(path, MARK_FILE);
  // Another task may have got there first.
  if (existsSync(mark) && !isRunFolder(path)) throw new Error(`it holds a ${MARK_FILE} that is not firstfault's`);
  writeJson(mark, { format: FORMAT, version: VERSION });
}

/** The launch that owns an attempt, which is `launch` if it had no owner. */
async function ownerOf(attempt: string, launch: string): Promise<string> {
  const claim = join(attempt, CLAIM_FILE);
  mkdirSync(attempt, PRIVATE_FOLDER);
  try {
    writeFileSync(claim, launch, { ...PRIVATE_FILE, flag: "wx" });
    return launch;
  } catch (error) {
    if (errorCode(error) !== "EEXIST") throw error;
  }
  // The winner creates the file first and fills it afterwards.
  for (let read = 0; read < CLAIM_READS && readFileSync(claim).length === 0; read++) await sleep(50);
  return readFileSync(claim, "utf8");
}

/** The folder for the next attempt. The tasks of one srun all get the same, and no launch gets another's. */
export async function claimAttempt(run: string, step: SlurmStep | null): Promise<string> {
  const launch = step ? `slurm ${step.job}.${step.step} ${step.requeues}` : randomName();
  const latest = attemptNumbers(run).at(-1) ?? 0;
  // A copy may have lost the hidden file, so only a task looks at an attempt that exists.
  for (let number = step ? Math.max(latest, 1) : latest + 1; ; number++) {
    const attempt = join(run, `attempt-${number}`);
    const isOurs = (await ownerOf(attempt, launch)) === launch;
    if (isOurs && !(step && existsSync(join(attempt, partFiles(step.task).record)))) return attempt;
  }
}
