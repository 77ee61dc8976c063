import { describe, expect, test } from "vitest";
import { advise } from "../../src/advice/advise.js";
import { memoryIn } from "../../src/advice/memory.js";
import { statedCure } from "../../src/advice/own-words.js";
import { analyse } from "../../src/diagnose/analyse.js";
import { diagnoseText, logInMemory } from "../../src/diagnose/diagnose.js";
import { renderDiagnosis } from "../../src/render/diagnosis.js";
import { rankCauses } from "../../src/verdict/ranking.js";
import { log, OOM, traceback } from "../support/logs.js";

const plain = (text) => text;
const STYLE = { width: 100, bold: plain, dim: plain, red: plain, green: plain, yellow: plain, cyan: plain };
const shown = (diagnosis) => renderDiagnosis(diagnosis, STYLE).join("\n");
const diagnosed = (error, ...frames) => diagnoseText(log(traceback(error, frames)));

describe("out of memory", () => {
  const message = ({ asked = 2, free, processes = "", held, idle = 0.2 }) =>
    `CUDA out of memory. Tried to allocate ${asked} GiB. GPU 0 has a total capacity of 80.00 GiB of which ${free} GiB is free. ${processes}Of the allocated memory ${held} GiB is allocated by PyTorch, and ${idle} GiB is reserved by PyTorch but unallocated.`;
  const process = (pid, size) => `Process ${pid} has ${size} GiB memory in use. `;

  test.each([
    ["full", "tensors fill it", { free: 1, held: 77 }],
    ["full", "a container lists the process itself", { free: 1, held: 77, processes: process(7, 79) }],
    ["full", "other ranks hold only a context", { free: 1, held: 76, processes: process(7, 78) + process(8, 0.5) }],
    ["others", "the figures leave a gap", { free: 1, held: 20 }],
    ["fragments", "idle memory would have been enough", { free: 1, held: 60, idle: 18 }],
    ["full", "idle memory would not", { asked: 30, free: 1, held: 60, idle: 18 }],
    ["one-tensor", "the request exceeds the GPU", { asked: 300, free: 70, held: 9 }],
  ])("is %s when %s", (shortage, _, figures) => {
    expect(memoryIn(message(figures)).shortage).toBe(shortage);
  });

  test("names the other process, and not itself", async () => {
    const figures = { free: 1, held: 20, processes: process(7, 21) + process(8, 58) };
    const [{ fix, because }] = (await diagnosed(`torch.OutOfMemoryError: ${message(figures)}`)).causes;
    expect(fix[0]).toMatch(/^end process 8 \(58 GiB\), or/);
    expect(because).toContain("other processes hold about 58 GiB of the GPU's 80 GiB");
    expect(fix.join()).not.toContain("batch");
  });

  test("reads the wording of PyTorch 1", () => {
    const old =
      "Tried to allocate 1.00 GiB (GPU 0; 16.00 GiB total capacity; 9.00 GiB already allocated; 0 bytes free; 15.00 GiB reserved in total by PyTorch)";
    expect(memoryIn(old)).toMatchObject({ shortage: "fragments", values: { idle: "6 GiB" } });
  });
});

describe("a message's own cure", () => {
  test.each([
    ["ValueError: Packing is on. Please set `packing=False` to go on.", "Please set `packing=False` to go on"],
    ["ImportError: No codec. Install it with:\n  pip install codec", "Install it with: pip install codec"],
  ])("is found in %j", (message, cure) => expect(statedCure(message)).toBe(`as the message says: ${cure}`));

  test.each([
    "RuntimeError: CUDA error: unknown\nFor debugging consider passing CUDA_LAUNCH_BLOCKING=1",
    "RuntimeError: Unexpected state. Please report a bug to us and open an issue.",
    "ValueError: Use of this loader failed",
  ])("is not found in %j", (message) => expect(statedCure(message)).toBeNull());

  test("leads, and no general test follows it", async () => {
    const diagnosis = await diagnosed(
      "ValueError: The setting warm_start is off. Please set `warm_start=True` in the config.",
      "@/lib/config.py:3 validate_args raise ValueError(text)",
    );
    expect(diagnosis.causes[0].fix[0]).toBe("as the message says: Please set `warm_start=True` in the config");
    expect(shown(diagnosis)).not.toMatch(/^ {2}test /m);
  });
});

