import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, expect, test } from "vitest";
import { probeImage } from "../../src/dataset/images/probe.js";
import { mendMasks } from "../../src/dataset/mend/mend.js";
import { check, details, setting, TRAIN } from "../dataset/support.js";
import { folderWith } from "../support/folder.js";
import { decodeMask } from "../support/mask-pixels.js";
import { mustRun } from "./support/commands.js";
import { pythonEnvironment } from "./support/environments.js";

let environment = null;
beforeAll(async () => {
  environment = await pythonEnvironment("torch");
});

async function writtenBy(script) {
  const folder = folderWith();
  const path = fileURLToPath(new URL(`dataset/${script}`, import.meta.url));
  await mustRun([environment.python, path, folder], { env: environment.env });
  return { folder, ...JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")) };
}

const checkMask = (path) =>
  check({
    ...TRAIN,
    kind: "masks",
    classes: null,
    ignoreIndex: 255,
    listing: { kind: "bare", path },
  });

test("masks read as Pillow reads them, and images as OpenCV turns them", async () => {
  const { folder, pixels, outcomes, sizes } = await writtenBy("write_masks.py");
  expect(Object.keys(pixels).length).toBeGreaterThan(250);
  for (const [name, expected] of Object.entries(pixels)) {
    const result = await checkMask(join(folder, name));
    if (/\.gif$|-1-fax/.test(name)) {
      expect.soft(result.unread, name).toBe(1);
      continue;
    }
    const { values = [], channels } = await decodeMask(join(folder, name)).catch((error) => ({
      channels: error.message,
    }));
    const furthest = expected.reduce((most, value, at) => Math.max(most, Math.abs(value - values[at])), 0);
    // JPEG decoders may round differently.
    expect.soft(furthest, `${name} ${channels}`).toBeLessThanOrEqual(name.endsWith(".jpg") ? 2 : 0);
    if (channels !== 1 || name.endsWith(".jpg")) continue;
    const counts = {};
    for (const value of expected) counts[value] = (counts[value] ?? 0) + 1;
    expect.soft(result.masks.pixels, name).toEqual(counts);
  }
  const { masks: sound } = await checkMask(join(folder, Object.keys(outcomes).at(-1)));
  const forgiven = [];
  for (const [name, outcome] of Object.entries(outcomes)) {
    const { masks } = await checkMask(join(folder, name));
    if (outcome === "right") expect.soft(masks, name).toEqual(sound);
    if (masks && outcome === "refused") forgiven.push(name);
  }
  // Pillow also fails on a stream that stops right after its last pixel, which one cut and one flip bring about.
  expect(forgiven.length).toBeLessThanOrEqual(2);
  for (const [name, [width, height]] of Object.entries(sizes)) {
    expect.soft(await probeImage(join(folder, name)), name).toMatchObject({ width, height });
  }
});

test("every page of a TIFF reads as Pillow reads it, and fix masks drops none", async () => {
  const { folder, counts } = await writtenBy("write_pages.py");
  expect(Object.keys(counts)).toHaveLength(13);
  for (const [name, expected] of Object.entries(counts)) {
    expect.soft((await checkMask(join(folder, name))).masks?.pixels, name).toEqual(expected);
  }
  expect((await checkMask(join(folder, "animated.png"))).unread).toBe(1);
  const mended = mendMasks(folder, { out: join(folderWith(), "out") });
  await expect(mended).rejects.toThrow(/animated.png: holds 5 frames.*big.tif: holds 5 pages/s);
});

test("labels, infos and tokenizers are judged as their libraries judge them", async () => {
  const { folder, dropped, rows } = await writtenBy("write_labels.py");
  const yolo = await check({
    ...TRAIN,
    kind: "yolo",
    classes: setting(2),
    listing: { kind: "images", sources: [join(folder, "images")] },
  });
  const errors = yolo.findings.filter(({ severity }) => severity === "error");
  expect(errors.flatMap(({ examples }) => examples.map(({ file }) => file)).sort()).toEqual(dropped);

  const points = await check({
    ...TRAIN,
    kind: "points",
    infoFile: join(folder, "infos.pkl"),
    root: folder,
    dimensions: setting(5),
    classNames: null,
  });
  expect(points.findings).toMatchObject([
    { rule: "box-3d-degenerate", examples: [{ detail: expect.stringMatching(/^bus/) }] },
  ]);

  const unknown = { embeddingRows: null, positions: null, sequenceLength: null };
  const model = await check({ ...TRAIN, kind: "language-model", folder, vocabSize: setting(rows), ...unknown });
  expect(details(model, "token-id-out-of-range")).toEqual([`"[PAD]" has id ${rows}`]);
});
