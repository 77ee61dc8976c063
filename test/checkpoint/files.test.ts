import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { pack } from "tar-stream";
import { describe, expect, test } from "vitest";
import { Damage, newTensor } from "../../src/checkpoint/contents.js";
import { checkCheckpoint, headsThatDoNotFit, isCheckpoint } from "../../src/checkpoint/index.js";
import { readContents } from "../../src/checkpoint/read.js";
import { scanValues } from "../../src/checkpoint/scan.js";
import { bufferSource } from "../../src/text/byte-source.js";
import { recorded, safetensors, verdicts, withBias } from "../support/checkpoints.js";
import { damaged } from "../support/damage.js";
import { folderWith } from "../support/folder.js";

const FORMATS = [
  ["zip.pth", "pytorch-zip"],
  ["legacy.pth", "pytorch-legacy"],
  ["weights.safetensors", "safetensors"],
  ["weights.pdparams", "paddle"],
];
const saved = (name, content) => join(folderWith({ [name]: content }), name);
const check = (name, content = recorded(name)) => checkCheckpoint(saved(name, content));

describe.each(FORMATS)("%s", (name, format) => {
  test("is sound as it was saved", async () => {
    const { checkpoint, findings } = await check(name);
    expect(findings).toEqual([]);
    expect(checkpoint).toMatchObject({ format, bytes: recorded(name).length, step: format === "paddle" ? null : 400 });
    const bias = Object.keys(checkpoint.tensors).find((tensor) => tensor.endsWith("head.bias"));
    expect(checkpoint.tensors[bias]).toEqual({ shape: [3], dtype: "float32" });
  });

  test("is truncated wherever it is cut", async () => {
    const bytes = recorded(name);
    for (let length = bytes.length - 1; length >= 0; length -= 7) {
      await expect(readContents(bufferSource(bytes.subarray(0, length)), name)).rejects.toMatchObject({
        rule: "checkpoint-truncated",
      });
    }
  });

  test("names the tensor whose value was changed to NaN", async () => {
    const { findings } = await check(name, withBias(name, Number.NaN));
    const rule = format === "pytorch-zip" ? "checkpoint-checksum" : "checkpoint-nan";
    expect(findings).toMatchObject([{ rule, severity: "error", message: expect.stringContaining("head.bias") }]);
  });

  test("gives only clear errors when damaged, and never asks for more bytes than it has", async () => {
    const survives = async (bytes) => {
      const source = bufferSource(bytes);
      let asked = 0;
      const read = (offset, length) => {
        asked += source.read(offset, length).length;
        return source.read(offset, length);
      };
      await readContents({ size: source.size, read }, name).catch((error) => expect(error).toBeInstanceOf(Damage));
      expect(asked).toBeLessThanOrEqual(bytes.length * 20);
    };
    await fc.assert(fc.asyncProperty(damaged(recorded(name)), survives), { seed: 6, numRuns: 600 });
  });
});

test("reports NaN with its tensor and count", async () => {
  const { checkpoint, findings } = await check("nan.pth");
  expect(checkpoint.step).toBe(500);
  expect(findings).toMatchObject([
    { rule: "checkpoint-nan", cause: "numeric.non-finite", examples: [{ detail: "model.conv.weight: 1 of 2 values" }] },
  ]);
});

test("an infinite parameter is a warning", async () => {
  expect(verdicts(await check("legacy.pth", withBias("legacy.pth", Infinity)))).toEqual([
    "warning checkpoint-infinity",
  ]);
});

test("names the class that weights_only refuses, and forgives NaN in logged figures", async () => {
  const report = await check("records.pth");
  expect(verdicts(report)).toEqual(["warning checkpoint-needs-trust", "note checkpoint-nan-in-records"]);
  expect(report.findings[0].message).toContain("argparse.Namespace");
});

const POINTER = "version https://git-lfs.github.com/spec/v1\noid sha256:ab\nsize 12\n";

test.each([
  ["is a Git LFS pointer", POINTER],
  ["is a Git LFS pointer", Buffer.from(`\ufeff${POINTER}`, "utf16le")],
  ["is a web page", "\ufeff\r\n<!DOCTYPE html><title>Sign in</title>"],
  ["is a server's error message", '<?xml version="1.0"?><Error><Code>AccessDenied</Code></Error>'],
  ["is empty", ""],
  ["starts with zeros", Buffer.alloc(4096)],
  ["is compressed with gzip", gzipSync("weights")],
  ["starts like no checkpoint, with the bytes 6a 75 73 74", "just some words in a file"],
])("says that a file %s", async (problem, content) => {
  const { findings } = await check("model.pth", content);
  expect(findings).toMatchObject([
    { severity: "error", cause: "checkpoint.corrupt", message: expect.stringContaining(`model.pth ${problem}`) },
  ]);
});

