import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { isDeepStrictEqual } from "node:util";
import { beforeAll, expect, test } from "vitest";
import { conclude, scanPlan } from "../../src/check/check.js";
import { reviewConfig } from "../../src/check/review-config.js";
import { toJson } from "../../src/config/values.js";
import { loadConfig } from "../../src/frameworks/load-config.js";
import { EXPRESSIONS, PROGRAMS } from "../python/cases.js";
import { folderWith } from "../support/folder.js";
import { mustRun } from "./support/commands.js";
import { pythonEnvironment } from "./support/environments.js";

let environment: Awaited<ReturnType<typeof pythonEnvironment>>;
beforeAll(async () => {
  environment = await pythonEnvironment("mmseg");
});

const python = (...args) => mustRun([environment.python, "-B", ...args], { env: environment.env });

test("the shipped configs resolve as in mmengine, and their only errors are missing data", async () => {
  const output = join(folderWith(), "configs.jsonl");
  await python(fileURLToPath(new URL("config/resolve_configs.py", import.meta.url)), output);
  const rows = readFileSync(output, "utf8").trim().split("\n");
  const [differing, falseAlarms] = [[], []];
  for (const { file, config: expected } of rows.map((row) => JSON.parse(row))) {
    const config = await loadConfig(file);
    if (!isDeepStrictEqual(toJson(config.root.value), expected)) differing.push(file);
    const review = await reviewConfig(config, { readsFiles: true });
    for (const { severity, cause, rule } of conclude(review, await scanPlan(review)).findings) {
      if (severity === "error" && cause !== "data.missing-file") falseAlarms.push(`${file}: ${rule}`);
    }
  }
  console.log(`${rows.length - differing.length} of ${rows.length} configs equal mmengine's result`);
  expect(rows.length).toBeGreaterThan(1500);
  expect(differing).toEqual([]);
  expect(falseAlarms).toEqual([]);
});

const BASE = "n = 19\nmodel = dict(head=dict(type='A', n=n, loss=dict(w=1)), stages=[dict(k=1), dict(k=2)])\n";

test.each([
  [
    "a lazy config",
    `from mmengine.config import read_base
from torch.optim import SGD
import torch.nn as nn
with read_base():
    from .base import *
model.merge(dict(head=dict(_delete_=True, type=nn.Linear), extra=dict(_delete_=True, k=1)))
model.update(head=dict(bias=False))
optimizer = dict(type=SGD)`,
    [],
  ],
  [
    "a loose config with options",
    `_base_ = ['base.py', 'mmseg::_base_/schedules/schedule_20k.py']
import os.path as osp
head = _base_.model.head
for stage in _base_.model.stages:
    if stage.k > 1:
        stage.update(name='{}-{{fileBasenameNoExtension}}'.format(stage.k))
head.loss.w *= 0.5
root = osp.join('{{$FIRSTFAULT_UNSET:data}}', f'{head.n:03d}')
model = dict(copy={{_base_.model.head}}, new=dict(_delete_=True))`,
    ["model.stages.0.k=(1,'a b',[2e3])", "model.head.loss=None", "a.b=FALSE"],
  ],
])("%s resolves as in mmengine", async (_name, text, cfgOptions) => {
  const file = join(folderWith({ "base.py": BASE, "run.py": text }), "run.py");
  const script = `import json, sys
from mmengine.config import Config, DictAction
config = Config.fromfile(sys.argv[1])
config.merge_from_dict({key: DictAction._parse_iterable(value) for key, value in (each.split("=") for each in sys.argv[2:])})
print(json.dumps(config.to_dict()))`;
  const expected = JSON.parse((await python("-c", script, file, ...cfgOptions)).trim().split("\n").at(-1));
  const before = process.env.PATH;
  process.env.PATH = environment.env.PATH;
  const config = await loadConfig(file, { cfgOptions }).finally(() => Object.assign(process.env, { PATH: before }));
  expect(toJson(config.root.value)).toEqual(expected);
});

test("Python agrees with the evaluator's cases", async () => {
  const cases = [...EXPRESSIONS.map(([source, value]) => [`x = ${source}`, value]), ...PROGRAMS];
  const script = `import json, sys
def result(source):
    scope = {}
    exec(source, scope)
    return repr(scope["x"])
print(json.dumps([result(source) for source in sys.argv[1:]]))`;
  expect(JSON.parse(await python("-c", script, ...cases.map(([source]) => source)))).toEqual(
    cases.map(([, value]) => value),
  );
});
