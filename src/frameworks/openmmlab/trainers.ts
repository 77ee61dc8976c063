import { mkdtempSync, readFileSync, rmSync, statSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, extname, join, resolve } from "node:path";
import { type Command, settingOf, withFlag, withSetting } from "../../config/command-line.js";
import { attempted } from "../../errors.js";
import type { JobFacts, Trainer } from "../trainer.js";

const LARGEST_SCRIPT = 1 << 20;

/** The text of the training script. OpenMMLab's dist_train.sh and slurm_train.sh run the train.py beside them. */
function scriptOf(command: Command): string {
  const paths = command.map((word) => (word.endsWith(".sh") ? join(dirname(word), "train.py") : word));
  const read = (path: string): string | undefined =>
    path.endsWith(".py") && statSync(path).size < LARGEST_SCRIPT ? readFileSync(path, "latin1") : undefined;
  return paths.map((path) => attempted(() => read(path))).find((text) => text?.includes("add_argument")) ?? "";
}

/** The arguments with which the script declares a flag, roughly. Undefined if it declares none of that name. */
function declarationOf(script: string, flag: string): string | undefined {
  return script.split("add_argument(").find((call) => new RegExp(`^[^)]{0,60}['"]${flag}['"]`).test(call));
}

/** --cfg-options drops spaces from a value and splits it at commas, so such a path goes by a link. */
function plainPath(path: string): string {
  if (!/[\s,()[\]'"]/.test(path)) return path;
  const link = join(mkdtempSync(join(tmpdir(), "firstfault-")), `checkpoint${extname(path)}`);
  symlinkSync(resolve(path), link);
  process.once("exit", () => rmSync(dirname(link), { recursive: true, force: true }));
  return link;
}

/** A second --cfg-options would replace the first, so new options join those that are there. */
function withCfgOptions(command: Command, options: readonly string[]): string[] {
  const words = command.flatMap((word) => /^(--(?:cfg-)?options)=(.*)$/s.exec(word)?.slice(1) ?? word);
  const start = words.findLastIndex((word) => /^--(?:cfg-)?options$/.test(word));
  if (start < 0) return [...words, "--cfg-options", ...options];
  const next = words.findIndex((word, index) => index > start && word.startsWith("-"));
  return words.toSpliced(next < 0 ? words.length : next, 0, ...options);
}

function resumeMmengine({ command, output }: JobFacts, checkpoint: string): string[] {
  const script = scriptOf(command);
  const declared = declarationOf(script, "--resume");
  const isSwitch = script ? declared?.includes("store_true") : /default_scope ?= ?'mm(?:seg|ocr|agic)'/.test(output);
  if (!isSwitch && (declared || !script)) {
    return withSetting(
      settingOf(command, "--resume") ? command : command.filter((word) => word !== "--resume"),
      "--resume",
      checkpoint,
    );
  }
  // Left to itself, mmengine would resume from the config's load_from, or from a last_checkpoint that may be cut short.
  const options = ["resume=True", `load_from=${plainPath(checkpoint)}`];
  return withCfgOptions(isSwitch ? withFlag(command, "--resume") : command, options);
}

export const mmengine: Trainer = {
  name: "mmengine",
  runs: ({ output }) => output.includes(" - mmengine - "),
  folder: ({ command, output }) =>
    /Checkpoints will be saved to (.*)\.\r?$/m.exec(output)?.[1] ?? settingOf(command, "--work-dir")?.value,
  resumable: /^(?!best_).*\d\.pth$/,
  resume: resumeMmengine,
  savesClasses: true,
};

/** Det3D spells the flags of mmcv with underscores. */
function spelling({ command }: JobFacts, flag: string): string {
  const other = `--${flag.slice(2).replaceAll("-", "_")}`;
  const script = scriptOf(command);
  return declarationOf(script, other) && !declarationOf(script, flag) ? other : flag;
}

export const mmcv: Trainer = {
  name: "mmcv 1.x",
  runs: ({ output }) => output.includes("Start running, host: "),
  folder: ({ output }) =>
    (/Checkpoints will be saved to (.*) by \w+\.\r?$/m.exec(output) ??
      /Start running, .*work_dir: (.*)/.exec(output))?.[1],
  resumable: /^(?!best_).*\d\.pth$/,
  resume: (job, checkpoint) => withSetting(job.command, spelling(job, "--resume-from"), checkpoint),
};