test("a tar archive, PyTorch's first format, is checked for its length", async () => {
  const archive = pack();
  archive.entry({ name: "storages", pax: { path: "storages" } }, Buffer.alloc(2000, 1));
  archive.finalize();
  const bytes = await buffer(archive);
  expect(verdicts(await check("resnet.pth", bytes))).toEqual(["note checkpoint-values-unread"]);
  expect(verdicts(await check("resnet.pth", bytes.subarray(0, 3000)))).toEqual(["error checkpoint-truncated"]);
});

test("another framework's .ckpt is not called damaged", async () => {
  expect(verdicts(await check("net.ckpt", "\n\x14some protocol buffer"))).toEqual(["note checkpoint-values-unread"]);
});

test("a link to a deleted checkpoint is a finding, and a wrong path an error", async () => {
  const folder = folderWith();
  symlinkSync("gone.pth", join(folder, "latest.pth"));
  expect(verdicts(await checkCheckpoint(join(folder, "latest.pth")))).toEqual(["error checkpoint-incomplete"]);
  await expect(checkCheckpoint(join(folder, "typo.pth"))).rejects.toThrow("typo.pth: no such file or folder");
});

test.each([
  ["after its last tensor", { a: { dtype: "U8", shape: [3], data_offsets: [0, 3] } }],
  ["a gap or an overlap", { a: { dtype: "U8", shape: [3], data_offsets: [1, 4] } }],
  ["does not fit its shape", { a: { dtype: "F32", shape: [2 ** 40], data_offsets: [0, 4] } }],
  ["without a type", { a: 1 }],
])("refuses a safetensors file: %s", async (problem, header) => {
  const { findings } = await check("a.safetensors", safetensors(header, Buffer.alloc(4)));
  expect(findings).toMatchObject([{ rule: "checkpoint-malformed", message: expect.stringContaining(problem) }]);
});

test.each([
  ["snapshot", recorded("zip.pth"), true],
  ["snapshot", recorded("legacy.pth"), true],
  ["blob", recorded("weights.safetensors"), true],
  ["pytorch_model.bin", POINTER, true],
  ["infos_train.pkl", recorded("weights.pdparams"), false],
  ["000001.bin", "lidar points", false],
  ["weights.bin", "version https://git-lfs.github.com/spec/v1\n", true],
  ["annotations.json", '{"images": []}', false],
])("%s (%#) is a checkpoint or not", (name, content, expected) => {
  expect(isCheckpoint(saved(name, content))).toBe(expected);
});

test("finds a head of another size, by the end of its name", async () => {
  const { checkpoint } = await check("zip.pth");
  const misfits = (tensor, outputs) =>
    headsThatDoNotFit(checkpoint, [{ tensor, outputs, because: "num_classes says so" }]);
  expect(misfits("head.weight", 9)).toMatchObject([
    { cause: "checkpoint.mismatch", message: expect.stringContaining("3 outputs") },
  ]);
  expect([...misfits("head.weight", 3), ...misfits("ad.weight", 9)]).toEqual([]);
});

test.each([
  ["float32", Float32Array],
  ["float64", Float64Array],
])("counts %s as JavaScript does, however the bytes are cut into chunks", (dtype, Type) => {
  const value = fc.oneof({ arbitrary: fc.double(), weight: 30 }, fc.constantFrom(NaN, Infinity, -Infinity));
  const counts = (values, offset, size) => {
    const all = Type.from(values);
    const view = all.subarray(offset);
    const bytes = Buffer.from(all.buffer);
    const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) =>
      bytes.subarray(index * size, (index + 1) * size),
    );
    const tensor = newTensor("t", [view.length], dtype);
    scanValues(chunks, [{ tensor, offset }]);
    const count = (wanted) => view.filter((each) => Object.is(each, wanted)).length;
    expect(tensor.nonFinite).toEqual({ nan: count(NaN), positive: count(Infinity), negative: count(-Infinity) });
  };
  fc.assert(fc.property(fc.array(value, { maxLength: 40 }), fc.nat(3), fc.integer({ min: 1, max: 99 }), counts), {
    seed: 6,
  });
});
