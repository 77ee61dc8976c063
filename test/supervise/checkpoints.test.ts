import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { chooseCheckpoint } from "../../src/supervise/resume/checkpoints.js";
import { globMatcher, matching } from "../../src/supervise/resume/places.js";
import { recorded } from "../support/checkpoints.js";
import { folderWith } from "../support/folder.js";

/** `{"w": value}` as Python pickles it. */
function pickled(value) {
  const number = Buffer.alloc(8);
  number.writeDoubleBE(value);
  return Buffer.concat([Buffer.from("\x80\x02}X\x01\0\0\0wG", "latin1"), number, Buffer.from("s.")]);
}

const opaque = (bytes) => Buffer.alloc(bytes, 1);
const STATE = '{"step": 1}';

test.each([
  ["numbers sort as numbers", { "c_9.json": STATE, "c_10.json": STATE }, "c_10.json"],
  ["a save is unfinished", { "c_1.json": STATE, "c_2.json.tmp": STATE }, "c_1.json"],
  ["JSON holds Python's Infinity", { "c_1.json": '{"best": Infinity}' }, "c_1.json"],
  [
    "only its history holds NaN",
    { "c_1.json": '{"w": [1], "log": [{"odd": NaN}], "any": NaN, "s": "nan"}' },
    "c_1.json",
  ],
  ["a metric is NaN beside state of any name", { "c_1.json": '{"phi": 1, "val_dice": NaN}' }, "c_1.json"],
  ["state of any name is NaN", { "c_1.json": STATE, "c_2.json": '{"phi": [1, NaN], "loss": 1}' }, "c_1.json"],
  [
    "the optimizer's state is NaN",
    { "c_1.json": '{"optimizer": {"v": [1]}}', "c_2.json": '{"w": 1, "optimizer": {"v": [NaN]}}' },
    "c_1.json",
  ],
  ["text logs a NaN", { "c_1.txt": "w 0.5 0.25\nbest_loss nan\n" }, "c_1.txt"],
  ["text holds a NaN weight", { "c_1.txt": "w 0.5 0.25\n", "c_2.txt": "w 1e-05 -nan\n" }, "c_1.txt"],
  ["a folder's metrics hold NaN", { "c_1/w.pkl": pickled(1), "c_1/metrics.json": '{"car": NaN}' }, "c_1"],
  [
    "only the older has an optimizer",
    { "c_1.json": '{"optimizer": {"lr": 1}}', "c_2.json": '{"optimizer": null}' },
    "c_1.json",
  ],
  [
    "only settings name an optimizer",
    { "c_1.json": '{"adam_m": [1]}', "c_2.json": '{"args": {"optimizer": {"lr": 1}}}' },
    "c_1.json",
  ],
  ["a pickle is cut short", { "c_1.pkl": pickled(1), "c_2.pkl": pickled(1).subarray(0, 18) }, "c_1.pkl"],
  ["a pickle of plain numbers holds NaN", { "c_1.pkl": pickled(1), "c_2.pkl": pickled(Number.NaN) }, "c_1.pkl"],
  ["text ends inside a line", { "c_1.txt": "w 0.125\n", "c_2.txt": "w 0.1" }, "c_1.txt"],
  ["text lacks half its lines", { "c_1.txt": "w 0.5\n".repeat(40), "c_2.txt": "w 0.5\n".repeat(20) }, "c_1.txt"],
  ["text has only shorter numbers", { "c_1.txt": "w 0.3333333333\n", "c_2.txt": "w 0.5\n" }, "c_2.txt"],
  ["an unknown format is cut short", { "c_1.dat": opaque(900), "c_2.dat": opaque(400) }, "c_1.dat"],
  ["an unknown format is whole", { "c_1.dat": opaque(900), "c_2.dat": opaque(890) }, "c_2.dat"],
  ["folders hold only JSON", { "c_1/state.json": STATE, "c_2/state.json": STATE }, "c_2"],
  ["a folder's JSON is cut short", { "c_1/state.json": STATE, "c_2/state.json": "{" }, "c_1"],
  [
    "a folder lacks a rank's file",
    { "c_1/rank0.pkl": pickled(1), "c_1/rank1.pkl": pickled(1), "c_2/rank0.pkl": pickled(1) },
    "c_1",
  ],
  [
    "a folder lacks only a picture",
    { "c_1/w.pkl": pickled(1), "c_1/plot.png": opaque(9), "c_2/w.pkl": pickled(1) },
    "c_2",
  ],
])("picks a script's own checkpoint where %s", async (_, files, expected) => {
  const { saved, rejected } = await chooseCheckpoint(matching(join(folderWith(files), "c_*")));
  expect(basename(saved?.path ?? ""), rejected.join()).toBe(expected);
});

