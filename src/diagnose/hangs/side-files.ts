import { dirname } from "node:path";
import { EMPTY, type FoundLogs } from "../../sources/index.js";
import { judge } from "../judge.js";
import type { OnProgress } from "../read-logs.js";
import type { Timeline } from "../timeline.js";
import type { Weighed } from "./with-dumps.js";

/** Judges a job with what lies beside its logs: the empty files of silent ranks, and flight-recorder dumps. */
export async function judgeWithSideFiles(
  timeline: Timeline,
  { skipped, others }: Pick<FoundLogs, "skipped" | "others">,
  isOnlyJob: boolean,
  onProgress?: OnProgress,
): Promise<Weighed> {
  const folders = [...new Set(timeline.parts.map(({ file }) => dirname(file)))];
  const isOwn = (file: string): boolean =>
    isOnlyJob || folders.some((folder) => folder === "." || file.startsWith(`${folder}/`));
  const emptyLogs = skipped.flatMap(({ file, reason }) => (reason === EMPTY ? file : []));
  const judgement = judge(timeline, emptyLogs);
  const dumps = others.filter(isOwn);
  if (dumps.length === 0) return { judgement, files: { read: [], skipped: [] } };
  return (await import("./with-dumps.js")).weighDumps(dumps, judgement, timeline, onProgress);
}
