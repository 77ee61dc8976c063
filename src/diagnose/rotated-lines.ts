import type { LogSummary } from "../parse/read-log.js";

function relocate(place: { file: unknown; line: unknown }, logs: readonly LogSummary[]): void {
  const log = logs.find(({ name }) => name === place.file);
  if (!log || typeof place.line !== "number") return;
  let line = place.line;
  for (const piece of log.pieces) {
    Object.assign(place, { file: piece.file, line });
    if (line <= piece.lines) return;
    line -= piece.lines;
  }
}

/** A rotated log is read as one. This turns each place in a result back into a file on disk and its own line. */
export function inFilesOnDisk<T>(result: T, logs: readonly LogSummary[]): T {
  const rotated = logs.filter(({ pieces }) => pieces.length > 1);
  if (rotated.length === 0) return result;
  return JSON.parse(JSON.stringify(result), (_, value: unknown) => {
    if (typeof value === "object" && value !== null && "file" in value && "line" in value) relocate(value, rotated);
    return value;
  });
}