test("a bar that stopped in `map` names the row, unless several processes share it", async () => {
  const fixAfter = async (title) => {
    const bar = `${title}:  58%|#####     | 37/64 [00:00<00:00, 1200.07 examples/s]`;
    const frames = ["@/datasets/arrow_dataset.py:9 _map_single out = apply(row)", "/project/prep.py:3 clean n = 1 / k"];
    return (
      await diagnoseText(log(bar, traceback("ZeroDivisionError: division by zero", frames)))
    ).causes[0].fix.join();
  };
  expect(await fixAfter("Map")).toContain("row 38 of 64 (`dataset[37]`)");
  expect(await fixAfter("Map (num_proc=4)")).not.toContain("row 38");
});

test("text from a log is quoted for a shell, and never taken for a placeholder", async () => {
  const error = "RuntimeError: Parent directory runs/{batchSize}; x does not exist.";
  const { causes } = await diagnosed(error, "@/torch/serialization.py:9 save with _open(f) as z:");
  expect(causes[0].fix[0]).toContain("mkdir -p 'runs/{batchSize}; x'");
});

test("an error of which nothing is known is quoted whole, without filler", async () => {
  const lines = Array.from({ length: 7 }, (_, index) => `  gear ${index} slipped`);
  const error = `RuntimeError: the sprocket ${"turned and ".repeat(35)}stopped here\n${lines.join("\n")}`;
  const diagnosis = await diagnosed(error, "/project/mill.py:3 turn raise RuntimeError(text)");
  expect(diagnosis.causes[0]).toMatchObject({ fix: [], particular: 0 });
  expect(diagnosis.next).toEqual([]);
  expect(shown(diagnosis)).toMatch(/stopped here[\s\S]*gear 6 slipped[\s\S]*knows no cure/);
});

test("what a check has proven comes before a cure", async () => {
  const { verdict } = await analyse(logInMemory(log(traceback(OOM))));
  const proof = { cause: "memory.gpu-oom", stance: "supports", strength: "likely", where: [], fix: ["proven"] };
  const [{ fix }] = advise(rankCauses([...verdict.evidence, proof]).causes, verdict);
  expect(fix.slice(0, 2)).toEqual(["proven", expect.stringContaining("halve the batch size")]);
});

test("PyTorch's version is not blamed for an attribute that a model of the user's lacks", async () => {
  const frames = [
    "@/torch/nn/modules/module.py:9 _call_impl return forward_call(*args)",
    "/project/modeling_mine.py:9 forward return self.head(x)",
    "@/torch/nn/modules/module.py:9 __getattr__ raise AttributeError(",
  ];
  const { causes } = await diagnoseText(
    log(traceback("AttributeError: 'Mine' object has no attribute 'head'", frames)),
  );
  expect(causes.flatMap(({ fix }) => fix).join("\n")).not.toContain("`torch`");
});

test.each([
  ['Missing key(s) in state_dict: "bert.position_ids", "bert.words.weight".'],
  ['Unexpected key(s) in state_dict: "enc.position_ids", "enc.words.weight".'],
  ['Unexpected key(s) in state_dict: "enc.words.weight", "enc.position_ids".'],
  ['Missing key(s) in state_dict: "bert.words.weight".', 'Unexpected key(s) in state_dict: "enc.position_ids".'],
  ['Missing key(s) in state_dict: "bert.position_ids".', 'Unexpected key(s) in state_dict: "lora_A.weight".'],
])("weights under other names are never to be passed over: %s", async (...keys) => {
  const error = ["RuntimeError: Error(s) in loading state_dict for Net:", ...keys].join("\n\t");
  const [{ fix }] = (await diagnosed(error)).causes;
  expect(fix[0]).toContain("compare the first keys");
  expect(fix.join()).not.toContain("position_ids");
});

