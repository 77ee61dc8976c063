import { expect, test } from "vitest";
import { diagnoseText } from "../../src/index.js";
import { exitTable, verdictOf } from "../support/hangs.js";
import { log, prefixed, steps, traceback } from "../support/logs.js";

const GLOO = "RuntimeError: [gloo/transport/tcp/pair.cc:561]";
const LOST = `${GLOO} Connection closed by peer [10.0.0.7]:4711`;
const TIMED_OUT = `${GLOO} Timed out waiting 1800000ms for recv operation to complete`;
const TORCH = "/env/lib/python3.11/site-packages/torch";
const IN_BACKWARD = [
  "/work/train.py:44 train loss.backward()",
  `${TORCH}/_tensor.py:581 backward torch.autograd.backward(`,
];
const IN_LOSS = [
  "/work/train.py:42 train loss = criterion(out, y)",
  `${TORCH}/nn/functional.py:3479 cross_entropy return torch._C._nn.cross_entropy_loss(`,
];

const raised = (rank, error, frames) => prefixed(`[rank${rank}]: `, traceback(error, frames));
const cutShort = (rank, frames) => raised(rank, "", frames).slice(0, -1);
const ended = (...codes) => exitTable(codes.map((code, rank) => [rank, code]));
const verdict = async (...lines) => verdictOf(await diagnoseText(log(steps(1, 5), ...lines)));

test("a rank that was stopped as it told of its wait counts as waiting, so the silent one is still named", async () => {
  const waits = [0, 1].map((rank) => raised(rank, TIMED_OUT, IN_BACKWARD));
  const found = await verdict(waits, cutShort(2, IN_BACKWARD), ended(1, 1, -15, -15));
  expect(found).toEqual(["distributed.straggler", "likely", 3]);
});

test("a stopped rank's traceback in the backward pass does not hide the rank that exited without a word", async () => {
  const [cause, , rank] = await verdict(cutShort(1, IN_BACKWARD), ended(3, -15));
  expect(cause).not.toBe("model.autograd");
  expect(rank).toBe(0);
});

test("a traceback that was cut where no victim's leads is still the first fault", async () => {
  const found = await verdict(raised(0, LOST, IN_BACKWARD), cutShort(1, IN_LOSS), ended(1, -15));
  expect(found).toEqual(["data.label-out-of-range", "possible", 1]);
});

test("a lone traceback that was cut in the backward pass is still the first fault", async () => {
  expect(await verdict(cutShort(1, IN_BACKWARD))).toEqual(["model.autograd", "possible", 1]);
});
