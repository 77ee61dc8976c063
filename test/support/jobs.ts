// Folders of Slurm outputs.
import { log, steps, traceback } from "./logs.js";

export const ECC = traceback("RuntimeError: CUDA error: uncorrectable ECC error encountered");
export const NETWORK = traceback("OSError: [Errno 116] Stale file handle");
export const oom = (gibibytes) =>
  traceback(`torch.OutOfMemoryError: CUDA out of memory. Tried to allocate ${gibibytes}.00 GiB`);

export const SWEEP = [
  ...[0, 1, 2, 3].map(() => ({ host: "tarn07", ending: ECC })),
  ...[1, 2, 3].map((number) => ({ host: `tarn0${number}`, ending: oom(number) })),
  ...["caption", "caption", "image"].map((key) => ({ host: "tarn04", ending: traceback(`KeyError: '${key}'`) })),
  ...[1, 2, 3, 4, 5, 6].map((number) => ({ host: `tarn0${number}` })),
];

/** Each job runs for half an hour, and finishes unless it has an `ending`. */
export function jobFiles(jobs) {
  const outputOf = ({ host, ending }) =>
    log(
      host ? `running on ${host}` : [],
      "2025-03-01 10:00:00 INFO starting",
      steps(1, ending ? 5 : 10, { total: 10 }),
      "2025-03-01 10:30:00 INFO still here",
      ending ?? [],
    );
  return Object.fromEntries(jobs.map((job, index) => [`slurm-${701 + index}.out`, outputOf(job)]));
}
