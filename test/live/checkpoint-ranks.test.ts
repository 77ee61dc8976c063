import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { check } from "../../src/check/check.js";
import { folderWith } from "../support/folder.js";
import { mustRun } from "./support/commands.js";
import { pythonEnvironment } from "./support/environments.js";

test("what PyTorch saves without collectives is sound, and each rank's part is read", async () => {
  const { python, env } = await pythonEnvironment("torch");
  const cwd = folderWith();
  const script = fileURLToPath(new URL("checkpoints/save_ranks.py", import.meta.url));
  await mustRun([python, script], { cwd, env: { ...env, GLOO_SOCKET_IFNAME: "lo" } });
  const findingsIn = async (name) => (await check([join(cwd, name)])).findings;
  expect(readdirSync(join(cwd, "own"))).toEqual(["__0.metadata", "__0_0.distcp", "__1.metadata", "__1_0.distcp"]);
  expect(await findingsIn("own")).toEqual([]);
  expect(await findingsIn("own-nan")).toMatchObject([
    { rule: "checkpoint-nan", examples: [{ file: join(cwd, "own-nan/__1_0.distcp") }] },
  ]);
  rmSync(join(cwd, "own/__1.metadata"));
  expect((await findingsIn("own"))[0]).toMatchObject({ message: "__1.metadata is missing" });
});
