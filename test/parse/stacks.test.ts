import { describe, expect, test } from "vitest";
import { diagnoseText } from "../../src/index.js";
import { caughtTraceback, frameLines, log, MISSING_FILE, OOM, prefixed, traceback } from "../support/logs.js";

const faultIn = async (...parts) => (await diagnoseText(log(parts))).firstFault;
const causeOf = async (...parts) => (await diagnoseText(log(parts))).causes[0]?.id;
const LOADER = [
  "/project/data.py:12 __getitem__ image = Image.open(path)",
  "@/PIL/Image.py:3469 open fp = builtins.open(filename)",
];

describe("a Python traceback", () => {
  test("gives the exception's line, the stack and the user's innermost frame", async () => {
    expect(await faultIn("starting", traceback(MISSING_FILE, LOADER))).toMatchObject({
      line: 9,
      text: MISSING_FILE,
      frame: { path: "/project/data.py", line: 12, function: "__getitem__", source: "image = Image.open(path)" },
      stack: [{ function: "<module>" }, { function: "__getitem__" }, { function: "open" }],
    });
  });

  test("is read without its indentation, its newlines or its header", async () => {
    const lines = traceback(MISSING_FILE, LOADER);
    const forms = [lines.map((line) => line.trim()), lines.join(" "), lines.join(""), lines.slice(3)];
    for (const form of forms) {
      expect(await faultIn(form)).toMatchObject({ text: MISSING_FILE, frame: { path: "/project/data.py", line: 12 } });
    }
  });

  test("is read behind a logger's prefix on every line", async () => {
    const lines = prefixed("ERROR 05-01 12:00:00 [core.py:340] ", traceback(MISSING_FILE, LOADER));
    expect(await faultIn(lines)).toMatchObject({ text: MISSING_FILE, frame: { source: "image = Image.open(path)" } });
  });

  test("may end in a type of any name", async () => {
    expect((await faultIn(traceback("mylib.errors.Halted: no more shards"))).text).toBe(
      "mylib.errors.Halted: no more shards",
    );
    expect((await faultIn(traceback("AssertionError"))).text).toBe("AssertionError");
  });

  test("that is cut off before its exception is still a failure", async () => {
    const diagnosis = await diagnoseText(log(traceback("").slice(0, -1)));
    expect(diagnosis).toMatchObject({ outcome: "failed", firstFault: { frame: { function: "train" } } });
  });

  test("does not take echoed source for evidence", async () => {
    const frames = ['/project/train.py:40 train if "CUDA out of memory" in str(error): retry(bach)'];
    expect(await causeOf(traceback("NameError: name 'bach' is not defined", frames))).toBe("code.exception");
  });

  test("keeps a message that a console wrapped", async () => {
    expect(await causeOf(traceback("RuntimeError: Expected more than 1 val"), "ue per channel when training")).toBe(
      "model.batchnorm-single-sample",
    );
  });
});

describe("an exception inside another", () => {
  test("from a DataLoader worker", async () => {
    const fault = await faultIn(
      traceback("FileNotFoundError: Caught FileNotFoundError in DataLoader worker process 0.", [
        "@/torch/_utils.py:706 reraise raise exception",
      ]),
      "Original Traceback (most recent call last):",
      frameLines(LOADER),
      MISSING_FILE,
    );
    expect(fault).toMatchObject({ text: MISSING_FILE, frame: { function: "__getitem__" } });
  });

  test("from mp.spawn, with its rank", async () => {
    const fault = await faultIn(
      traceback("torch.multiprocessing.spawn.ProcessRaisedException: ", [
        "@/torch/multiprocessing/spawn.py:160 join raise error",
      ]),
      ["", "-- Process 2 terminated with the following error:"],
      caughtTraceback(OOM),
    );
    expect(fault).toMatchObject({ text: OOM, rank: 2 });
  });

  test("in a chain, where the link that explains most wins", async () => {
    const link = ["", "During handling of the above exception, another exception occurred:", ""];
    const cleanUp = "UnboundLocalError: local variable 'loss' referenced before assignment";
    expect(await causeOf(caughtTraceback(OOM), link, traceback(cleanUp))).toBe("memory.gpu-oom");
    expect(await causeOf(caughtTraceback("KeyError: 'cache'"), link, traceback(MISSING_FILE))).toBe(
      "data.missing-file",
    );
  });

  test("in an exception group", async () => {
    const fault = await faultIn(
      "  + Exception Group Traceback (most recent call last):",
      prefixed("  | ", [
        ...frameLines(["/project/train.py:90 <module> main()"]),
        "ExceptionGroup: workers failed (1 sub-exception)",
      ]),
      "  +-+---------------- 1 ----------------",
      prefixed("    | ", caughtTraceback(MISSING_FILE, LOADER)),
      "    +------------------------------------",
    );
    expect(fault).toMatchObject({ text: MISSING_FILE, frame: { function: "__getitem__" } });
  });
});

