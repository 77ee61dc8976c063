// The histories that are text: trainer_state.json, metrics.csv, results.csv, scalars.json and MLflow's file store.
import { join } from "node:path";
import { StringDecoder } from "node:string_decoder";
import { parse } from "csv-parse/sync";
import { isObject } from "../dataset/json.js";
import { parseJson } from "../python/json.js";
import { type ByteSource, chunksOf, withFileSource } from "../text/byte-source.js";
import { entriesIn } from "../text/files.js";
import { type Draft, numberIn } from "./draft.js";

const LONGEST_PIECE = 1 << 20;
/** By MLflow's RunStatus. */
const MLFLOW_ENDS = { 3: "finished", 4: "failed", 5: "stopped" } as const;

/** The pieces between the marks. The last may be cut short, so each reader checks that a piece is whole. */
function* piecesOf(source: ByteSource, mark: string): Generator<string> {
  const decoder = new StringDecoder();
  let rest = "";
  for (const chunk of chunksOf(source)) {
    const pieces = (rest + decoder.write(chunk)).split(mark);
    rest = (pieces.pop() ?? "").slice(-LONGEST_PIECE);
    yield* pieces;
  }
  yield rest;
}

function endsWith(source: ByteSource, text: string): boolean {
  const length = Buffer.byteLength(text);
  return source.read(Math.max(0, source.size - length), length).toString() === text;
}

function objectIn(text: string): Record<string, unknown> {
  try {
    const value = parseJson(text);
    return isObject(value) ? value : {};
  } catch {
    return {};
  }
}

const numberOr = (value: unknown): number | null => (typeof value === "number" ? value : null);

/** Its reports are flat objects, so they can be read one by one from a file that is cut anywhere. */
export function readTrainerState(source: ByteSource, draft: Draft): void {
  const counter = (text: string, key: string): number | null =>
    numberIn(RegExp(`"${key}": ?(\\d+)`).exec(text)?.[1] ?? "");
  let reached: number | null = null;
  for (const piece of piecesOf(source, "}")) {
    reached ??= counter(piece, "global_step");
    draft.totalSteps ??= counter(piece, "max_steps");
    const report = objectIn(`${piece.slice(piece.lastIndexOf("{"))}}`);
    if (typeof report.step !== "number") continue;
    // Sorted keys put the closing mean before the metric that announces it.
    if ("train_runtime" in report) draft.end = { kind: "finished", text: "train_runtime" };
    else {
      if ("loss" in report) draft.end = null;
      draft.addAll(Object.entries(report), { step: report.step, epoch: numberOr(report.epoch) });
    }
  }
  if (reached && reached === draft.totalSteps) draft.end = { kind: "finished", text: "max_steps" };
}

/** Lightning's has a column of steps, and Ultralytics' a row for each epoch. */
export function readTable(source: ByteSource, draft: Draft): void {
  let [names, line, furthest]: [string[], number, number] = [[], 0, 0];
  for (const text of piecesOf(source, "\n")) {
    if (++line === 1) {
      [names = []] = parse(text, { trim: true, bom: true, relax_quotes: true });
      continue;
    }
    const cells = text.split(",");
    if (cells.length !== names.length) continue;
    const row = new Map(names.map((name, column) => [name, numberIn(cells[column] ?? "")]));
    const [step, epoch] = [row.get("step") ?? row.get("epoch"), row.get("epoch")];
    // Ultralytics' time is that since the start.
    row.delete("time");
    if (typeof step !== "number") continue;
    // A step that was cut short would read as a resume.
    if (step < furthest && endsWith(source, text)) return;
    furthest = step;
    draft.addAll(row, { step, epoch, line });
  }
}

/** mmengine's scalars.json. Its validation reports have no "iter", and count epochs as steps. */
export function readScalars(source: ByteSource, draft: Draft): void {
  let line = 0;
  for (const text of piecesOf(source, "\n")) {
    const report = objectIn(text);
    line++;
    if (typeof report.step === "number" && ("iter" in report || "loss" in report))
      draft.addAll(Object.entries(report), { step: report.step, epoch: numberOr(report.epoch), line });
  }
}

function readMlflowMetrics(folder: string, prefix: string, draft: Draft): void {
  for (const entry of entriesIn(folder)) {
    const [path, name] = [join(folder, entry.name), prefix + entry.name];
    if (entry.isDirectory()) readMlflowMetrics(path, `${name}/`, draft);
    if (!entry.isFile() || !draft.series.track(name)) continue;
    withFileSource(path, (source) => {
      const unended = source
        .read(Math.max(0, source.size - 256), 256)
        .toString()
        .split("\n")
        .at(-1);
      for (const text of piecesOf(source, "\n")) {
        // MLflow ends each line, so one without its end is still being written.
        if (text === unended) break;
        const [time, value, step] = text.split(" ").map(numberIn);
        if (typeof value === "number" && typeof step === "number")
          draft.add(name, value, { step, time: (time ?? 0) / 1000 });
      }
    });
  }
}

/** Each metric is a file of lines "time value step". */
export function readMlflowRun(folder: string, draft: Draft): void {
  readMlflowMetrics(join(folder, "metrics"), "", draft);
  const meta = withFileSource(join(folder, "meta.yaml"), (source) => source.read(0, 1 << 16).toString());
  const kind = MLFLOW_ENDS[Number(/^status: (\d)/m.exec(meta)?.[1]) as keyof typeof MLFLOW_ENDS];
  draft.end = kind ? { kind, text: `MLflow recorded the run as ${kind}` } : null;
}
