import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { writeArrayBuffer } from "geotiff";
import { expect, test } from "vitest";
import { findings, merge, scan } from "../../src/dataset/index.js";
import { defaultJobs } from "../../src/jobs.js";
import { folderWith } from "../support/folder.js";
import { blankJpeg, check, colourPng, greyPng, pickled, rules, setting, TRAIN } from "./support.js";

const TIFF = Buffer.from(writeArrayBuffer(Uint8Array.of(1, 7), { width: 2, height: 1 }));
const MASKS = [
  greyPng([[0, 1]]),
  greyPng([[0, 255]]),
  greyPng([[38, 2]]),
  colourPng([[[1, 2, 3]]]),
  "",
  "GIF89a",
  TIFF,
];
const IMAGES = [blankJpeg(2, 1), blankJpeg(16, 16), "cut"];
const LABELS = ["0 .5 .5 .1 .1", "7 .5 .5 .1 .1\n1 3 3 3 3", "x", ""];

/** A split of every kind that has many items. Each number picks one sample's faults. */
function splitsOf(picks) {
  const files = {};
  picks.forEach((pick, n) => {
    if (pick % 11 !== 0) files[`images/${n}.jpg`] = IMAGES[pick % 3];
    if (pick % 13 !== 0) files[`ann/${n}.png`] = MASKS[pick % 7];
    files[`labels/${n}.txt`] = LABELS[pick % 4];
    files[`xml/${n}.xml`] =
      `<annotation><object><name>${["constructor", "__proto__", "7"][pick % 3]}</name></object></annotation>`;
    files[`bin/${n}.bin`] = Buffer.alloc(pick % 20);
  });
  files["infos.pkl"] = pickled(picks.map((_, n) => ({ lidar_path: `bin/${n}.bin` })));
  files["coco.json"] = JSON.stringify({
    images: picks.map((_, id) => ({ id, file_name: `${id}.jpg`, width: 16, height: 16 })),
    annotations: picks.map((pick, n) => ({
      id: pick,
      image_id: n,
      category_id: pick % 2,
      bbox: [0, 0, pick % 5, 2],
      area: 1,
    })),
    categories: [{ id: 1, name: "cat" }],
  });
  const root = folderWith(files);
  const imageDir = join(root, "images");
  const listing = { kind: "folders", imageDir, imageSuffix: ".jpg", maskDir: join(root, "ann"), maskSuffix: ".png" };
  return [
    { kind: "masks", castsToByte: true, ignoreIndex: 255, listing },
    { kind: "yolo", listing: { kind: "images", sources: [imageDir] } },
    { kind: "coco", file: join(root, "coco.json"), imageDir },
    { kind: "voc", annotations: join(root, "xml"), imageDir },
    { kind: "points", infoFile: join(root, "infos.pkl"), root, dimensions: setting(2) },
  ].map((spec) => ({ ...TRAIN, classes: setting(3), classNames: spec.kind === "masks" ? undefined : null, ...spec }));
}

const throughJson = (value) => JSON.parse(JSON.stringify(value));
const MANY = Array.from({ length: 70 }, (_, n) => n * 5 + 1);

test("shards merged in any order give exactly the single run", async () => {
  const order = fc
    .integer({ min: 1, max: 7 })
    .chain((count) => fc.shuffledSubarray([...Array(count).keys()], { minLength: count }));
  await fc.assert(
    fc.asyncProperty(
      fc.array(fc.nat(500), { maxLength: 30, size: "max" }),
      order,
      fc.constantFrom(0, 2, Infinity),
      async (picks, indices, exampleLimit) => {
        for (const spec of splitsOf(picks)) {
          const whole = await scan(spec, { jobs: 1, exampleLimit });
          const scanShard = (index) =>
            scan(throughJson(spec), { jobs: 1, exampleLimit, shard: { index, count: indices.length } });
          const merged = merge(throughJson(await Promise.all(indices.map(scanShard))));
          expect(JSON.stringify(merged)).toBe(JSON.stringify(whole));
          expect(findings(spec, merged)).toEqual(findings(spec, whole));
        }
      },
    ),
    { seed: 5, numRuns: 15 },
  );
});

test("threads change nothing, alone or within shards, and progress reaches the total", async () => {
  for (const spec of splitsOf(MANY)) {
    const whole = JSON.stringify(await scan(spec, { jobs: 1, exampleLimit: 3 }));
    const progress = [];
    const threaded = await scan(spec, { jobs: 3, exampleLimit: 3, onProgress: (...step) => progress.push(step) });
    const halves = [0, 1].map((index) => scan(spec, { jobs: index + 1, exampleLimit: 3, shard: { index, count: 2 } }));
    expect([JSON.stringify(threaded), JSON.stringify(merge(await Promise.all(halves)))]).toEqual([whole, whole]);
    expect(progress.at(-1)).toEqual([threaded.planned, threaded.planned]);
  }
});

test("a long scan with one job, which runs on a thread, misses nothing", async () => {
  const path = folderWith(Object.fromEntries(Array.from({ length: 1001 }, (_, n) => [`${n}.png`, MASKS[0]])));
  const spec = { ...TRAIN, kind: "masks", classes: setting(2), ignoreIndex: 255 };
  const result = await check({ ...spec, listing: { kind: "bare", path } }, { jobs: 1 });
  expect(result).toMatchObject({ complete: true, masks: { files: 1001, pixels: { 0: 1001, 1: 1001 } } });
});

test("a lost shard is never clean, and shards of a changed dataset do not merge", async () => {
  const path = folderWith({ "a.png": MASKS[0], "b.png": MASKS[2] });
  const spec = {
    ...TRAIN,
    kind: "masks",
    classes: setting(2),
    ignoreIndex: 255,
    listing: { kind: "bare", path },
  };
  const first = await scan(spec, { shard: { index: 0, count: 2 } });
  expect([rules(findings(spec, first)), findings(spec, first).complete]).toEqual([
    { "scan-incomplete": "error" },
    false,
  ]);
  writeFileSync(join(path, "c.png"), MASKS[0]);
  const second = await scan(spec, { shard: { index: 1, count: 2 } });
  expect(() => merge([first, second])).toThrow(/the dataset changed/);
});

test.each([
  [{}, 64, 4],
  [{}, 2, 2],
  [{ SLURM_CPUS_PER_TASK: "16", SLURM_CPUS_ON_NODE: "32" }, 64, 16],
  [{ SLURM_CPUS_ON_NODE: "1" }, 64, 1],
])("with %j on %d CPUs there are %d threads", (env, cpus, expected) => {
  expect(defaultJobs(env, cpus)).toBe(expected);
});
