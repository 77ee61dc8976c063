// Files that hold more than one plane: TIFF pages, animated PNGs and volumes.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mendMasks } from "../../src/dataset/mend/mend.js";
import { folderWith } from "../support/folder.js";
import { anyPng, check, details, npy, rules, setting, TRAIN, tiff } from "./support.js";

const [GOOD, BAD] = [[[0, 1]], [[9, 1]]];

function masks(files, spec = {}) {
  const listing = { kind: "bare", path: folderWith(files) };
  return check({ ...TRAIN, kind: "masks", classes: setting(2), ignoreIndex: 255, listing, ...spec });
}

test("every page is counted, and a file once", async () => {
  const result = await masks({ "a.tif": tiff([GOOD, GOOD, BAD, BAD]) });
  expect(result.masks).toEqual({ files: 1, pixels: { 0: 2, 1: 4, 9: 2 } });
  expect(details(result, "mask-value-out-of-range")).toEqual(["9 at x=0, y=0 on page 3"]);
});

test("a smaller copy of a page is no page", async () => {
  expect(rules(await masks({ "a.tif": tiff([GOOD, [[7]]], [0, 1]) }))).toEqual({});
});

test("a file that is cut within a later page is damaged", async () => {
  expect(rules(await masks({ "a.tif": tiff([GOOD, GOOD]).subarray(0, -1) }))).toEqual({
    "label-file-damaged": "error",
  });
});

test("pages that lead back to the first come to an end", async () => {
  const looped = tiff([GOOD, GOOD]);
  looped.writeUInt32LE(8, looped.length - 6);
  expect((await masks({ "a.tif": looped })).masks.pixels).toEqual({ 0: 2, 1: 2 });
});

test("pages that the loader never opens are a warning, and prove no crash", async () => {
  const result = await masks({ "a.tif": tiff([GOOD, BAD]) }, { loadsFirstPage: true });
  expect([rules(result), result.crashing]).toEqual([{ "mask-pages-unused": "warning" }, []]);
});

test.each([false, true])("a value in a volume is placed by its slice (Fortran order: %s)", async (fortran) => {
  const volume = new Uint8Array(5 * 6 * 7);
  volume[fortran ? 3 + 5 * (2 + 6 * 4) : (3 * 6 + 2) * 7 + 4] = 9;
  const result = await masks({ "a.npy": npy(volume, "|u1", [5, 6, 7], fortran) });
  expect(details(result, "mask-value-out-of-range")).toEqual(["9 at x=4, y=2 in slice 3"]);
});

test.each([
  ["a.tif", tiff(Array(5).fill(GOOD)), "5 pages"],
  ["a.npy", npy(new Uint8Array(5 * 16 * 16), "|u1", [5, 16, 16]), "an array of shape (5, 16, 16)"],
  ["a.npy", npy(new Uint8Array(16 * 16 * 2), "|u1", [16, 16, 2]), "an array of shape (16, 16, 2)"],
  ["a.npy", npy(new Float32Array(16 * 16 * 3).fill(0.5), "<f4", [16, 16, 3]), "an array of shape (16, 16, 3)"],
  ["a.npy", npy(new Uint8Array(9), "|u1", [9]), "an array of shape (9)"],
  ["a.png", anyPng({ rows: [[[1, 1, 1]]], depth: 16, colourType: 2 }), "16 bits in each colour channel"],
])("fix masks refuses %s (%#), which would lose something", async (name, content, what) => {
  const root = folderWith({ [`in/${name}`]: content, "in/b.tif": tiff([GOOD]) });
  await expect(mendMasks(join(root, "in"), { out: join(root, "out") })).rejects.toThrow(`${name}: holds ${what}`);
  expect(existsSync(join(root, "out"))).toBe(false);
});
