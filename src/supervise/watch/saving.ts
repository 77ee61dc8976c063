import { statSync } from "node:fs";
import { attempted } from "../../errors.js";
import { type JobProcess, openFilesOf } from "../job/processes.js";

const NAMED_LIKE_A_SAVE =
  /\.(?:pth?|ckpt|safetensors|pd\w+|distcp|bin|np[yz]|pkl|pickle|h5|keras|msgpack|tar|zip|tmp|temp|part(?:ial)?)$|(?:checkpoint|ckpt|snapshot|model|weights|state)[^/]*(?:\/[^/]*)?$/i;
const NEVER_A_SAVE = /^\/(?:dev|proc|sys)\/|\.(?:log|out|err|txt|csv|jsonl|wandb|lock|db|sqlite)$|tfevents|workerlog/;

/** A file that one of the processes has open for writing and that may be a checkpoint. */
export function fileBeingSaved(
  processes: readonly JobProcess[],
  isCheckpoint?: (path: string) => boolean,
): string | null {
  const mayBeSave = (path: string): boolean =>
    isCheckpoint?.(path) || (NAMED_LIKE_A_SAVE.test(path) && !NEVER_A_SAVE.test(path));
  const open = processes
    .flatMap(({ pid }) => openFilesOf(pid))
    .find(({ path, isWritable }) => mayBeSave(path) && isWritable() && attempted(() => statSync(path).isFile()));
  return open?.path ?? null;
}
