import { utimesSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/check/check.js";
import { recorded } from "../support/checkpoints.js";
import { folderWith } from "../support/folder.js";
import { png, problems, segmentationProject } from "./project.js";

function safetensors(name, shape) {
  const bytes = shape.reduce((product, size) => product * size, 4);
  const header = Buffer.from(JSON.stringify({ [name]: { dtype: "F32", shape, data_offsets: [0, bytes] } }));
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  return Buffer.concat([length, header, Buffer.alloc(bytes)]);
}

const SAVED = { "old.safetensors": safetensors("decode_head.conv_seg.weight", [19, 2, 1, 1]) };
const LOAD = "load_from = '{{fileDirname}}/old.safetensors'\n";

test.each([
  ["resuming", `${LOAD}resume = True`, ["error checkpoint-head-mismatch"]],
  ["fine-tuning", LOAD, []],
  ["a config that does not mention it", "", ["warning checkpoint-head-mismatch"]],
])("a checkpoint with another head, beside %s", async (_name, override, expected) => {
  const config = segmentationProject(override, SAVED);
  expect(problems(await check([config, join(dirname(config), "old.safetensors")]))).toEqual(expected);
});

test("a work folder gives its newest sound checkpoint", async () => {
  const sound = safetensors("w", [2]);
  const folder = folderWith({ "step_1.safetensors": sound, "step_2.safetensors": sound.subarray(0, -1) });
  const result = await check([folder]);
  expect(result.checkpoints).toMatchObject([{ path: join(folder, "step_1.safetensors"), tensors: 1 }]);
  expect(result.findings[0]).toMatchObject({ severity: "error", cause: "checkpoint.corrupt" });
});

test.each(["", "config.json", "tokenizer.json"])("%j holds a tokenizer against the saved embedding", async (name) => {
  const folder = folderWith({
    "config.json": JSON.stringify({ model_type: "llama", vocab_size: 3 }),
    "tokenizer.json": JSON.stringify({ model: { vocab: { a: 0, b: 1, c: 2 } } }),
    "model.safetensors": safetensors("model.embed_tokens.weight", [2, 4]),
  });
  const { findings } = await check([join(folder, name)]);
  expect(findings.map(({ message }) => message).join()).toContain("model.embed_tokens.weight");
});

const [SOUND, NAN] = [recorded("zip.pth"), recorded("nan.pth")];
const WEIGHTS = "diffusion_pytorch_model.bin";

/** The files were saved in the order given. */
async function inFolder(files) {
  const root = folderWith(files);
  for (const [time, name] of Object.keys(files).entries()) utimesSync(join(root, name), time + 1, time + 1);
  const { findings } = await check([root]);
  const places = (rule) =>
    findings
      .flatMap((finding) => (finding.rule === rule ? finding.examples : []))
      .map(({ file }) => relative(root, file));
  return { places, problems: problems({ findings }) };
}

test.each([
  ["a pipeline's component", `unet/${WEIGHTS}`, [`vae/${WEIGHTS}`]],
  ["a numbered component", "text_encoder_2/pytorch_model.bin", ["text_encoder_3/pytorch_model.bin"]],
  ["a rank", "ckpt_100_rank0.pt", ["ckpt_100_rank1.pt"]],
  ["a rank's folder", "rank_0/ckpt_100.pt", ["rank_1/ckpt_100.pt"]],
  ["a tensor-parallel part", "consolidated.00.pth", ["consolidated.01.pth"]],
  ["a discriminator", "D_100.pth", ["G_100.pth"]],
  ["an optimizer", "optimizer.pt", ["model.pt"]],
  ["a fold", "fold_0.pt", ["fold_1.pt"]],
  ["another model", "resnet18.pth", ["resnet50.pth"]],
  ["another run", "a/iter_1.pth", ["b/iter_1.pth"]],
  ["the best model", "best.pth", ["last.pth"]],
])("NaN in %s is found beside a newer, sound file", async (_, bad, others) => {
  const { places } = await inFolder({ [bad]: NAN, ...Object.fromEntries(others.map((name) => [name, SOUND])) });
  expect(places("checkpoint-nan")).toEqual([bad]);
});

test("a pipeline with its index is one checkpoint", async () => {
  const files = { "model_index.json": "{}", [`unet/${WEIGHTS}`]: NAN, [`vae/${WEIGHTS}`]: SOUND };
  const { places, problems } = await inFolder(files);
  expect([problems, places("newest-sound-checkpoint")]).toEqual([["error checkpoint-nan"], []]);
});

const ranks = (step) => ({ [`ckpt_${step}_rank0.pt`]: SOUND, [`ckpt_${step}_rank1.pt`]: SOUND });

test.each([
  ["holds NaN", { "ckpt_100_rank1.pt": NAN }, "error checkpoint-nan"],
  ["is missing", {}, "error checkpoint-incomplete"],
])("where one rank's part %s, the step before is the newest sound one", async (_, part, problem) => {
  const { places, problems } = await inFolder({ ...ranks(80), ...ranks(90), ...part, "ckpt_100_rank0.pt": SOUND });
  expect([problems, places("newest-sound-checkpoint")]).toEqual([[problem], ["ckpt_90_rank0.pt"]]);
  expect(places("files-not-checked")).toEqual(Object.keys(ranks(80)));
});

test("weights in a format that is not read are listed, and a run's plots are no masks", async () => {
  const { places, problems } = await inFolder({ "last.pt": SOUND, "model.gguf": "GGUF", "labels.png": png([0, 9], 3) });
  expect([problems, places("files-not-checked")]).toEqual([[], ["labels.png", "model.gguf"]]);
});