describe("other dialects", () => {
  test("IPython, where only the arrow counts", async () => {
    const diagnosis = await diagnoseText(
      log(
        "KeyError                                  Traceback (most recent call last)",
        ["Cell In[4], line 2", "      1 # avoids CUDA out of memory", "----> 2 train()", ""],
        ["File ~/work/train.py:40, in train()", "     39 for batch in loader:", "---> 40     totals[name] += 1", ""],
        "KeyError: 'cat'",
      ),
    );
    expect(diagnosis.firstFault).toMatchObject({
      text: "KeyError: 'cat'",
      frame: { line: 40, source: "totals[name] += 1" },
    });
    expect(diagnosis.causes.map(({ id }) => id)).not.toContain("memory.gpu-oom");
  });

  test("rich, with a wrapped path", async () => {
    const fault = await faultIn(
      "╭──────── Traceback (most recent call last) ────────╮",
      "│ /project/projects/segmentation/experiments/baseline/ │",
      "│ train.py:40 in train                              │",
      "│                                                   │",
      "│   39 │   for batch in loader:                     │",
      "│ ❱ 40 │   │   loss = model(batch)                  │",
      "╰───────────────────────────────────────────────────╯",
      OOM,
    );
    expect(fault.frame).toEqual({
      path: "/project/projects/segmentation/experiments/baseline/train.py",
      line: 40,
      function: "train",
      source: "loss = model(batch)",
      package: null,
      owner: "user",
      zone: null,
    });
  });

  test("faulthandler, where only the current thread crashed", async () => {
    const fault = await faultIn(
      ["Fatal Python error: Segmentation fault", "", "Thread 0x00007f01 (most recent call first):"],
      ['  File "/project/monitor.py", line 5 in watch', "", "Current thread 0x00007f02 (most recent call first):"],
      ['  File "/project/ops.py", line 21 in voxelize', '  File "/project/train.py", line 90 in <module>'],
    );
    expect(fault.stack.map((frame) => frame.function)).toEqual(["<module>", "voxelize"]);
  });

  test("a C++ abort glued to a progress bar", async () => {
    const fault = await faultIn(
      "[>>  ] 12/2000, 0.8 task/s, elapsed: 15s, ETA: 2417sterminate called after throwing an instance of 'c10::Error'",
      "  what():  CUDA error: misaligned address",
      "frame #0: at::native::add_kernel() + 0x47 (0x7f17 in /lib/libtorch_cuda.so)",
    );
    expect(fault).toMatchObject({ line: 2, text: "c10::Error: CUDA error: misaligned address", phase: "validation" });
    expect(fault.nativeStack).toHaveLength(1);
  });
});

describe("interleaved ranks", () => {
  test("are untangled by their prefixes", async () => {
    const [first, second] = [
      prefixed("[rank0]: ", traceback(OOM)),
      prefixed("[rank1]: ", traceback(OOM, LOADER.slice(0, 1))),
    ];
    const fault = await faultIn(first.flatMap((line, index) => [line, second[index]]));
    expect(fault).toMatchObject({ rank: 0, frame: { function: "train" } });
  });

  test("are read when they interleave within a word", async () => {
    const lines = traceback("").slice(0, -1);
    const doubled = [
      ...lines.flatMap((line) => [line, line]),
      "ZeroDivisionErrorZeroDivisionError: : division by zero",
    ];
    expect((await faultIn(doubled)).text).toBe("ZeroDivisionError: division by zero");
  });
});
