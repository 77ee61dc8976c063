import { basename, dirname, join } from "node:path";
import { InputError, reasonFor } from "../errors.js";
import type { History } from "../series/history.js";
import { withFileSource } from "../text/byte-source.js";
import { statOf } from "../text/files.js";
import { Draft } from "./draft.js";
import type { HistoryFile } from "./formats.js";
import { readEvents } from "./tensorboard.js";
import { readMlflowRun, readScalars, readTable, readTrainerState } from "./text-formats.js";
import { readRun } from "./wandb.js";

const READERS = {
  tensorboard: readEvents,
  wandb: readRun,
  "trainer-state": readTrainerState,
  csv: readTable,
  mmengine: readScalars,
};
const CHECKPOINT = /^checkpoint-(\d+)$/;
const VALIDATION_FOLDER = /(?:^|[\\/]|loss_)(?:val|valid|validation|eval|test)(?:_loss)?$/i;
/** Where Ultralytics, Lightning and mmengine note how long the run was to be, and the number of their first epoch. */
const PLANS: [file: string, firstEpoch: number][] = [
  ["args.yaml", 1],
  ["hparams.yaml", 0],
  ["config.py", 1],
];

export interface ReadHistories {
  histories: History[];
  skipped: { file: string; reason: string }[];
  notes: string[];
}

function homeOf({ file, format }: HistoryFile): string {
  const folder = dirname(file);
  if (format === "mlflow") return file;
  return CHECKPOINT.test(basename(folder)) || basename(folder) === "vis_data" ? dirname(folder) : folder;
}

/** The event files of one folder are one curve. Each checkpoint repeats the trainer_state.json of the one before. */
function grouped(files: readonly HistoryFile[]): HistoryFile[][] {
  const groups = new Map<string, HistoryFile[]>();
  for (const each of files) {
    const key = join(homeOf(each), each.format === "tensorboard" ? "events" : basename(each.file));
    groups.set(key, [...(groups.get(key) ?? []), each]);
  }
  const saved = ({ file }: HistoryFile): number => Number(CHECKPOINT.exec(basename(dirname(file)))?.[1] ?? 1e15);
  const started = ({ file }: HistoryFile): number => Number(/tfevents\.(\d+)/.exec(file)?.[1] ?? 0);
  return [...groups.values()].map((group) => group.sort((a, b) => saved(b) - saved(a) || started(a) - started(b)));
}

function withPlan(history: History): History {
  const last = history.series.tracks.loss?.points.at(-1);
  for (const [name, firstEpoch] of history.end ? [] : PLANS) {
    const file = join(dirname(history.file), name);
    const text = statOf(file)?.isFile() ? withFileSource(file, (source) => source.read(0, 1 << 20).toString()) : "";
    const planned = (key: string): number | null => Number(RegExp(`${key}(?:: |=)(\\d+)`, "m").exec(text)?.[1]) || null;
    const [totalEpochs, totalSteps] = [planned("(?:^epochs|\\bmax_epochs)"), planned("\\bmax_(?:iters|steps)")];
    if (!totalEpochs && !totalSteps) continue;
    const [step, epoch] = [last?.step ?? 0, last?.epoch ?? null];
    // Ultralytics' steps are epochs, which its early releases counted from 0.
    const first = name === "args.yaml" ? Math.min(1, history.series.tracks.loss?.points[0]?.step ?? 1) : firstEpoch;
    const epochsDone = ((name === "args.yaml" ? step : epoch) ?? Number.NaN) + 1 - first;
    const isDone = epochsDone === totalEpochs || step + 1 - first === totalSteps;
    return { ...history, totalEpochs, totalSteps, end: isDone ? { kind: "finished", text: name } : null };
  }
  return history;
}

function readGroup(group: readonly HistoryFile[], problems: Map<string, string>): History | null {
  let draft = new Draft();
  const files: string[] = [];
  for (const { file, format } of group) {
    if (format === "trainer-state") {
      if (draft.series.build().tracks.loss) break;
      draft = new Draft();
    }
    try {
      draft.startFile();
      if (format === "mlflow") readMlflowRun(file, draft);
      else withFileSource(file, (source) => READERS[format](source, draft));
    } catch (error) {
      problems.set(file, reasonFor(error).replace(`${file}: `, ""));
    }
    files.push(file);
  }
  const [first, file] = [group[0], files.at(-1)];
  if (!first || !file) return null;
  const { totalSteps, totalEpochs, end } = draft;
  const [modified, series] = [statOf(file)?.mtimeMs ?? 0, draft.series.build()];
  return withPlan({
    format: first.format,
    file,
    files,
    home: homeOf(first),
    modified,
    series,
    totalSteps,
    totalEpochs,
    end,
  });
}

/** Reads each as far as it goes. Throws InputError for one that was named and is not what its name says. */
export function readHistories(found: readonly HistoryFile[]): ReadHistories {
  const read: ReadHistories = { histories: [], skipped: [], notes: [] };
  for (const group of grouped(found)) {
    const problems = new Map<string, string>();
    const isNamed = group.some(({ file, root }) => file === root);
    const history = readGroup(group, problems);
    if (!history) continue;
    // Keras and add_scalars give the validation loss a folder of its own, under the training loss's name.
    const isValidation =
      history.format === "tensorboard" && !isNamed && VALIDATION_FOLDER.test(history.home.slice(group[0]?.root.length));
    const { loss, reward } = history.series.tracks;
    if (!isValidation && (loss || reward || (history.format === "wandb" && problems.size === 0))) {
      read.histories.push(history);
      for (const [file, reason] of problems) read.notes.push(`${file}: ${reason}; it was read up to there`);
      continue;
    }
    const reason = problems.get(history.file) ?? "holds no training loss";
    if (isNamed && found.length === 1) throw new InputError(`${history.file}: ${reason}`);
    read.skipped.push({ file: history.file, reason });
  }
  return read;
}
