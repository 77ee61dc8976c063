import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { folderWith } from "../support/folder.js";
import {
  anyPng,
  blankJpeg,
  blankPng,
  check,
  colourPng,
  details,
  finding,
  greyPng,
  npy,
  rules,
  setting,
  TRAIN,
} from "./support.js";

const BASE = {
  ...TRAIN,
  kind: "masks",
  castsToByte: true,
  reduceZeroLabel: false,
  classes: setting(3),
  ignoreIndex: 255,
};
const GOOD = greyPng([[0, 1, 2, 255]]);
const IMAGE = blankJpeg(4, 1);

const bare = (files, spec = {}, options = {}) =>
  check({ ...BASE, listing: { kind: "bare", path: folderWith(files) }, ...spec }, options);
const holding = (values, spec = {}) => bare({ "a.png": greyPng([values]) }, spec);

function paired(files, spec = {}, stemFile = "") {
  const root = folderWith(files);
  const listing = {
    kind: "folders",
    imageDir: join(root, "img"),
    imageSuffix: ".jpg",
    maskDir: join(root, "ann"),
    maskSuffix: ".png",
  };
  return check({ ...BASE, listing: stemFile ? { ...listing, stemFile: join(root, stemFile) } : listing, ...spec });
}

describe("values", () => {
  test("sound masks are counted and raise nothing", async () => {
    const palette = anyPng({ rows: [[[2], [2]]], colourType: 3 });
    expect(await bare({ "a.png": GOOD, "deep/b.PNG": palette, "._a.png": "junk", "notes.txt": "" })).toMatchObject({
      findings: [],
      complete: true,
      masks: { files: 2, pixels: { 0: 1, 1: 1, 2: 3, 255: 1 } },
    });
  });

  test("one out of range is reported with its file, its pixel and the config's line", async () => {
    const result = await bare({
      "a.png": GOOD,
      "b.png": greyPng([
        [0, 0],
        [0, 38],
      ]),
    });
    expect(result.findings).toMatchObject([
      {
        rule: "mask-value-out-of-range",
        severity: "error",
        cause: "data.label-out-of-range",
        message:
          "1 of 2 masks in the train split holds values that have no class (38); num_classes is 3, set in config.py:14",
        examples: [{ file: expect.stringMatching(/b\.png$/), line: null, detail: "38 at x=1, y=1" }],
      },
    ]);
    expect(result.crashing).toEqual(["mask-value-out-of-range"]);
  });

  test.each([
    ["in validation", { role: "val" }, "error", true],
    ["under a loss that clamps", { lossClampsLabels: true }, "error", true],
    ["behind a custom transform", { customTransform: "Remap" }, "warning", false],
    ["with an unknown ignore_index", { ignoreIndex: null }, "warning", false],
  ])("%s it is not taken to crash", async (_, spec, severity, complete) => {
    const result = await holding([0, 1, 2, 3], spec);
    expect([rules(result), result.crashing, result.complete]).toEqual([
      { "mask-value-out-of-range": severity },
      [],
      complete,
    ]);
  });

  test.each([
    [[0, 1, 2, 3, 255], { reduceZeroLabel: true }, {}],
    [[0, 1, 2, 3, 4], { reduceZeroLabel: true }, { "mask-value-out-of-range": "error" }],
    [[0, 1], { reduceZeroLabel: true, classes: setting(2) }, { "reduce-zero-leaves-one-class": "error" }],
    [[0, 1, 7, 9], { labelMap: { 7: 2, 9: 255 } }, {}],
    [[0, 1, 2, 255], { ignoreIndex: 0 }, { "mask-value-out-of-range": "error" }],
    [[0, 1, 2, 99], { ignoreIndex: 99 }, {}],
    [[0, 2], {}, { "class-never-occurs": "warning" }],
    [[0, 2], { role: "val" }, { "class-never-occurs": "note" }],
    [[0, 38], { classes: null }, { "class-count-unknown": "note" }],
    [[0, 255], { classes: setting(2) }, { "mask-only-0-and-255": "error" }],
    [[0, 255], { classes: setting(2), labelMap: { 255: 1 } }, {}],
    [[0, 1, 255], { classes: setting(2) }, {}],
  ])("%j with %j gives %j", async (values, spec, expected) => {
    expect(rules(await holding(values, spec))).toEqual(expected);
  });

  test("0/255 masks crash nothing, and are normal beside masks with classes", async () => {
    expect((await holding([0, 255])).crashing).toEqual([]);
    const files = { "a.png": greyPng([[0, 255]]), "b.png": greyPng([[0, 1]]) };
    expect(rules(await bare({ ...files, "c.png": GOOD }))).toEqual({});
    expect(rules(await bare(files, { classes: setting(2) }))).toEqual({ "mask-only-0-and-255": "warning" });
  });

  test("16-bit values wrap only where the framework casts them", async () => {
    const files = { "a.png": anyPng({ rows: [[[0], [257], [2], [65535]]], depth: 16 }) };
    expect(rules(await bare(files))).toEqual({ "mask-value-wraps": "error" });
    expect(finding(await bare(files, { castsToByte: false }), "mask-value-out-of-range").message).toContain(
      "(257, 65535)",
    );
  });

  test("fractions and NaN are not labels", async () => {
    const result = await bare({
      "a.npy": npy(Float32Array.of(0, 0.5), "<f4", [1, 2]),
      "b.npy": npy(Float32Array.of(NaN), "<f4", [1, 1]),
    });
    expect(details(result, "mask-not-labels")).toEqual(["0.5 at x=1, y=0", "NaN at x=0, y=0"]);
  });
});