describe("an error in a library's own line", () => {
  const inLibrary = (error, source) =>
    diagnosed(error, "/work/train.py:40 train score(rows)", `@/scorer/core.py:7 score ${source}`);

  test("places the value there, and not in the user's line", async () => {
    const { causes } = await inLibrary("AttributeError: 'NoneType' object has no attribute 'rows'", "n = table.rows");
    expect(causes[0].fix[0]).toMatch(/^`table` is None where core.py:7 of scorer \(called from train.py:40\) reads/);
  });

  test.each([
    ["TypeError: 'list' object is not callable", "weights = self.variables()", /drop the|rename/],
    ["KeyError: 'step'", "step = state['step']", /\.get\(|the data has no/],
  ])("asks for no edit of it: %s", async (error, source, edit) => {
    const [{ fix }] = (await inLibrary(error, source)).causes;
    expect(fix[0]).toMatch(/^check what train.py:40 gives `scorer`/);
    expect(fix.join()).not.toMatch(edit);
    expect((await diagnosed(error, `/work/train.py:40 train ${source}`)).causes[0].fix.join()).toMatch(edit);
  });
});

test("a cause that is only possible gets no general advice", async () => {
  const diagnosis = await diagnoseText("RuntimeError: CUDA error: unknown error\n");
  expect(diagnosis.causes[0]).toMatchObject({ certainty: "possible", fix: [] });
  expect(shown(diagnosis)).toMatch(/knows no cure[\s\S]*\btest\b/);
});

test("a class is not taken for a package's by its name alone", async () => {
  const error = "AttributeError: 'EMA' object has no attribute 'defaults'";
  const { causes } = await diagnosed(error, "@/torch/optim/optimizer.py:214 __setstate__ self.defaults.clear()");
  expect(causes[0].id).toBe("env.package-version");
  expect(JSON.stringify(causes)).not.toContain("flax");
});

test("the values that a refusal would take are offered, not named as settings", async () => {
  const error = "ValueError: Unknown split \"train\". Should be one of ['train_a', 'train_b'].";
  const { causes } = await diagnosed(error, "@/datasets/arrow_reader.py:9 read raise ValueError(text)");
  expect(causes[0].fix[0]).toBe("choose one of these: 'train_a', 'train_b'");
});

test("a message that only starts with a verb states no cure", () => {
  expect(statedCure("Pass execution failed for this kernel")).toBeNull();
});

test.each([
  [
    "ValueError: optimizer must be one of adam, sgd, but got lion",
    "raise ValueError(text)",
    "config.invalid",
    /to meet/,
  ],
  ["KeyError: 'label'", "y = row['label']", "code.exception", /^'label' is missing where/],
  ["NameError: name 'batch_size' is not defined", "n = batch_size", "code.exception", /^define or import/],
  ["TypeError: 'DataLoader' object is not callable", "for x in loader():", "code.exception", /drop the `\(\)`/],
  [
    "RuntimeError: Given groups=1, weight of size [8, 3, 3, 3], expected input[8, 512, 3, 3] to have 3 channels, but got 512 channels instead",
    "y = self.conv(x)",
    "model.shape-mismatch",
    /in_channels/,
  ],
])("a near miss of a narrower cure keeps its own: %s", async (error, source, id, fix) => {
  const caller = "/work/train.py:9 main corpus = Corpus.load(path, cache_dir=cache)";
  const [best] = (await diagnosed(error, caller, `/work/train.py:40 train ${source}`)).causes;
  expect([best.id, best.fix[0]]).toEqual([id, expect.stringMatching(fix)]);
});

test.each([
  ['assert mode in ["train", "val"]', 'mode in ["train", "val"]'],
  ['assert hasattr(cfg, "lr"), "set it"', 'hasattr(cfg, "lr")'],
])("`%s` is quoted up to its message", async (source, check) => {
  const [best] = (await diagnosed("AssertionError", `/work/train.py:40 train ${source}`)).causes;
  expect(best.fix.join()).toContain(`\`${check}\` holds`);
});

test.each([
  ["KeyError: 'acc'", 'best = ckpt["acc"]', /Keras/],
  [`KeyError: "Key 'lr' not present in config"`, "lr = read(name)", /vocabulary/],
  ["ValueError: Category ids must be contiguous", "check(ids)", /contiguous\(\)/],
  ["ValueError: Audio must be shorter than 30 seconds", "check(clip)", /longer ones/],
  ["NameError: name 'PartialState' is not defined", "state = PartialState()", /accelerate/],
  ["AttributeError: 'SkeletonGraph' object has no attribute 'edge'", "e = graph.edge", /NetworkX/],
  ["TypeError: run() got an unexpected keyword argument 'epochs'", "run(epochs=3)", /Keras/],
  ["TypeError: mine() missing 1 required positional argument: 'x'", "mine(np.array(y))", /numpy/],
  ["TypeError: object of type 'IterableDataset' has no len()", "n = len(data)", /wrap it/],
])("%s is not taken for another library's message", async (error, source, foreign) => {
  const { causes } = await diagnosed(error, `/work/train.py:40 train ${source}`);
  expect(causes.flatMap(({ fix }) => fix).join()).not.toMatch(foreign);
});

test("a confusion matrix that overflows is cured by its labels, not by its shape", async () => {
  const error = "RuntimeError: shape '[18, 18]' is invalid for input of size 338";
  const [best] = (await diagnosed(error, "/work/score.py:64 add counts.view(n_classes, n_classes)")).causes;
  expect([best.id, best.fix[0]]).toEqual(["data.label-out-of-range", expect.stringContaining("highest label")]);
});
