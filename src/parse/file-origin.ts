import type { Origin } from "../text/prefixes.js";
import { NO_ORIGIN } from "../text/prefixes.js";

/** Names that launchers give to the log of one process. The groups are those of an Origin. */
const PROCESS_LOGS = [
  // torchrun --log-dir
  /attempt_\d+[\\/](?<localRank>\d+)[\\/][^\\/]+$/,
  // paddle.distributed.launch
  /workerlog\.(?<localRank>\d+)(?:\.\D[^\\/]*)?$/,
  // mpirun --output-filename
  /rank\.(?<rank>\d+)[\\/]std(?:out|err)$/,
  // submitit
  /\d_(?<task>\d+)_log\.(?:out|err)$/,
  /local[-_]?rank[-_.]?(?<localRank>\d+)[^\\/]*$/i,
  /(?<![a-z])rank[-_.=]?(?<rank>\d+)[^\\/]*(?:[\\/][^\\/]+)?$/i,
  /(?<![a-z])task[-_.]?(?<task>\d+)[^\\/]*$/i,
];
const HOST_LOG = /(?:^|[\\/_.-])((?:node|host|gpu|cn|dgx|nid)[-_]?\d{1,6})(?=[\\/_.-]|$)/i;
const ATTEMPT = /attempt[_-](\d+)[\\/]/;
const SYSTEM_LOG = /(?:dmesg|journal|syslog|kern\.log|messages)[^\\/]*$/i;

/** Whose log a file is, as far as its name tells. */
export function fileOrigin(name: string): Origin {
  const groups = PROCESS_LOGS.map((pattern) => pattern.exec(name)?.groups).find(Boolean) ?? {};
  const numbers = Object.fromEntries(Object.entries(groups).map(([key, value]) => [key, Number(value)]));
  return { ...NO_ORIGIN, ...numbers, host: HOST_LOG.exec(name)?.[1] ?? null };
}

/** The number of the elastic restart that wrote a file. */
export function attemptOf(name: string): number | null {
  const attempt = ATTEMPT.exec(name)?.[1];
  return attempt === undefined ? null : Number(attempt);
}

/** The kernel's log covers the whole machine, and days before the job. */
export function isSystemLog(name: string): boolean {
  return SYSTEM_LOG.test(name);
}

const NOT_A_RANK = /(?:node|host|fold|seed|run|exp|trial|epoch|version|attempt|slurm-\d+_)[-_.]?#/i;

/** Files that differ in one number, which starts at 0, may be those of a job's processes: "worker-2.log". */
export function numberedFiles(names: readonly string[]): Map<string, number> {
  const families = new Map<string, Map<string, number>>();
  for (const name of names) {
    for (const { 0: digits, index } of name.matchAll(/\d{1,5}/g)) {
      const shape = `${name.slice(0, index)}#${name.slice(index + digits.length)}`;
      families.set(shape, (families.get(shape) ?? new Map<string, number>()).set(name, Number(digits)));
    }
  }
  // Kubeflow numbers its workers from 0 beside a master.
  if (names.some((name) => /master/i.test(name))) return new Map();
  const isSeries = ([shape, members]: [string, Map<string, number>]): boolean => {
    const numbers = [...members.values()];
    return (
      members.size > 1 &&
      numbers.includes(0) &&
      numbers.every((number) => number < 2 * members.size) &&
      !NOT_A_RANK.test(shape)
    );
  };
  return new Map([...families].filter(isSeries).flatMap(([, members]) => [...members]));
}