const [WEIGHTS, WHOLE, OPTIMIZER] = ["zip.pth", "whole.pth", "optimizer.pt"].map(recorded);
const trainers = (step, more = {}) =>
  Object.fromEntries(
    Object.entries({
      "model.safetensors": recorded("weights.safetensors"),
      "trainer_state.json": `{"global_step": ${step}, "best_metric": NaN, "log_history": [{"grad_norm": Infinity}]}`,
      ...more,
    }).map(([name, content]) => [`checkpoint-${step}/${name}`, content]),
  );

test.each([
  ["weights alone", { "last.pth": WEIGHTS }, undefined],
  ["weights alone, in the old format", { "last.pth": recorded("legacy.pth") }, undefined],
  ["safetensors alone", { "last.safetensors": recorded("weights.safetensors") }, undefined],
  ["plain SGD, which has no tensors, beside a NaN metric", { "last.pth": WHOLE }, "last.pth"],
  ["newer weights beside a whole one", { "c_1.pth": WHOLE, "c_2.pth": WEIGHTS }, "c_1.pth"],
  ["the best weights beside a damaged last", { "best.pth": WEIGHTS, "last.pth": WHOLE.subarray(0, 99) }, undefined],
  ["a pair of files", { "model_1.pth": WEIGHTS, "optim_1.pth": OPTIMIZER, "model_2.pth": WEIGHTS }, "model_1.pth"],
  [
    "a pair whose optimizer is cut short",
    { "m_1.pth": WEIGHTS, "m_1.optim.pth": OPTIMIZER.subarray(0, 99) },
    undefined,
  ],
  ["Trainer's save_only_model", trainers(5), undefined],
  ["Trainer's whole state", trainers(5, { "optimizer.pt": OPTIMIZER, "scheduler.pt": OPTIMIZER }), "checkpoint-5"],
])("resumes only from the whole state: %s", async (_, files, expected) => {
  const paths = matching(join(folderWith(files), "*"));
  const { saved, rejected } = await chooseCheckpoint(paths);
  expect(saved ? basename(saved.path) : undefined, rejected.join()).toBe(expected);
  expect((await chooseCheckpoint(paths, "not-needed")).saved).not.toBeNull();
});

test.each([
  ["a (copy)/c_1.json", "a (copy)/c_*"],
  ["c k$(x);&/c_1.json", "c k$(x);&/c_*"],
  ["run[1]/c_1.json", "run[1]/c_*.json"],
  ["{a,b}/c_1.json", "{a,b}/c_*"],
  ["a/c(1)_1.json", "a/c(1)_*"],
  ["a/b/c_1.json", "*/b/c_[0-9].{json,pt}"],
  ["a/b/c_1.json", "a/**/@(c|d)_?.json"],
])("%s is found by %s", (path, glob) => {
  const folder = folderWith({ [path]: STATE });
  expect(matching(join(folder, glob))).toEqual([join(folder, path)]);
  expect(globMatcher(join(folder, glob))(join(folder, path))).toBe(true);
});
