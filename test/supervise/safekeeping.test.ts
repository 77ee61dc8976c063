import { mkdirSync, readdirSync, rmSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Safekeeping } from "../../src/supervise/resume/safekeeping.js";
import { folderWith } from "../support/folder.js";

const LARGE = 3 * 2 ** 30;

function project() {
  const cwd = folderWith({
    "out/checkpoint-20/weights": "",
    "out/checkpoint-20/state.json": "{}",
    "out/best.pt": "best",
  });
  mkdirSync(join(cwd, "run/attempt-2"), { recursive: true });
  return (path) => join(cwd, path);
}

test("a folder too large to copy survives its deletion, with its time", async () => {
  const at = project();
  truncateSync(at("out/checkpoint-20/weights"), LARGE);
  const before = statSync(at("out/checkpoint-20")).mtimeMs;
  const keeping = await Safekeeping.of(at("out/checkpoint-20"), [at("out/best.pt")], () => false, at("run"));
  rmSync(at("out"), { recursive: true });
  expect(await keeping.restore(at("run/attempt-2"))).toHaveLength(2);
  expect(statSync(at("out/checkpoint-20/weights"))).toMatchObject({ size: LARGE, nlink: 1 });
  expect(statSync(at("out/checkpoint-20")).mtimeMs).toBeCloseTo(before, 1);
  expect(readdirSync(at("run"))).toEqual(["attempt-2"]);
});

test("what a killed wrapper held is let go by the next, unless it is the only copy", async () => {
  const at = project();
  const hold = () => Safekeeping.of(at("out/best.pt"), [], () => true, at("run"));
  const manifests = () => readdirSync(at("run")).filter((name) => name.endsWith(".json"));
  await hold();
  await hold();
  expect(manifests()).toHaveLength(1);
  rmSync(at("out/best.pt"));
  writeFileSync(at("out/best.pt"), "other");
  await hold();
  expect(manifests()).toHaveLength(2);
});