describe("encodings", () => {
  test("channels are a fault of shape, even when they are equal", async () => {
    const result = await bare({
      "a.png": colourPng([[[1, 1, 1]]]),
      "b.png": colourPng([
        [
          [9, 0, 0, 255],
          [0, 9, 0, 255],
        ],
      ]),
    });
    expect(result).toMatchObject({
      findings: [{ rule: "mask-has-channels", cause: "data.shape-mismatch" }],
      complete: false,
    });
    expect(details(result, "mask-has-channels")).toEqual(["RGB with equal channels", "RGBA, 2 colours"]);
  });

  test("OpenCV turns a palette into channels, and one bit into 255", async () => {
    const files = { "a.png": anyPng({ rows: [[[2]]], colourType: 3 }), "b.png": anyPng({ rows: [[[1]]], depth: 1 }) };
    const result = await bare(files, { decodedByOpenCv: true });
    expect([finding(result, "mask-has-channels").count, result.masks.pixels]).toEqual([1, { 255: 1 }]);
  });

  test("a JPEG is found under any name", async () => {
    expect(rules(await bare({ "a.png": IMAGE }))).toMatchObject({ "mask-is-jpeg": "error" });
  });

  test("a bad file stops nothing, and an unread one is never clean", async () => {
    const result = await bare({ "a.png": GOOD.subarray(0, 45), "b.gif": "GIF89a", "c.nii.gz": "\x1f", "d.png": GOOD });
    expect(rules(result)).toEqual({ "label-file-damaged": "error", "labels-not-checked": "warning" });
    expect(result).toMatchObject({ complete: false, unread: 2, masks: { files: 1 } });
  });

  test("links are followed, but not round a loop", async () => {
    const path = folderWith({ "a.png": GOOD });
    symlinkSync(path, join(path, "loop"));
    symlinkSync(folderWith({ "b.png": GOOD }), join(path, "more"));
    symlinkSync("gone.png", join(path, "c.png"));
    const result = await check({ ...BASE, listing: { kind: "bare", path } });
    expect([result.masks.files, rules(result)]).toEqual([2, { "label-file-missing": "error" }]);
  });

  test("examples are limited, and counts are not", async () => {
    const files = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`${n}.png`, greyPng([[0, 1, 2, 9]])]));
    const shown = async (exampleLimit) =>
      (await bare(files, {}, { exampleLimit })).findings.map(({ count, examples }) => [count, examples.length]);
    expect([await shown(2), await shown(Infinity)]).toEqual([[[30, 2]], [[30, 30]]]);
  });
});

