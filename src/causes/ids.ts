/** Scripts rely on these ids: add to them, never rename one. The order breaks ties in a ranking. */
export const CAUSE_IDS = [
  "data.label-out-of-range",
  "data.index-out-of-range",
  "data.invalid-values",
  "data.shape-mismatch",
  "data.missing-file",
  "data.corrupt-file",
  "data.empty",
  "model.shape-mismatch",
  "model.dtype-mismatch",
  "model.device-mismatch",
  "model.autograd",
  "model.batchnorm-single-sample",
  "numeric.non-finite",
  "training.not-learning",
  "training.diverged",
  "memory.gpu-oom",
  "memory.host-oom",
  "memory.shared-memory",
  "system.disk-full",
  "system.resource-limit",
  "system.permission",
  "system.storage-io",
  "system.download",
  "system.container",
  "env.driver-mismatch",
  "env.arch-unsupported",
  "env.toolkit-mismatch",
  "env.extension-abi",
  "env.library-conflict",
  "env.package-version",
  "env.missing-package",
  "env.no-gpu",
  "env.build-failure",
  "kernel.defect",
  "kernel.size-limit",
  "kernel.wrong-device",
  "distributed.port-in-use",
  "distributed.rendezvous",
  "distributed.network",
  "distributed.desync",
  "distributed.straggler",
  "distributed.device-assignment",
  "distributed.unused-parameters",
  "distributed.launch",
  "distributed.peer-lost",
  "process.multiprocessing",
  "hardware.gpu",
  "hardware.host",
  "scheduler.time-limit",
  "scheduler.interrupted",
  "scheduler.node-failure",
  "checkpoint.corrupt",
  "checkpoint.mismatch",
  "checkpoint.unsafe-load",
  "config.invalid",
  "code.exception",
] as const;

export type CauseId = (typeof CAUSE_IDS)[number];

/** The few causes whose ids share most words with a misspelt one. */
export function causesLike(query: string): CauseId[] {
  const words = query.split(/[._-]/).filter((word) => word.length > 2);
  const likeness = (id: CauseId): number => words.filter((word) => id.includes(word.slice(0, 4))).length;
  const near = CAUSE_IDS.filter((id) => likeness(id) > 0).sort((a, b) => likeness(b) - likeness(a));
  return near.slice(0, 3);
}
