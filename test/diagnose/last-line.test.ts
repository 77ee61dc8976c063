import { expect, test } from "vitest";
import { diagnoseText } from "../../src/index.js";
import { log, PEER_CLOSED, prefixed, steps, traceback } from "../support/logs.js";

const TRAINING = steps(1, 30);
const BAR = "  3%|▎         | 31/1000 [00:09<04:41,  3.44it/s, loss=0.71]";
const answerTo = async (...lines) => {
  const { outcome, causes } = await diagnoseText(log(lines));
  return causes[0] ? `${causes[0].id} ${causes[0].certainty}` : outcome;
};

test.each([
  "train error: name 'total' is not defined",
  `${BAR}Error: 'NoneType' object is not subscriptable`,
  `${BAR}An error occurred: the shard could not be read`,
])("an exception that was only printed fails a log that ends on it: %s", async (line) => {
  expect((await diagnoseText(log(TRAINING, line))).outcome).toBe("failed");
  expect(await answerTo(TRAINING, line, steps(32, 60))).toBe("no-fault-seen");
  expect(await answerTo(TRAINING, steps(32, 1000), "Training finished", line)).toBe("finished");
});

test("Python's own wording needs no word of failure when it is quoted alone", async () => {
  expect(await answerTo("validation_step() takes 3 positional arguments but 4 were given")).toMatch(/^code.exception/);
});

test.each([
  BAR,
  `${BAR}Failed to parse gold solution: x^2+1`,
  `${BAR}reconstruction error 0.0312`,
  "Could not estimate the number of tokens of the input, floating-point operations will not be computed",
  "Sample 4412 dropped: 'NoneType' object has no attribute 'shape'",
  `{'task_id': 'HumanEval/163', 'passed': False, 'result': "name 'List' is not defined"}`,
  "step 31/1000 loss=nan, overflow, skipping step",
])("a log that ends on %s shows no fault", async (line) => {
  expect(await answerTo(TRAINING, line)).toBe("no-fault-seen");
});

test.each(["Epoch 0:   0%|  | 0/938 [00:00<?, ?it/s, loss=nan, v_num=0]", "Resumed last.pt (epoch 0, loss=inf)"])(
  "a loss that is not yet known is not lost: %s",
  async (line) => expect(await answerTo(line)).toBe("no-fault-seen"),
);

test("a log that stops on its first NaN loss has likely lost it", async () => {
  const lost = (step) => steps(step, step, { loss: () => "nan" });
  expect(await answerTo(TRAINING, lost(31))).toBe("numeric.non-finite likely");
  expect(await answerTo(TRAINING, lost(31), steps(32, 40))).toBe("no-fault-seen");
  expect(await answerTo(TRAINING, lost(31), steps(32, 40), lost(41))).toBe("no-fault-seen");
  expect(await answerTo(TRAINING, "step 31/1000 loss 0.7123 grad_norm inf")).toBe("no-fault-seen");
});

test("a message that is cut where several keywords begin alike is completed to none", async () => {
  expect(await answerTo(traceback("RuntimeError: size of dimension does not matc"))).toMatch(/^model.shape-mismatch/);
});

test("an abort at exit is a lost peer's doing only if it follows the loss", async () => {
  const [lost, abort] = [prefixed("[rank0]: ", traceback(PEER_CLOSED)), "terminate called without an active exception"];
  expect(await answerTo(TRAINING, lost, abort)).toMatch(/^distributed.peer-lost/);
  expect(await answerTo(TRAINING, abort, lost)).toMatch(/^kernel.defect/);
});

const KERNEL = "2024-01-02 10:00:00.123456: W tensorflow/core/framework/op_kernel.cc:1152]";

