import { once } from "node:events";
import { Worker } from "node:worker_threads";
import { assetPath } from "../assets.js";
import { counted } from "../text/words.js";
import type { LogQueue, Reading } from "./log-queue.js";

const REPORT_MS = 100;
/** Nothing that reading allocates lives long, so a larger nursery would only take memory. */
const resourceLimits = { maxYoungGenerationSizeMb: 6 };

/** Empties the queue on this thread and on `threads - 1` others. */
export async function readOnThreads(
  queue: LogQueue,
  threads: number,
  report: (name: string) => void,
): Promise<Reading[]> {
  // Flags of the parent, such as --input-type, need not suit a thread.
  const options = { workerData: queue.state, execArgv: [], resourceLimits };
  const workers = Array.from({ length: threads - 1 }, () => new Worker(assetPath("logs.worker.js"), options));
  const reportAll = (): void => report(counted(queue.state.logs.length, "log"));
  const timer = setInterval(reportAll, REPORT_MS);
  try {
    const replies = workers.map(async (worker): Promise<Reading[]> => (await once(worker, "message"))[0]);
    return (await Promise.all([queue.read(reportAll), ...replies])).flat();
  } finally {
    clearInterval(timer);
    await Promise.all(workers.map((worker) => worker.terminate()));
  }
}
