import { describe, expect, test } from "vitest";
import { diagnoseText } from "../../src/index.js";
import { frameLines, log, OOM, steps, traceback } from "../support/logs.js";

const diagnosed = (...parts) => diagnoseText(log(parts));
const best = async (...parts) => {
  const [cause] = (await diagnosed(...parts)).causes;
  return cause && `${cause.id} ${cause.certainty}`;
};
const cutOff = (frames) => traceback("", frames).slice(0, -1);

describe("a traceback without its last line", () => {
  test("is placed by its frames, and only as possible", async () => {
    const frames = ["@/torch/utils/data/_utils/collate.py:272 collate_tensor_fn return torch.stack(batch, 0)"];
    expect(await best(cutOff(frames))).toBe("data.shape-mismatch possible");
  });

  test("is read from the raise in its innermost frame", async () => {
    const raise =
      '@/torch/nn/functional.py:2200 _check raise ValueError("Expected more than 1 value per channel when training")';
    expect(await best(cutOff([raise]))).toBe("model.batchnorm-single-sample likely");
  });

  test("gives way to a line that names the cause, and lends it the stack", async () => {
    const { firstFault } = await diagnosed(OOM, cutOff());
    expect(firstFault).toMatchObject({ line: 1, frame: { function: "train" } });
  });

  test("is placed by the call above PyTorch's wrappers", async () => {
    const frames = ["/work/gpt.py:40 forward x = self.wte(ids)", "@/torch/nn/modules/module.py:550 __call__ run()"];
    expect(await best(cutOff(frames))).toBe("data.index-out-of-range possible");
  });

  test("is not taken for an import when it ends before a function's name", async () => {
    const cut = '  File "/venv/site-packages/mmengine/hooks/checkpoint_hook.py", line 476, in';
    expect(await best(cutOff(["/work/hook.py:9 after self._save_checkpoint(runner)"]), cut)).toBe(
      "system.disk-full possible",
    );
  });

  test("keeps the type that Ray names in its wrapper", async () => {
    const wrapper = traceback("ray.exceptions.RayTaskError(NameError): ray::task() (pid=7, ip=10.0.0.1)");
    expect(await best(wrapper)).toBe("code.exception likely");
  });

  test("is read from the marked line of rich's box", async () => {
    const box = ["│   11 │   x = 1   │", "│ ❱ 12 │   if self.reducer._rebuild_buckets():   │", "│   13 │   y = 2   │"];
    expect(await best(box)).toBe("distributed.unused-parameters possible");
  });

  test("is a failure even without its header", async () => {
    const frames = frameLines(["/work/train.py:90 main train()", "/work/train.py:40 train step()"]);
    expect((await diagnosed(frames)).outcome).toBe("failed");
  });
});

describe("a damaged message", () => {
  test("that ends within a word is completed, but confirms nothing", async () => {
    expect(await best(traceback("ValueError: Expected more than 1 value per ch"))).toBe(
      "model.batchnorm-single-sample likely",
    );
  });

  test("that could end in several ways is not completed to one of them", async () => {
    expect(await best(traceback("RuntimeError: CUDA err"))).toBe("kernel.defect possible");
  });

  test("that ends between words is left as it is", async () => {
    expect(await best(traceback("NameError: name 'result' is not defined"))).toBe("code.exception likely");
  });

  test("that a console wrapped outside any traceback is joined", async () => {
    const wrapped = [
      `${"E xla/client.cc:672] Execution of replica 0 failed: ".padEnd(70)}Resource exhausted: Out `,
      "of memory while trying to allocate 55 bytes.",
    ];
    expect(await best(wrapped)).toBe("memory.gpu-oom confirmed");
  });
});

describe("an error that was logged, not raised", () => {
  const logged = "2025-03-01 10:00:00,120 ERROR could not save: [Errno 28] No space left on device";

  test("counts when nothing follows it", async () => {
    expect(
      (await diagnosed(steps(1, 5), "2025-03-01 10:00:00,120 ERROR [Errno 24] Too many open files")).causes[0],
    ).toMatchObject({
      id: "system.resource-limit",
      certainty: "likely",
    });
  });

  test("does not when the run goes on", async () => {
    expect((await diagnosed(steps(1, 5), logged, steps(6, 9))).outcome).toBe("no-fault-seen");
    expect((await diagnosed(steps(1, 5), "ERROR the dashboard is down", steps(6, 9))).outcome).toBe("no-fault-seen");
  });

  test("whose words only hint at a cause leaves that open", async () => {
    expect(await best(steps(1, 5), "ERROR could not decode image 7.png")).toBe("data.corrupt-file possible");
  });

  test("at glog's fatal level is a crash", async () => {
    expect(
      (await diagnosed(steps(1, 5), "F0405 08:33:28.958577 4121 runtime.cc:130] Non-OK-status: launch()")).outcome,
    ).toBe("failed");
  });
});

test("a warning that the GPU cannot be used is the fault only if training never starts", async () => {
  const warning =
    "NVIDIA GeForce RTX 5090 with CUDA capability sm_120 is not compatible with the current PyTorch installation.";
  expect(await best(warning)).toBe("env.arch-unsupported likely");
  expect(await best(warning, steps(1, 5))).toBeUndefined();
});

test("a rule of dashes that opens a paste does not start another run where it comes again", async () => {
  const rule = "-".repeat(22);
  const summary = "Error: The input of the operator is not initialized at (/paddle/operator.cc:155)";
  const { outcome, earlierRuns } = await diagnosed(
    rule,
    "Error Message Summary:",
    rule,
    summary,
    "  [operator < conv2d > error]",
    "done",
  );
  expect([outcome, earlierRuns]).toEqual(["failed", []]);
});
