// Real clashes between real releases. Each job is run, the first line of advice is followed to the letter, and it runs.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { firstfault } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { overlayOn, type PythonEnvironment, pythonEnvironment } from "./support/environments.js";

interface Clash {
  name: string;
  /** They hide the environment's own. */
  installed: string[];
  script: string;
  because: RegExp;
  firstLine: RegExp;
}

const CLASHES: Clash[] = [
  {
    name: "a library imports what another has removed",
    installed: ["diffusers==0.27.2", "huggingface-hub==0.26.5", "importlib-metadata==8.5.0", "zipp==3.21.0"],
    script:
      "import os\nos.environ.update(USE_TORCH='0', USE_TF='1')\nfrom diffusers.utils import dynamic_modules_utils\n",
    because: /huggingface-hub removed `huggingface_hub.cached_download` in 0\.26, and 0\.26\.5 is installed/,
    firstLine: /install 'huggingface-hub<0\.26'/,
  },
  {
    name: "the script needs a newer release",
    installed: ["huggingface-hub==0.20.3"],
    script: "from huggingface_hub import split_torch_state_dict_into_shards\n",
    because: /since 0\.21, and 0\.20\.3 is installed/,
    firstLine: /install 'huggingface-hub>=0\.21,<1\.0'/,
  },
  {
    name: "a module has gone",
    installed: [],
    script: "import pkg_resources\n",
    because: /setuptools removed `pkg_resources` in 82/,
    firstLine: /install 'setuptools<82\.0'/,
  },
  {
    name: "an alias has gone",
    installed: [],
    script: "from PIL import Image\nImage.new('L', (8, 8)).resize((4, 4), Image.ANTIALIAS)\n",
    because: /pillow removed `PIL.Image.ANTIALIAS` in 10\.0/,
    firstLine: /^in train\.py:2, write `Image.LANCZOS` for `Image.ANTIALIAS`$/,
  },
  {
    name: "a keyword was renamed",
    installed: [],
    script:
      "from transformers import TrainingArguments\nTrainingArguments('out', use_cpu=True, evaluation_strategy='no')\n",
    because: /removed `TrainingArguments\(evaluation_strategy=\.\.\.\)` in 4\.51/,
    firstLine: /^in train\.py:2, write `eval_strategy` for `evaluation_strategy`$/,
  },
  {
    name: "a name has moved in a package that the table does not cover",
    installed: [],
    script: "from rich.console import Table\nTable()\n",
    because: /the installed rich [\d.]+ has no `rich.console.Table`/,
    firstLine: /`from rich.table import Table`$/,
  },
  {
    name: "an override lacks a new argument",
    installed: [],
    script: `import torch
from transformers import Trainer, TrainingArguments
class Regression(Trainer):
    def compute_loss(self, model, inputs, return_outputs=False):
        return model(inputs["input"]).square().mean()
arguments = TrainingArguments("out", use_cpu=True, max_steps=1, report_to="none", save_strategy="no")
Regression(torch.nn.Linear(2, 1), arguments, train_dataset=[{"input": torch.ones(2)}] * 8).train()
`,
    because: /transformers has passed `num_items_in_batch` since 4\.46/,
    firstLine: /^add `num_items_in_batch=None` to the parameters of `Regression.compute_loss`$/,
  },
];

let environment: PythonEnvironment;

beforeAll(async () => {
  environment = await pythonEnvironment("torch");
});

function edited(script: string, advice: string): string {
  const [, now, old] = /write `(.+)` for `(.+)`/.exec(advice) ?? [];
  const [, statement, name] = /`(from \S+ import (\w+))`/.exec(advice) ?? [];
  const [, parameter, method] = /add `(.+)` to the parameters of `.*\.(\w+)`/.exec(advice) ?? [];
  if (old) return script.replace(old, now);
  if (name) return script.replace(new RegExp(`from \\S+ import ${name}`), statement);
  return script.replace(new RegExp(`(def ${method}\\(.*)\\):`), `$1, ${parameter}):`);
}

test.each(CLASHES)("the first line of advice cures it: $name", async ({ installed, script, because, firstLine }) => {
  const cwd = folderWith({ "train.py": script });
  const overlays = installed.length > 0 ? [await overlayOn(environment, "clash", installed)] : [];
  const env = () => ({ ...environment.env, PYTHONPATH: overlays.join(":") });

  const crashed = firstfault(["run", "--", environment.python, "train.py"], { cwd, env: env() });
  expect(crashed.status, crashed.stderr).toBe(1);
  const [cause] = firstfault(["diagnose", ".firstfault", "--python", environment.bin.replace(/bin$/, ""), "--json"], {
    cwd,
    env: env(),
  }).json().causes;
  expect(cause.id).toBe("env.package-version");
  expect(cause.because[0]).toMatch(because);
  expect(cause.fix[0]).toMatch(firstLine);
  expect(crashed.stderr.replace(/\s+/g, " "), "`run` says the same without being asked").toContain(cause.fix[0]);

  const requirement = /pip install '(.+?)'/.exec(cause.fix[0])?.[1];
  if (requirement) overlays.unshift(await overlayOn(environment, "cure", [requirement]));
  else writeFileSync(join(cwd, "train.py"), edited(readFileSync(join(cwd, "train.py"), "utf8"), cause.fix[0]));
  const cured = spawnSync(environment.python, ["train.py"], { cwd, env: env(), encoding: "utf8" });
  expect(cured.status, cured.stderr).toBe(0);
});
