import { expect, test } from "vitest";
import { lead, lineOf } from "../../src/supervise/resume/counters.js";

test.each([
  ["out/step_5.pt", "out/step_10.pt", true],
  ["out/model_5.pt", "out/model_10.pt", true],
  ["out/step_5/model.pt", "out/step_10/model.pt", true],
  ["out/epoch=1-val_loss=0.52.ckpt", "out/epoch=2-val_loss=0.31.ckpt", true],
  ["out/ckpt_20240101-1200.pt", "out/ckpt_20240102-0300.pt", true],
  ["out/last.ckpt", "out/last-v1.ckpt", true],
  ["sweep1/last.pt", "sweep2/last.pt", false],
  ["runs/batch32/last.pt", "runs/batch64/last.pt", false],
  ["runs/epoch10/step_5.pt", "runs/epoch20/step_5.pt", false],
  ["out/batch32_step5.pt", "out/batch64_step5.pt", false],
  ["out/seed_1.pt", "out/seed_2.pt", false],
  ["out/resnet50.pt", "out/resnet101.pt", false],
])("%s and %s are saves of one job: %s", (a, b, expected) => {
  expect(lineOf(a) === lineOf(b)).toBe(expected);
});

test.each([
  ["a name counts steps and the content samples", ["step_200.pt"], ["step_100.pt", { step: 4000 }], 1],
  ["steps begin anew in each epoch", ["epoch2_step10.pt"], ["epoch1_step500.pt"], 1],
  ["one file is overwritten", ["last.pt", { epoch: 0, step: 2 }], ["last.pt", { epoch: 5, step: 12 }], -1],
  ["it is still being written", ["last.pt"], ["last.pt", { step: 12 }], null],
  ["two names take turns", ["ckpt_0.pt", { step: 15 }], ["ckpt_1.pt", { step: 10 }], 1],
  ["two names take turns, and one is being written", ["ckpt_0.pt"], ["ckpt_1.pt", { step: 10 }], null],
  ["only a metric is in the name", ["m-loss=0.21.pt"], ["m-loss=0.52.pt"], null],
  ["the name's number stays", ["model_50.pt", { step: 9 }], ["model_50.pt", { step: 5 }], 1],
])("tells which save is further where %s", (_, [a, mine], [b, theirs], sign) => {
  const ahead = lead({ path: a, progress: mine }, { path: b, progress: theirs });
  expect(ahead && Math.sign(ahead)).toBe(sign);
});
