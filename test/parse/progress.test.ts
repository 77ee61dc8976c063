import { expect, test } from "vitest";
import { readProgress } from "../../src/parse/progress/progress-line.js";
import { ProgressTracker } from "../../src/parse/progress/tracker.js";
import { NO_ORIGIN } from "../../src/text/prefixes.js";

function brief(text) {
  const progress = readProgress(text);
  if (!progress) return null;
  const { activity, epoch, step, totalSteps, losses } = progress;
  return [activity, epoch, step, totalSteps, (losses.total ?? losses.terms[0])?.value ?? null];
}

test.each([
  [
    "mmseg - INFO - Iter [50/160000] lr: 1.9e-06, decode.loss_ce: 4.08, loss: 4.17",
    ["training", null, 50, 160000, 4.17],
  ],
  ["mmdet - INFO - Epoch [3][150/7330] lr: 2e-02, loss_cls: 0.41, loss: 0.93", ["training", 3, 150, 7330, 0.93]],
  ["mmengine - INFO - Epoch(train)  [2][ 50/185]  lr: 1e-3  loss: 1.2345", ["training", 2, 50, 185, 1.2345]],
  ["mmengine - INFO - Iter(val) [ 50/500]    eta: 0:00:41  time: 0.09", ["validation", null, 50, 500, null]],
  ["[INFO]\t[TRAIN] epoch: 1, iter: 10/1000, loss: 2.4311, lr: 0.0099", ["training", 1, 10, 1000, 2.4311]],
  [" iteration       20/    5000 | lm loss: 1.05E+01 | loss scale: 65536.0 |", ["training", null, 20, 5000, 10.5]],
  ["{'loss': 0.7215, 'grad_norm': 1.5, 'learning_rate': 5e-05, 'epoch': 0.25}", ["training", 0.25, null, null, 0.7215]],
  ["{'eval_loss': 0.5123, 'eval_runtime': 3.1, 'epoch': 1.0}", ["validation", 1, null, null, null]],
  ["Epoch 4:  40%|████      | 40/100 [00:04<00:06, 9.8it/s, train_loss=0.512]", ["training", 4, 40, 100, 0.512]],
  ["Validation DataLoader 0:  10%|█         | 1/10 [00:00<00:01]", ["validation", null, 1, 10, null]],
  ["Loading checkpoint shards:  50%|█████     | 1/2 [00:03<00:03,  3.1s/it]", ["chore", null, 1, 2, null]],
  [
    "  12/469 [>.............................] - ETA: 9s - loss: nan - accuracy: 0.1",
    ["training", null, 12, 469, Number.NaN],
  ],
  [
    "      3/100      2.61G      1.104      1.391      1.17        210        640: 100%|██| 8/8 [00:02<00:00]",
    ["training", 3, 8, 8, 1.104],
  ],
  ["d2.utils.events]:  eta: 0:10:00  iter: 19  total_loss: 2.512  loss_cls: 1.1", ["training", null, 19, null, 2.512]],
])("reads %j", (text, expected) => expect(brief(text)).toEqual(expected));

test.each([
  "loss_decode=dict(type='CrossEntropyLoss', loss_weight=0.4))",
  "Namespace(epochs=90, step=30, loss_scale=128.0)",
  "  Total optimization steps = 1,000",
  "loss_weight: 0.333",
  "best_loss: inf",
])("takes %j for a setting", (text) => expect(brief(text)).toBeNull());

test.each([
  [3999, false],
  [3500, true],
])("after steps that were not read, going from step 4000 to %i is a restart: %s", (next, isRestart) => {
  const tracker = new ProgressTracker();
  const read = (step, number) =>
    tracker.read({
      text: `step ${step}/9000 loss 0.4321`,
      number,
      origin: NO_ORIGIN,
      lane: "",
      moment: tracker.moment,
    });
  // Two ranks without labels print each step.
  [1, 1, 2, 2].forEach(read);
  tracker.skip();
  read(4000, 8000);
  read(next, 8001);
  expect(tracker.summary().wentBack !== null).toBe(isRestart);
});
