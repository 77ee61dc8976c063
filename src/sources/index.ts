export { findLogs, findLogsIn } from "./find.js";
export { readLog } from "./read.js";
export { EMPTY, type FoundLogs, type LogSource, memorySource, type SkippedFile } from "./source.js";
