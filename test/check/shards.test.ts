import { execFileSync } from "node:child_process";
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/check/check.js";
import { mergeShards } from "../../src/check/shards/merge.js";
import { checkShard } from "../../src/check/shards/scan.js";
import { recorded, safetensors } from "../support/checkpoints.js";
import { BIN, firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { png, problems, segmentationProject } from "./project.js";

const MASKS = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`masks/${n}.png`, png([0, n % 7])]));

async function sharded(paths, count, options = {}) {
  const folder = folderWith();
  const file = (number) => join(folder, `${number}.json`);
  for (let number = 1; number <= count; number++)
    await checkShard(paths, { ...options, number, count, out: file(number) });
  return { folder, file };
}

async function threeShards() {
  const masks = join(folderWith(MASKS), "masks");
  return { masks, ...(await sharded([masks], 3, { classes: 3 })) };
}

test.each([1, 2, 7, 70])("%i shards merge into the single run's result, in any order", async (count) => {
  const config = segmentationProject("", {
    ...MASKS,
    "masks/train/b.png": png([5]),
    "cut.pth": recorded("zip.pth").subarray(0, 900),
  });
  const paths = [config, join(dirname(config), "masks"), join(dirname(config), "cut.pth")];
  const single = await check(paths, { classes: 3 });
  const { folder } = await sharded(paths, count, { classes: 3 });
  const files = readdirSync(folder).map((name) => join(folder, name));
  expect(problems(single).length).toBeGreaterThan(2);
  expect(JSON.stringify(mergeShards(files.toReversed()))).toBe(JSON.stringify(single));
});

test("a tokenizer is held against the saved embedding, which only the first shard reads", async () => {
  const header = { "wte.weight": { dtype: "F32", shape: [2, 1], data_offsets: [0, 8] } };
  const model = folderWith({
    "config.json": '{"model_type": "gpt2", "vocab_size": 3}',
    "vocab.json": '{"a": 0, "b": 1, "c": 2}',
    "model.safetensors": safetensors(header, Buffer.alloc(8)),
  });
  const { folder, file } = await sharded([model], 2);
  expect(problems(mergeShards([folder]))).toContain("error token-id-out-of-range");
  expect(mergeShards([folder])).toEqual(await check([model]));
  expect(JSON.parse(readFileSync(file(2), "utf8")).shard.plan).toBeNull();
});

test.each([
  ["cut short", (text) => text.slice(0, 200), "is cut short"],
  ["empty", () => "", "is empty"],
  ["edited", (text) => text.replace('"scanned":20', '"scanned":21'), "was changed after it was written"],
  ["of a later format", (text) => text.replace('"version":2', '"version":3'), "is a shard of format 3"],
  ["something else", () => "[]", "is not a shard file"],
])("a shard that is %s is named, and counts as lost", async (_name, change, reason) => {
  const { folder, file } = await threeShards();
  writeFileSync(file(2), change(readFileSync(file(2), "utf8")));
  expect(() => mergeShards([folder])).toThrow(new RegExp(`2.json: ${reason}.*\n.*shard 2 of 3 is missing`));
});

test("a shard that was reformatted on its way still counts", async () => {
  const { folder, file } = await threeShards();
  const whole = mergeShards([folder]);
  const pretty = JSON.stringify(JSON.parse(readFileSync(file(1), "utf8")), null, 2);
  writeFileSync(file(1), `\ufeff${pretty.replaceAll("\n", "\r\n")}`, "utf16le");
  expect(mergeShards([folder])).toEqual(whole);
});

test("a repeated shard is refused, and does not stand in for a lost one", async () => {
  const { folder, file } = await threeShards();
  expect(() => mergeShards([folder, file(3)])).toThrow("shard 3 is repeated");
  copyFileSync(file(3), file(2));
  expect(() => mergeShards([folder])).toThrow(/shard 3 is repeated.*\n.*shard 2 of 3 is missing/);
});

test.each([
  ["another count", { count: 4 }, "is one of 4 shards"],
  ["other options", { classes: 9 }, "checked other paths, options or configs"],
  ["another list of files", {}, "saw another list of files"],
])("a shard of %s is refused", async (name, change, reason) => {
  const { masks, folder, file } = await threeShards();
  if (name.endsWith("files")) rmSync(join(masks, "7.png"));
  await checkShard([masks], { classes: 3, number: 1, count: 3, out: file(1), ...change });
  expect(() => mergeShards([folder])).toThrow(`1.json: ${reason}`);
});

test("the commands that merge prints make the result whole", () => {
  const cwd = dirname(segmentationProject("", { "masks/train/b.png": png([2]) }));
  const args = ["run.py", "--all", "--cfg-options", "model.decode_head.num_classes=2", "work_dir='a b'"];
  expect(firstfault(["check", "--shard", "2/3", "--out", "my shards/v1-part02.json", ...args], { cwd }).status).toBe(0);
  const partial = firstfault(["merge", "my shards"], { cwd });
  expect([partial.status, partial.stdout]).toEqual([2, ""]);
  const commands = partial.stderr.match(/firstfault check .*/g);
  expect(commands).toHaveLength(2);
  const script = `firstfault() { "$0" '${BIN}' "$@"; }; ${commands.join("; ")}`;
  execFileSync("sh", ["-c", script, process.execPath], { cwd, stdio: "ignore" });
  expect(readdirSync(join(cwd, "my shards"))).toEqual(["v1-part01.json", "v1-part02.json", "v1-part03.json"]);
  const [merged, single] = [
    firstfault(["merge", "my shards", "--all"], { cwd }),
    firstfault(["check", ...args], { cwd }),
  ];
  expect([merged.status, merged.stdout]).toEqual([1, single.stdout]);
});

test.each([
  [["--shard", "0/3", "--out", "s.json"], "K from 1 to N"],
  [["--shard", "4/3", "--out", "s.json"], "K from 1 to N"],
  [["--shard", "1/3"], "go together"],
  [["--shard", "1/3", "--out", "labels.json"], "labels.json: exists and is not a shard file"],
  [["--shard", "1/3", "--out", "masks"], "masks: exists and is not a shard file"],
  [["--shard", "1/3", "--slurm", "3"], "cannot be used with"],
  [["--sbatch=--time=5"], "needs --slurm"],
  [["--slurm", "2", "--sbatch", "--comment='x"], "quote that is not closed"],
  [["--slurm", "2"], "sbatch: not found on PATH"],
])("check %j is refused", (flags, reason) => {
  const cwd = folderWith({ "masks/a.png": png([0]), "labels.json": '{"images": []}' });
  const result = firstfault(["check", "masks", ...flags], { cwd, env: { PATH: cwd } });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(reason) });
  expect(readFileSync(join(cwd, "labels.json"), "utf8")).toBe('{"images": []}');
});

const VERSION_1 = "test/fixtures/shards-1";

test("shards of version 1 merge into what their own release made of them", () => {
  const then = readFileSync(join(VERSION_1, "merged.json"), "utf8").replaceAll("is fine while", "is fine because");
  const { status, json } = firstfault(["merge", join(VERSION_1, "shards"), "--json"]);
  expect(status).toBe(1);
  expect(json()).toMatchObject(JSON.parse(then));
});

test("a lost shard of version 1 must come from its own release", async () => {
  const old = [1, 2].map((number) => join(VERSION_1, "shards", `${number}.json`));
  const { file } = await threeShards();
  expect(() => mergeShards([...old, file(3)])).toThrow(/another release.*run with the release that wrote the others/s);
});