describe("pairs in folders", () => {
  const PAIR = { "img/a.jpg": IMAGE, "ann/a.png": GOOD };

  test("a missing mask is an error with a hint; a spare one is harmless and is not read", async () => {
    const result = await paired({ ...PAIR, "img/b.jpg": IMAGE, "ann/b.PNG": GOOD, "ann/c.png": greyPng([[77]]) });
    expect(rules(result)).toEqual({ "label-file-missing": "error", "mask-without-image": "note" });
    expect(details(result, "label-file-missing")).toEqual(["there is b.PNG"]);
  });

  test("hidden folders are entered, as mmcv enters them", async () => {
    const result = await paired({ ...PAIR, "img/.ipynb_checkpoints/a-checkpoint.jpg": IMAGE, "img/._a.jpg": "" });
    expect(result.findings).toMatchObject([{ rule: "label-file-missing", count: 1 }]);
  });

  test("a wrong suffix or folder is one finding", async () => {
    expect(details(await paired({ "img/a.JPG": IMAGE, "ann/a.png": GOOD }), "dataset-empty")).toEqual([
      "no name ends in .jpg; there are .JPG files",
    ]);
    expect(rules(await paired({ "img/a.jpg": IMAGE }))).toEqual({ "dataset-path-missing": "error" });
  });

  test.each([
    ["another scale before a resize", blankJpeg(8, 2), { resizesBoth: true }, { "mask-scale-differs": "note" }],
    ["another shape before a resize", blankJpeg(8, 8), { resizesBoth: true }, { "mask-size-mismatch": "warning" }],
    ["another scale in validation", blankJpeg(8, 2), { role: "val" }, { "mask-size-mismatch": "error" }],
    ["another scale without a resize", blankJpeg(8, 2), {}, { "mask-size-mismatch": "error" }],
    ["stacked planes", blankJpeg(2, 1), { multiLabel: true }, {}],
    ["an image that EXIF turns away", blankJpeg(4, 1, 6), {}, { "mask-rotated-by-exif": "error" }],
    ["an image that EXIF turns to fit", blankJpeg(1, 4, 8), {}, {}],
    ["a truncated image", IMAGE.subarray(0, -3), {}, { "image-damaged": "error" }],
    ["a PNG under a JPEG's name", blankPng(4, 1), {}, {}],
  ])("%s", async (_, image, spec, expected) => {
    expect(rules(await paired({ ...PAIR, "img/a.jpg": image }, spec))).toEqual(expected);
  });

  test("a split file picks its samples, and a blank line in it is a missing file to the framework", async () => {
    const files = { ...PAIR, "img/b.jpg": "" };
    expect(rules(await paired({ ...files, "s.txt": "a\r\n" }, {}, "s.txt"))).toEqual({});
    const result = await paired({ ...files, "s.txt": "a\n\n" }, {}, "s.txt");
    expect(result.findings).toMatchObject([{ rule: "list-line-malformed", examples: [{ line: 2 }] }]);
  });
});

describe("PaddleSeg's lists", () => {
  const LINE = "img/a.jpg ann/a.png";

  test.each([
    ["LF", `${LINE}\n`, {}],
    ["CRLF and a trailing space", `${LINE} \r\n`, {}],
    ["no last newline", LINE, {}],
    ["a byte-order mark", `\ufeff${LINE}\n`, { "list-encoding": "error" }],
    ["UTF-16", Buffer.from(`\ufeff${LINE}\r\n`, "utf16le"), { "list-encoding": "error" }],
    ["a blank line", `${LINE}\n\n`, { "list-line-malformed": "error" }],
    ["a tab", LINE.replace(" ", "\t"), { "list-line-malformed": "error" }],
    ["two spaces", LINE.replace(" ", "  "), { "list-line-malformed": "error" }],
    ["a space in a name", `${LINE}\nmy a.jpg a.png`, { "list-line-malformed": "error" }],
    ["backslashes", LINE.replaceAll("/", "\\"), { "list-has-backslashes": "error" }],
    ["GBK", Buffer.from("\xd6\xd0.jpg ann/a.png", "latin1"), { "list-encoding-unportable": "warning" }],
  ])("with %s the mask is still read", async (_, list, expected) => {
    const root = folderWith({ "img/a.jpg": IMAGE, "中.jpg": IMAGE, "ann/a.png": GOOD, "train.txt": list });
    const listing = { kind: "list", file: join(root, "train.txt"), root, separator: " " };
    const result = await check({ ...BASE, listing });
    expect([rules(result), result.masks.files]).toEqual([expected, 1]);
  });
});
