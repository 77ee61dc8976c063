import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { diagnoseText } from "../../src/diagnose/diagnose.js";
import { png, segmentationProject } from "../check/project.js";
import { BIN, firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { lines, modelFiles, turns } from "../support/rows.js";

const LABELS = "data.label-out-of-range";
const INDICES = "data.index-out-of-range";
const ASSERT = "RuntimeError: CUDA error: device-side assert triggered";
const LOOKUP = "IndexError: index out of range in self";

const frame = (path, name, source) => `  File "${path}", line ${source.length}, in ${name}\n    ${source}\n`;
const installed = (path, name, source) => frame(`/opt/venv/lib/python3.11/site-packages/${path}`, name, source);
const crash = (error, ...frames) =>
  `Traceback (most recent call last):\n${frame("/home/user/train.py", "<module>", "main()")}${frames.join("")}${error}\n`;
const inModel = (type, source = "x = self.wte(input_ids)") =>
  installed(`transformers/models/${type}/modeling_${type}.py`, "forward", source);
const EMBEDDING = installed("torch/nn/modules/sparse.py", "forward", "return F.embedding(");
const LOSS = installed("torch/nn/functional.py", "cross_entropy", "return torch._C._nn.cross_entropy_loss(");
const VALIDATION = frame("/home/user/train.py", "validate", "loss = criterion(out, y)");

/** What was confirmed, with the files that are quoted, and what was ruled out. */
async function proof(log, files, { data, model, ...options }) {
  const root = folderWith(files);
  const at = (path) => path && join(root, path);
  const { causes, ruledOut, notes } = await diagnoseText(log, { ...options, data: at(data), model: at(model) });
  const places = causes.flatMap(({ id, certainty, evidence }) =>
    evidence.flatMap(({ file, line }) =>
      file.startsWith(root) ? `${id} ${certainty} ${file.slice(root.length + 1)}${line ? `:${line}` : ""}` : [],
    ),
  );
  return { told: [...places, ...ruledOut.map(({ id }) => `not ${id}`)], notes: notes.join("\n") };
}

describe("images", () => {
  const photo = (n) => png([n, 90, 200], 3);
  const masks = (value) => ({ "d/images/a.png": photo(1), "d/masks/a.png": png([0, 1, 2, value]) });
  const folders = Object.fromEntries(["ant", "bee", "cat"].map((name, n) => [`d/train/${name}/a.png`, photo(n)]));

  test.each([
    ["a bad mask", crash(ASSERT, LOSS), masks(7), 3, [`${LABELS} confirmed d/masks/a.png`]],
    ["sound masks", crash(ASSERT, LOSS), masks(2), 3, [`not ${LABELS}`]],
    ["masks without a class count", crash(ASSERT, LOSS), masks(7), undefined, []],
    [
      "a bad mask in the only split, in validation",
      crash(ASSERT, VALIDATION, LOSS),
      masks(7),
      3,
      [`${LABELS} confirmed d/masks/a.png`],
    ],
    ["sound masks of the only split, in validation", crash(ASSERT, VALIDATION, LOSS), masks(2), 3, []],
    [
      "a class folder too many",
      crash(ASSERT, LOSS),
      folders,
      2,
      [expect.stringContaining(`${LABELS} confirmed d/train/cat`)],
    ],
    ["as many folders as classes", crash(ASSERT, LOSS), folders, 3, [`not ${LABELS}`]],
    [
      "a truncated image",
      crash("OSError: image file is truncated", installed("PIL/ImageFile.py", "load", "raise OSError(msg)")),
      { ...folders, "d/train/bee/a.png": photo(1).slice(0, 50) },
      3,
      [expect.stringMatching(/^data.corrupt-file \w+ d\/train\/bee\/a.png$/)],
    ],
  ])("%s", async (_, log, files, classes, expected) => {
    expect((await proof(log, files, { data: "d", classes })).told).toEqual(expected);
  });
});

describe("rows", () => {
  const withModel = (log, text, options) =>
    proof(
      log,
      { "a.jsonl": lines([{ text: "x" }, { text }]), ...modelFiles() },
      { data: "a.jsonl", model: "model", ...options },
    );
  const LONG = "x".repeat(70);

  test.each([
    ["a token beyond the embedding", crash(LOOKUP, inModel("gpt2"), EMBEDDING), "<new>", true],
    ["the same on a GPU", crash(ASSERT, inModel("gpt2", "x = self.c_attn(x)")), "<new>", true],
    ["a row beyond the positions", crash(LOOKUP, inModel("gpt2", "p = self.wpe(position_ids)"), EMBEDDING), LONG, true],
    ["a long row, where the tokens' table failed", crash(LOOKUP, inModel("gpt2"), EMBEDDING), LONG, false],
    [
      "a bad token, where memory ran out",
      crash("torch.OutOfMemoryError: CUDA out of memory.", inModel("gpt2")),
      "<new>",
      false,
    ],
  ])("%s", async (_, log, text, isProved) => {
    expect((await withModel(log, text, { maxLength: 128 })).told).toEqual(
      isProved ? [`${INDICES} confirmed a.jsonl:2`] : [],
    );
  });

  test("sound tokens rule out the labels, and the rows as a source of bad ids", async () => {
    const { told, notes } = await withModel(
      crash(ASSERT, inModel("gpt2", "loss = self.loss_function(logits, labels)"), LOSS),
      "y",
    );
    expect(told).toEqual([`not ${LABELS}`]);
    expect(notes).toContain("the data is ruled out as the source of a bad token id");
  });

  test.each([
    [
      "another architecture",
      crash(LOOKUP, inModel("llama"), EMBEDDING),
      "its type is gpt2, but the stack runs through llama",
    ],
    ["a model of the user's own", crash(LOOKUP, EMBEDDING), "not one of a Transformers model"],
    [
      "another framework",
      crash(ASSERT, installed("mmseg/models/losses/accuracy.py", "accuracy", "a = b"), LOSS),
      "OpenMMLab",
    ],
  ])("a model is no evidence about %s", async (_, log, why) => {
    for (const options of [{}, { data: undefined }])
      expect(await withModel(log, "<new>", options)).toEqual({ told: [], notes: expect.stringContaining(why) });
  });

  test("a classifier's labels need their count", async () => {
    const labelled = (label, options) =>
      proof(
        crash(ASSERT, inModel("gpt2", "loss = f(logits, labels)"), LOSS),
        { "a.csv": `text,label\nx,0\ny,${label}\n`, ...modelFiles() },
        { data: "a.csv", ...options },
      );
    expect((await labelled(2, { classes: 2 })).told).toEqual([`${LABELS} confirmed a.csv:3`]);
    expect((await labelled(1, { classes: 2 })).told).toEqual([`not ${LABELS}`]);
    expect((await labelled(2, { model: "model" })).told).toEqual([]);
  });

  test("a failure in a map over rows asks for them, and sound ones are said to be so", async () => {
    const log = crash(
      "jinja2.exceptions.UndefinedError: 'dict object' has no attribute 'content'",
      installed("datasets/arrow_dataset.py", "apply_function", "out = function(*args)"),
      installed("transformers/utils/chat_template_utils.py", "render_jinja_template", "text = template.render("),
      frame("<template>", "top-level template code", "x"),
    );
    expect(JSON.stringify(await diagnoseText(log))).toContain("--data ROWS --model DIR");
    expect(await withModel(log, "y")).toEqual({ told: [], notes: expect.stringContaining("found no fault in 2 rows") });
  });

  test("a null is blamed only for a failure in tokenizing", async () => {
    const files = { "a.jsonl": lines([{ messages: turns("q", "x") }, { messages: turns("q", null) }]) };
    const error = 'TypeError: can only concatenate str (not "NoneType") to str';
    const told = async (place) => (await proof(crash(error, place), files, { data: "a.jsonl" })).told;
    expect(await told(frame("<template>", "top-level template code", "x"))).toEqual([
      "data.invalid-values confirmed a.jsonl:2",
    ]);
    expect(await told(frame("/home/user/train.py", "save", 'name = "run" + suffix'))).toEqual([]);
  });
});

test("a config of another framework is no evidence", async () => {
  const config = segmentationProject("", { "masks/train/b.png": png([0, 38]) });
  const log = crash(ASSERT, installed("ultralytics/utils/loss.py", "__call__", "loss = self.bce(a, b)"), LOSS);
  const { causes, notes } = await diagnoseText(log, { config });
  expect(causes.map(({ certainty }) => certainty)).not.toContain("confirmed");
  expect(notes.join()).toContain("it is for OpenMMLab, but the stack runs through Ultralytics");
});

test("the command says how to settle it, and then does", () => {
  const cwd = folderWith({ "train.log": crash(ASSERT, LOSS), "masks/a.png": png([0, 7]) });
  const run = (...flags) => firstfault(["diagnose", "train.log", ...flags], { cwd });
  expect(run().stdout).toContain("firstfault diagnose train.log --data PATH --classes N");
  expect(run("--data=masks", "--classes", "3").stdout).toMatch(
    /^data.label-out-of-range \(confirmed\).*masks\/a\.png/s,
  );
  expect(run("--classes", "3")).toMatchObject({ status: 2, stderr: expect.stringContaining("--classes needs --data") });
});

test.each(["diagnose.cjs", "diagnose-rest.cjs"])("the readers of rows stay out of %s", (script) => {
  expect(
    /RecordBatchReader|parquetMetadata|lstrip_blocks|added_tokens_map/.test(
      readFileSync(join(BIN, "..", script), "latin1"),
    ),
  ).toBe(false);
});
