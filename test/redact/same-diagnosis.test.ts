import { readFileSync } from "node:fs";
import { relative } from "node:path";
import { expect, test } from "vitest";
import { diagnose } from "../../src/index.js";
import { findLogs } from "../../src/sources/index.js";
import { redactLog } from "../../src/sources/redact-log.js";
import { essence, folderOfOneAge, LAB_RUNS } from "../sources/lab.js";

async function redacted(path) {
  let text = "";
  await redactLog(path, (part) => (text += part));
  return text;
}

test.each(LAB_RUNS)("%s gets the same diagnosis when it is redacted", async (run) => {
  const [plain, safe] = [{}, {}];
  for (const { name } of (await findLogs([run])).logs) {
    plain[relative(run, name)] = readFileSync(name);
    safe[relative(run, name)] = await redacted(name);
  }
  const [before, after] = [await diagnose([folderOfOneAge(plain)]), await diagnose([folderOfOneAge(safe)])];
  expect(essence(after)).toEqual(essence(before));
  expect(after.firstFault?.line).toBe(before.firstFault?.line);
  expect(after.firstFault?.host === null).toBe(before.firstFault?.host === null);
});
