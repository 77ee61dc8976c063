export { checkCheckpoint } from "./check.js";
export { headsThatDoNotFit } from "./heads.js";
export { listCheckpoints, newestFirst } from "./listing.js";
export { isCheckpoint } from "./names.js";
export { findNewestSound, type NewestSound } from "./newest.js";
export type { Checkpoint, CheckpointFormat, CheckpointOptions, CheckpointReport } from "./report.js";
export { type CheckpointFolderReport, checkCheckpointFolder } from "./run-folder.js";
