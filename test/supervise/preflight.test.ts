import { expect, test } from "vitest";
import { png } from "../check/project.js";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

const run = (files) => firstfault(["run", "--check", "masks", "--", "echo", "started"], { cwd: folderWith(files) });

test("--check says what it could not check", () => {
  const { status, stdout, stderr } = run({ "masks/a.png": png([0, 1, 9]) });
  expect([status, stdout]).toEqual([0, "started\n"]);
  expect(stderr).toMatch(/class-count-unknown.*no error in what could be checked of masks/s);
});

test("--check starts nothing when nothing could be checked", () => {
  const { status, stdout, stderr } = run({ "masks/a.gif": "GIF89a" });
  expect([status, stdout, stderr]).toEqual([2, "", expect.stringContaining("nothing could be checked")]);
});
