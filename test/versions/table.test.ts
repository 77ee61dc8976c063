import { readdirSync, statSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { diagnoseText } from "../../dist/index.js";

const SITE = "/opt/venv/lib/python3.10/site-packages";
const own = (source, path = "/w/train.py") => `  File "${path}", line 7, in <module>\n    ${source}\n`;
const library = (path, source, name = "<module>") => `  File "${SITE}/${path}", line 37, in ${name}\n    ${source}\n`;
const crash = (error, ...frames) => `Traceback (most recent call last):\n${frames.join("")}${error}\n`;
const unimportable = (module, name) => `ImportError: cannot import name '${name}' from '${module}'`;
const importing = (module, name) => crash(unimportable(module, name), own(`from ${module} import ${name}`));
const refused = (callable, keyword) => `TypeError: ${callable}() got an unexpected keyword argument '${keyword}'`;
const noModule = (module, path) =>
  crash(`ModuleNotFoundError: No module named '${module}'`, own(`import ${module}`, path));
const first = async (log) => (await diagnoseText(log)).causes[0];

test("a folder at the top of a drive is not taken for the missing package", async () => {
  const { fix } = await first(noModule("carla", "D:\\carla\\examples\\train.py"));
  expect(fix.join()).not.toContain("PYTHONPATH=D:");
});

test("the table stays under 5 MB", () => {
  const sizes = readdirSync("dist/releases").map((name) => statSync(`dist/releases/${name}`).size);
  expect(sizes.length).toBeGreaterThan(40);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThan(5e6);
});

describe("the new name comes first, and the release second", () => {
  test.each([
    [
      crash(refused("TrainingArguments.__init__", "evaluation_strategy"), own("TrainingArguments(")),
      "`eval_strategy`",
      /transformers.*<4\.51'/,
    ],
    [
      crash(refused("__init__", "evaluation_strategy"), own("a = Seq2SeqTrainingArguments(")),
      "`eval_strategy`",
      /transformers.*<4\.51'/,
    ],
    [
      crash(refused("DPOConfig.__init__", "evaluation_strategy"), own("DPOConfig(")),
      "`eval_strategy`",
      /transformers.*<4\.51'/,
    ],
    [crash(refused("SFTTrainer.__init__", "tokenizer"), own("SFTTrainer(")), "`processing_class`", /trl.*<0\.16'/],
    [
      crash(refused("SFTTrainer.__init__", "max_seq_length"), own("SFTTrainer(")),
      "`max_length` to `SFTConfig`",
      /trl.*<0\.13'/,
    ],
    [
      crash("AttributeError: module 'numpy' has no attribute 'float'.", own("np.float(1)")),
      "`float` for `np.float`",
      /downgrade numpy: .*numpy<1\.24/,
    ],
    [
      crash(refused("Accelerator.__init__", "logging_dir"), own("Accelerator(")),
      "`project_dir`",
      /pin accelerate.*<0\.20'/,
    ],
    [importing("collections", "Mapping"), "collections.abc.Mapping", /Python 3\.9 or older/],
    [
      importing("transformers.modeling_utils", "apply_chunking_to_forward"),
      "import apply_chunking_to_forward`",
      /transformers.*<4\.\d+'/,
    ],
  ])("%#", async (log, edit, pin) => {
    const { id, fix } = await first(log);
    expect(id).toBe("env.package-version");
    expect(fix[0]).toContain(edit);
    expect(fix[0]).toMatch(/^in train\.py:7, /);
    expect(fix[1]).toMatch(pin);
  });
});

test("where a library made the call, both sides get a release", async () => {
  const { because, fix } = await first(
    `transformers==4.37.2\n${crash(
      unimportable("transformers", "EncoderDecoderCache"),
      own("import peft"),
      library("peft/peft_model.py", "from transformers import Cache, EncoderDecoderCache"),
    )}`,
  );
  expect(because[0]).toBe(
    "transformers has had `transformers.EncoderDecoderCache` since 4.43, and 4.37.2 is installed",
  );
  expect(fix[0]).toContain("install 'transformers>=4.43,<5.0'");
  expect(fix[1]).toContain("install 'peft<0.14'");
});

test("a keyword that a library passes gives its last release before the change", async () => {
  const { fix } = await first(
    crash(
      refused("Trainer.__init__", "processing_class"),
      own("SFTTrainer()"),
      library("trl/trainer/sft_trainer.py", "super().__init__(", "__init__"),
    ),
  );
  expect(fix[0]).toContain("'transformers>=4.46,<5.0'");
  expect(fix[1]).toContain("'trl<0.12'");
});

test.each([
  [
    refused("Mine.compute_loss", "num_items_in_batch"),
    "self.compute_loss(model, inputs, num_items_in_batch=n)",
    "Mine.compute_loss",
  ],
  [
    "TypeError: Mine.training_step() takes 3 positional arguments but 4 were given",
    "self.training_step(model, inputs, num_items_in_batch)",
    "Mine.training_step",
  ],
])("an override that lacks a new argument: %s", async (error, source, method) => {
  const { fix } = await first(
    crash(error, own("trainer.train()"), library("transformers/trainer.py", source, "train")),
  );
  expect(fix[0]).toBe(`add \`num_items_in_batch=None\` to the parameters of \`${method}\``);
  expect(fix[1]).toContain("'transformers<4.46'");
});

test("a release without wheels for the job's Python is not offered bare", async () => {
  const log = crash(
    "AttributeError: module 'numpy' has no attribute 'int'.",
    own("np.int(1)", "/e/lib/python3.12/site-packages/old/a.py"),
  );
  const { fix } = await first(log);
  expect(fix[0]).toContain("in old/a.py:7, write `int`");
  expect(fix.find((line) => line.includes("numpy<1.24"))).toContain("under Python 3.11 or older");
});

test("beyond the newest release, it says that it does not know", async () => {
  const newer = await first(`transformers==99.1.0\n${importing("transformers", "AutoModel")}`);
  expect(newer.because[0]).toMatch(/the newest release that firstfault knows.*unknown/);
  const unseen = await first(importing("transformers", "Qwen99Model"));
  expect(unseen.because[0]).toMatch(/no release of transformers.*what came later is unknown/);
  expect(unseen.fix.join()).not.toMatch(/transformers[<>]/);
});

test("under a Python that the removal came too late for, the package is too old", async () => {
  const call = own("TrainingArguments(", "/e/lib/python3.6/site-packages/job/a.py");
  const { fix } = await first(crash(refused("__init__", "evaluation_strategy"), call));
  expect(fix[0]).toContain("'transformers>=3.2,<4.0'");
  expect(fix.join()).not.toContain("eval_strategy");
});

test("a flag that was renamed", async () => {
  const error =
    "ValueError: Some specified arguments are not used by the HfArgumentParser: ['--evaluation_strategy', 'no']";
  const { fix } = await first(
    crash(error, library("transformers/hf_argparser.py", "raise ValueError(", "parse_args_into_dataclasses")),
  );
  expect(fix[0]).toBe("write `eval_strategy` for `evaluation_strategy`");
});

test("a submodule that nothing imported", async () => {
  const { fix } = await first(
    crash("AttributeError: module 'PIL' has no attribute 'Image'", own("PIL.Image.open(path)")),
  );
  expect(fix[0]).toBe("add `import PIL.Image` at the top of your script");
});

test("a slip of the fingers is no version clash", async () => {
  const { id, fix } = await first(importing("transformers", "AutoTokeniser"));
  expect([id, fix[0]]).toEqual(["code.exception", "in train.py:7, write `AutoTokenizer` for `AutoTokeniser`"]);
});

test.each([
  crash("AttributeError: 'Trainer' object has no attribute 'model'", own("self.model")),
  crash("AttributeError: 'NoneType' object has no attribute 'shape'", own("x.shape")),
  crash(refused("MyNet.__init__", "num_classes"), own("MyNet(num_classes=3)")),
  crash(refused("Encoder.__init__", "in_channels"), own("Encoder(in_channels=3)")),
  crash("ValueError: Some keys are not used by the HfArgumentParser: ['ddp_timeout', 'output_dir']", own("parse()")),
  crash(refused("forward", "labels"), own("model(**batch)")),
  `transformers==4.44.0\n${importing("transformers", "EncoderDecoderCache")}`,
])("no release is advised where none is at fault: %#", async (log) => {
  const { causes } = await diagnoseText(log);
  expect(causes.flatMap(({ fix }) => fix).join("\n")).not.toMatch(/install '[\w-]+[<>]/);
});

test.each([
  [noModule("skimage"), /pip install scikit-image/],
  [noModule("triton", "C:\\w\\train.py"), /triton-windows/],
  [noModule("fcntl", "C:\\w\\train.py"), /on Linux/],
  [noModule("_lzma"), /liblzma-dev/],
  [noModule("detr", "/home/a/work/detr/tools/train.py"), /PYTHONPATH=\/home\/a\/work\b/],
  [noModule("utils"), /PYTHONPATH=\./],
  [noModule("mmcv.runner"), /mmcv-full.*<2\.0/],
  [noModule("imp"), /Python 3\.11 or older/],
])("a missing module: %#", async (log, cure) => {
  expect((await first(log)).fix[0]).toMatch(cure);
});

test("an unknown module's name is never offered to pip", async () => {
  const { causes } = await diagnoseText(noModule("zebrafish_utils"));
  expect(causes.flatMap(({ fix }) => fix).join("\n")).not.toMatch(/install '?zebrafish/);
});

describe("an attribute that the class itself never had", () => {
  const lacking = (type, name, frame) =>
    first(crash(`AttributeError: '${type}' object has no attribute '${name}'`, frame));

  test("names the subclass that has it", async () => {
    const { fix } = await lacking("TrainingArguments", "packing", library("trl/trainer/sft.py", "if args.packing:"));
    expect(fix[0]).toMatch(/trl's `SFTConfig`.* in place of `TrainingArguments`/);
  });

  test("is looked for in the bases that a model's own code derives from", async () => {
    const name = "_extract_past_from_model_output";
    const { fix } = await lacking("MyGLMForConditionalGeneration", name, own(`past = self.${name}(outputs)`));
    expect(fix[0]).toMatch(/transformers.*<4\.\d\d'/);
  });

  test("leaves a project's own class and name alone", async () => {
    const { fix } = await lacking("Solver", "moving_average_model", own("self.moving_average_model.update()"));
    expect(fix.join()).not.toContain("pip install");
  });
});

test("a name that every release has points to a damaged installation", async () => {
  const error = `${unimportable("transformers", "PreTrainedModel")} (${SITE}/transformers/__init__.py)`;
  const { fix } = await first(crash(error, own("from transformers import PreTrainedModel")));
  expect(fix[0]).toContain("--force-reinstall --no-deps transformers");
});

test("a Python older than the table is told the oldest that is known to do", async () => {
  const frame = "/env/lib/python3.5/site-packages/sets/sampler.py";
  const error = "AttributeError: module 'random' has no attribute 'choices'";
  const { fix } = await first(
    `Traceback (most recent call last):\n  File "${frame}", line 9, in draw\n    random.choices(ids)\n${error}\n`,
  );
  expect(fix[0]).toMatch(/^run it with Python 3\.\d+(?:\.\d+)? or newer$/);
});

test("where an old Python names no module, the line does", async () => {
  const { fix } = await first(crash("AttributeError: 'module' object has no attribute 'irfft'", own("torch.irfft(x)")));
  expect(fix.join("\n")).toMatch(/torch<1\.8/);
});

test("a class with a plain name is not taken for that of a package outside the traceback", async () => {
  const { fix } = await first(crash("AttributeError: 'Graph' object has no attribute 'node'", own("g.node[0]")));
  expect(fix.join("\n")).not.toContain("torch");
});

test("a package that lacks a file of its own is to be installed again", async () => {
  const error = "ModuleNotFoundError: No module named 'gears.tools.lathe'";
  const { id, fix } = await first(crash(error, library("gears/run.py", "from gears.tools.lathe import turn")));
  expect([id, fix[0]]).toEqual(["env.missing-package", expect.stringContaining("reinstall or upgrade `gears`")]);
});