test.each([
  [`${KERNEL} Not found: ./data/images/17.jpg`, "data.missing-file possible"],
  [`${KERNEL} Internal: exceptions.KeyError: 2`, "code.exception possible"],
  [`TypeError("'NoneType' object is not iterable")`, "code.exception possible"],
  ["Failed to continue from: runs/last.model", "failed"],
  ["E       KeyError: 1", "code.exception possible"],
])("a log that ends on %s has failed", async (line, answer) => {
  expect(await answerTo(TRAINING, line)).toBe(answer);
  expect(await answerTo(TRAINING, line, steps(32, 60))).toBe("no-fault-seen");
});

test("an operator that fails again and again ends the log with its last printing", async () => {
  const failures = [1, 2, 3, 4].flatMap((n) => [`${KERNEL} Not found: ./data/images/${n}.jpg`, "; No such process"]);
  expect(await answerTo(TRAINING, failures)).toMatch(/^data.missing-file/);
});

test.each([`${KERNEL} Out of range: End of sequence`, `${KERNEL} Cancelled: Enqueue operation was cancelled`])(
  "the end of TensorFlow's input is no fault: %s",
  async (line) => expect(await answerTo(TRAINING, line)).toBe("no-fault-seen"),
);

test.each([
  "MeanSquaredError Val: 0.031",
  "TimeoutError Caught, using default reward",
  "ERROR: NaN in sample 3, allowed to continue",
  '    raise ValueError("Got a KeyError: check the config")',
  "Saved best error 0.3\n    at 12:30:45",
  [1, 2, 3, 4].map((n) => `ERROR:root:cannot read label for img_${n}.jpg`).join("\n"),
  `${KERNEL} Failed precondition: Python interpreter state is not initialized.`,
])("a running job's log that ends on %s shows no fault", async (line) => {
  expect(await answerTo(TRAINING, line)).toBe("no-fault-seen");
});

test.each([
  "The dataset has to be downloaded first, this may take a while",
  "The batch size should be a multiple of 8 for best speed",
  "Start: loss: inf, target_loss: 0.01",
])("a job that has only printed %s has not failed", async (line) => {
  expect(await answerTo(line)).toBe("no-fault-seen");
});

test("a lost term of YOLO's sum is a lost loss", async () => {
  const row = (step, box) =>
    `  0/299  18.5G  ${box}  2.552  0.4747  540  768:  6%|█ | ${step}/234 [00:23<04:56,  1.36s/it]`;
  expect(await answerTo(row(14, "0.1126"), row(15, "nan"))).toBe("numeric.non-finite likely");
  expect(await answerTo(row(14, "nan"), row(15, "0.1126"))).toBe("no-fault-seen");
});

test.each([
  [
    "in a pane's border",
    ["Traceback (most recent call last):", '│  File "a.py", line 4, in <module>', "│KeyError: 'x'"],
  ],
  ["from a notebook, on one line", ["KeyError Traceback (most recent call last) ----> 1 row['x'] KeyError: 'x'"]],
  [
    "after its own type",
    ["KeyError: Traceback (most recent call last):", '  File "a.py", line 4, in load', "KeyError: 'x'"],
  ],
  ["behind its `raise`", ["raise KeyError(key) from err KeyError: 'x'"]],
])("an exception is read %s", async (_, lines) => {
  expect((await diagnoseText(log(lines))).firstFault.text).toBe("KeyError: 'x'");
});

test.each([
  ["assert len(images) == len(masks)", "AssertionError"],
  ["assert len(images) == len(masks) AssertionError"],
])("a quoted `assert` stands for the frame that was left out: %s", async (...lines) =>
  expect(await answerTo(lines)).toMatch(/^data.missing-file/),
);

test("an abort on macOS is a failure, whatever Python warns of afterwards", async () => {
  const abort =
    "libc++abi: terminating due to uncaught exception of type std::runtime_error: the command buffer failed";
  const { outcome, firstFault } = await diagnoseText(
    log(TRAINING, abort, "UserWarning: resource_tracker: 1 leaked semaphore"),
  );
  expect([outcome, firstFault.text]).toEqual(["failed", "std::runtime_error: the command buffer failed"]);
});
