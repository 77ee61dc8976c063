// A second pass over the logs, for what a diagnosis does not keep: whose logs they are, and the command.
import { hostname, userInfo } from "node:os";
import type { Diagnosis } from "../advice/diagnosis.js";
import { type Analysis, conclude, type DiagnoseOptions } from "../diagnose/analyse.js";
import { redactorFor } from "../diagnose/credentials.js";
import { analyseFully } from "../diagnose/diagnose.js";
import type { KeepLogs } from "../diagnose/slurm-job.js";
import { InputError } from "../errors.js";
import { NAME_KEYWORDS } from "../redact/keywords.js";
import type { Redactor } from "../redact/redactor.js";
import { KeywordAutomaton } from "../scan/automaton.js";
import { type LineBlock, LineScanner } from "../scan/line-scanner.js";
import { type FoundLogs, findLogs, type LogSource, readLog } from "../sources/index.js";
import { rereadableSource } from "../sources/rereadable.js";
import { Spool } from "../sources/spool.js";
import { NO_ORIGIN } from "../text/prefixes.js";
import { COMMAND_KEYWORDS, commandIn, type PlacedCommand } from "./command.js";
import { recordOf } from "./setup.js";

export interface SurveyOptions extends DiagnoseOptions {
  /** A Slurm job, whose output and record are read besides the paths. */
  job?: string;
}

interface Diagnosed {
  analysis: Analysis;
  diagnosis: Diagnosis;
  /** What Slurm knows of users and hosts, as lines of `NAME=value`. */
  names: string[];
}

export interface Survey extends Omit<Diagnosed, "names"> {
  /** It knows the secrets, users and hosts of all the logs, not only of the lines that will be quoted. */
  redactor: Redactor;
  /** The last few of each log. */
  commands: PlacedCommand[];
}

const NAME = 1;
const COMMAND = 2;
/** So much of the logs is learnt from whole. Of the rest, only lines with a keyword, and so many of each kind. */
const LEARNT_WHOLE = 2 << 20;
const REPEATS_READ = 5000;
const FEWEST_REPEATS = 20;
const MOST_KINDS = 2000;
const COMMANDS_KEPT = 32;

/** Teaches the redactor who and where this process is, since paths and folders carry those names too. */
export function learnThisMachine(redactor: Redactor): void {
  let user = process.env.USER ?? "";
  try {
    user = userInfo().username;
  } catch {
    // A container may run under an id that has no name.
  }
  redactor.learn(`USER=${user}\n \nHOSTNAME=${hostname()}\n \n`);
}

/** `share` is this log's part of the allowances. */
async function surveyLog(
  log: LogSource,
  automaton: KeywordAutomaton,
  redactor: Redactor,
  share: number,
): Promise<PlacedCommand[]> {
  const commands: PlacedCommand[] = [];
  const repeats = new Map<number, number>();
  const mostRepeats = Math.max(FEWEST_REPEATS, REPEATS_READ * share);
  let allowance = LEARNT_WHOLE * share;
  const isFresh = (hash: number): boolean => {
    const count = repeats.get(hash) ?? 0;
    if (repeats.size >= MOST_KINDS) repeats.clear();
    repeats.set(hash, count + 1);
    return count < mostRepeats;
  };
  const scanner = new LineScanner(automaton, (block: LineBlock): void => {
    const lines: string[] = [];
    for (let index = 0; index < block.count; index++) {
      const flags = block.flags[index] as number;
      if (allowance <= 0 && !(flags && isFresh(block.hashes[index] as number))) continue;
      const text = block.text(index);
      lines.push(allowance > 0 ? text : `${text}\n `);
      allowance -= text.length + 1;
      const command = flags & COMMAND ? commandIn(text) : null;
      if (command) commands.push({ ...command, file: log.name, line: block.lineNumber(index) });
      if (commands.length > COMMANDS_KEPT) commands.splice(1, 1);
    }
    if (lines.length > 0) redactor.learn(`${lines.join("\n")}\n`);
  });
  await readLog(log, (bytes) => scanner.push(bytes)).catch((error) => {
    // The diagnosis has already said that this log breaks off.
    if (!(error instanceof InputError)) throw error;
  });
  scanner.end();
  return commands;
}

/** Hosts that only a line's prefix or a file's name shows. */
function hostsOf({ timeline: { logs, observations }, overview }: Analysis): Set<string> {
  const processes = logs.flatMap(({ run, ranks }) =>
    [{ origin: NO_ORIGIN }, ...run.exits, ...run.progress.ranks].map(({ origin }) => ranks.resolve(origin)),
  );
  const ofOtherJobs = [
    ...overview.groups.flatMap(({ hosts }) => hosts),
    ...overview.jobs.flatMap(({ fault }) => fault ?? []),
  ];
  return new Set([...processes, ...observations, ...ofOtherJobs].flatMap(({ host }) => host ?? []));
}

/** A run folder knows a host and paths that its logs may never print. */
function recordedNames(analysis: Analysis): string[] {
  const record = recordOf(analysis);
  if (!record) return [];
  const variables = Object.entries({ ...record.variables, HOSTNAME: record.host });
  return [record.folder, ...variables.map(([name, value]) => `${name}=${value}`)];
}

async function surveyAll(
  logs: readonly LogSource[],
  { analysis, diagnosis, names }: Diagnosed,
  { onProgress }: DiagnoseOptions,
): Promise<Survey> {
  const redactor = redactorFor(analysis.logs, "identities", analysis.proofs);
  const automaton = new KeywordAutomaton([
    ...NAME_KEYWORDS.map((text) => ({ text, flags: NAME })),
    ...COMMAND_KEYWORDS.map((text) => ({ text, flags: COMMAND })),
  ]);
  const commands: PlacedCommand[] = [];
  for (const [index, log] of logs.entries()) {
    onProgress?.(`looking for names in ${log.name}`, logs.length > 1 ? index / logs.length : undefined);
    commands.push(...(await surveyLog(log, automaton, redactor, 1 / logs.length)));
  }
  const hosts = [...hostsOf(analysis)].map((host) => `HOSTNAME=${host}`);
  redactor.learn([...hosts, ...names, ...recordedNames(analysis)].map((line) => `${line}\n \n`).join(""));
  learnThisMachine(redactor);
  return { analysis, diagnosis, redactor, commands };
}

async function diagnosed(paths: readonly string[], options: SurveyOptions, keep: KeepLogs): Promise<Diagnosed> {
  if (options.job !== undefined)
    return (await import("../diagnose/slurm-job.js")).analyseJob(options.job, paths, options, keep);
  const analysis = await analyseFully(await keep(await findLogs(paths)), options);
  return { analysis, diagnosis: conclude(analysis), names: [] };
}

/** Diagnoses the logs for output that leaves this machine. Throws InputError if it cannot. */
export async function survey(paths: readonly string[], options: SurveyOptions): Promise<Survey> {
  const spool = new Spool();
  const opened: FoundLogs[] = [];
  const kept: LogSource[] = [];
  const keep: KeepLogs = async (found) => {
    opened.push(found);
    const logs: LogSource[] = [];
    for (const log of found.logs) logs.push(await rereadableSource(log, spool));
    kept.push(...logs);
    return { ...found, logs, close: (): void => {} };
  };
  try {
    return await surveyAll(kept, await diagnosed(paths, options, keep), options);
  } finally {
    spool.close();
    for (const found of opened) found.close();
  }
}
