import { symlinkSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { checkCheckpoint, checkCheckpointFolder, isCheckpoint, listCheckpoints } from "../../src/checkpoint/index.js";
import { recorded, verdicts } from "../support/checkpoints.js";
import { folderWith } from "../support/folder.js";

const [TORCH, SAFE, PADDLE] = ["zip.pth", "weights.safetensors", "weights.pdparams"].map(recorded);

const TRAINER = {
  "model.safetensors": SAFE,
  "training_args.bin": recorded("records.pth"),
  "optimizer.pt": TORCH,
  "scheduler.pt": TORCH,
  "trainer_state.json": '\ufeff{"global_step": 40, "epoch": 0.5}\r\n',
};
const index = (map) => ({ "model.safetensors.index.json": JSON.stringify({ weight_map: map }) });
const SHARDED = {
  ...index({ "head.bias": "model-00001-of-00002.safetensors", "head.weight": "model-00002-of-00002.safetensors" }),
  "model-00001-of-00002.safetensors": SAFE,
  "model-00002-of-00002.safetensors": SAFE,
};
const DEEPSPEED = {
  "mp_rank_00_model_states.pt": recorded("deepspeed.pt"),
  "bf16_zero_pp_rank_0_mp_rank_00_optim_states.pt": TORCH,
  "bf16_zero_pp_rank_1_mp_rank_00_optim_states.pt": TORCH,
};
const DISTRIBUTED = {
  ".metadata": recorded("distributed/.metadata"),
  "__0_0.distcp": recorded("distributed/__0_0.distcp"),
};
const ownMetadata = (rank) => ({ [`__${rank}.metadata`]: DISTRIBUTED[".metadata"] });
const WITHOUT_COLLECTIVES = { ...ownMetadata(0), "__0_0.distcp": DISTRIBUTED["__0_0.distcp"] };
const PADDLESEG = { "model.pdparams": PADDLE, "model.pdopt": PADDLE };

const inside = (folder, files) =>
  Object.fromEntries(Object.entries(files).map(([name, content]) => [`${folder}/${name}`, content]));
const without = (files, ...names) =>
  Object.fromEntries(Object.entries(files).filter(([name]) => !names.includes(name)));
const check = (name, files) => checkCheckpoint(join(folderWith(inside(name, files)), name));

test.each([
  ["checkpoint-40", TRAINER, "huggingface", 40],
  ["checkpoint-40", { "model.pt": TORCH, "optimizer.pt": TORCH }, "folder", 40],
  [
    "checkpoint-40",
    { "trainer_state.json": TRAINER["trainer_state.json"], ...inside("global_step40", DEEPSPEED) },
    "huggingface",
    40,
  ],
  ["llama", SHARDED, "sharded", 400],
  ["global_step30", DEEPSPEED, "deepspeed", 30],
  ["saved", DISTRIBUTED, "torch-distributed", 400],
  ["saved", WITHOUT_COLLECTIVES, "torch-distributed", 400],
  ["iter_200", PADDLESEG, "paddle", 200],
  ["best_model", without(PADDLESEG, "model.pdopt"), "paddle", null],
])("%s (%#) is sound", async (name, files, format, step) => {
  const path = join(folderWith(inside(name, files)), name);
  expect(isCheckpoint(path)).toBe(true);
  const { checkpoint, findings } = await checkCheckpoint(path);
  expect(findings.filter(({ severity }) => severity !== "note")).toEqual([]);
  expect(checkpoint).toMatchObject({ format, step });
});

test.each([
  ["lacks trainer_state.json", "checkpoint-40", without(TRAINER, "trainer_state.json")],
  ["lacks the model's weights", "checkpoint-40", without(TRAINER, "model.safetensors")],
  ["lacks scheduler.pt", "checkpoint-40", without(TRAINER, "scheduler.pt")],
  ["trainer_state.json is not complete", "checkpoint-40", { ...TRAINER, "trainer_state.json": '{"global_st' }],
  ["optimizer.pt ends after", "checkpoint-40", { ...TRAINER, "optimizer.pt": TORCH.subarray(0, 900) }],
  ["lacks any saved weights", "checkpoint-40", { "config.json": "{}" }],
  ["00002.safetensors is missing", "llama", without(SHARDED, "model-00002-of-00002.safetensors")],
  ["lacks shard 2 of 2", "llama", { "model-00001-of-00002.safetensors": SAFE }],
  ["lacks the index", "llama", without(SHARDED, "model.safetensors.index.json")],
  ["first other.weight", "llama", { ...SHARDED, ...index({ "other.weight": "model-00001-of-00002.safetensors" }) }],
  [
    "optim_states file of rank 1",
    "global_step30",
    without(DEEPSPEED, "bf16_zero_pp_rank_1_mp_rank_00_optim_states.pt"),
  ],
  [".metadata is missing", "saved", without(DISTRIBUTED, ".metadata")],
  ["__1.metadata is missing", "saved", { ...WITHOUT_COLLECTIVES, "__1_0.distcp": TORCH }],
  ["distcp is cut short", "saved", { ...DISTRIBUTED, "__0_0.distcp": DISTRIBUTED["__0_0.distcp"].subarray(0, -1) }],
  ["lacks model.pdopt", "iter_200", without(PADDLESEG, "model.pdopt")],
])("finds that it %s", async (problem, name, files) => {
  const errors = (await check(name, files)).findings.filter(({ severity }) => severity === "error");
  expect(errors).toMatchObject([{ cause: "checkpoint.corrupt", message: expect.stringContaining(problem) }]);
});

test("a checkpoint without an optimizer is a warning", async () => {
  const report = await check("checkpoint-40", without(TRAINER, "optimizer.pt", "scheduler.pt", "training_args.bin"));
  expect(verdicts(report)).toEqual(["warning checkpoint-weights-only"]);
});

/** The files were saved in the order given. */
function listing(names, prepare = () => {}) {
  const root = folderWith(Object.fromEntries(names.map((name) => [name, TORCH])));
  for (const [time, name] of names.entries()) utimesSync(join(root, name), time + 1, time + 1);
  prepare(root);
  return listCheckpoints(root).map((path) => relative(root, path));
}

test("lists by the step within a series, by time across them, and the best model last", () => {
  const names = ["iter_1000.pth", "iter_900.pth", "last.pth", "best_mIoU_iter_1000.pth", "optimizer.pt", "log.txt"];
  const link = (root) => symlinkSync("iter_1000.pth", join(root, "latest.pth"));
  expect(listing(names, link)).toEqual(["last.pth", "iter_1000.pth", "iter_900.pth", "best_mIoU_iter_1000.pth"]);
});

test("does not take a score in a name for a step", () => {
  expect(listing(["a/model-0.91.ckpt", "a/model-0.35.ckpt"])).toEqual(["a/model-0.35.ckpt", "a/model-0.91.ckpt"]);
});

test("a trainer's output folder holds checkpoints, and a folder of pictures none", () => {
  const names = [
    "checkpoint-9/optimizer.pt",
    "checkpoint-10/optimizer.pt",
    "tmp-checkpoint-11/optimizer.pt",
    "epoch_3/a.png",
    "model.safetensors",
  ];
  expect(listing(names)).toEqual(["checkpoint-10", "checkpoint-9", "model.safetensors"]);
});

test("a run's folder is no checkpoint, whatever its name", () => {
  expect(listing(["psp_iter80000/iter_1.pth", "psp_iter80000/iter_2.pth"])).toEqual([
    "psp_iter80000/iter_2.pth",
    "psp_iter80000/iter_1.pth",
  ]);
  expect(listing(["model-200.safetensors", "model-100.safetensors"])).toEqual([
    "model-200.safetensors",
    "model-100.safetensors",
  ]);
});

test("names the newest sound checkpoint, and what is wrong with the newer ones", async () => {
  const root = folderWith({
    "iter_300.pth": "",
    "iter_400.pth": TORCH,
    "iter_500.pth": recorded("nan.pth"),
    "iter_600.pth": TORCH.subarray(0, 999),
  });
  const report = await checkCheckpointFolder(root);
  expect(report.newestSound.path).toBe(join(root, "iter_400.pth"));
  expect(verdicts(report)).toEqual([
    "error checkpoint-truncated",
    "error checkpoint-nan",
    "note newest-sound-checkpoint",
  ]);
});

test("a save that stopped between two files is known by the one before it", async () => {
  const root = folderWith({ ...inside("checkpoint-40", TRAINER), "checkpoint-80/model.safetensors": SAFE });
  const { newestSound, findings } = await checkCheckpointFolder(root);
  expect(newestSound.path).toBe(join(root, "checkpoint-40"));
  expect(findings[0].message).toBe(
    "checkpoint-80 lacks optimizer.pt, scheduler.pt and trainer_state.json, which checkpoint-40 has",
  );
});

test("says so when none is sound", async () => {
  const report = await checkCheckpointFolder(folderWith({ "last.pt": "" }));
  expect(report.newestSound).toBeNull();
  expect(verdicts(report)).toEqual(["error checkpoint-truncated", "error no-sound-checkpoint"]);
});
