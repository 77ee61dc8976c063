// `diagnose` is built twice: precompiled for the Node that built it, and among the modules that any Node loads.
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { png } from "../check/project.js";
import { BIN, firstfaultAlone } from "../support/cli.js";
import { folderWith } from "../support/folder.js";

const LAB = "test/fixtures/lab";
const DIST = join(BIN, "..");

function expectAlike(args) {
  const modules = spawnSync(process.execPath, [join(DIST, "main.js"), "diagnose", ...args], { encoding: "utf8" });
  const { status, stdout, stderr } = modules;
  expect(firstfaultAlone(["diagnose", ...args])).toMatchObject({ status, stdout, stderr });
  expect(stderr).not.toContain("internal error");
  return stdout;
}

/** For each script that a diagnosis loads, whether V8 took the code that the build saved. */
function acceptedFor(path) {
  const spy = `const vm = require("node:vm");
    vm.Script = class extends vm.Script {
      constructor(source, options) {
        super(source, options);
        console.error(require("node:path").basename(options.filename), !this.cachedDataRejected);
      }
    };`;
  const args = ["--require", join(folderWith({ "spy.cjs": spy }), "spy.cjs"), BIN, "diagnose", path];
  return spawnSync(process.execPath, args, { encoding: "utf8" }).stderr.trim().split("\n");
}

test.each(["torch-label", "torch-absent-package", "torchrun-label", "hf-healthy"])(
  "%s needs only the first script",
  (scenario) => {
    expect(acceptedFor(`${LAB}/${scenario}/train.log`)).toEqual(["diagnose.cjs true"]);
  },
);

test.each([
  ["a short log", "mmseg-mask-value/train.log"],
  ["long logs", "mmseg-mask-value"],
])("V8 accepts the second script after it was tuned for %s", (_, path) => {
  expect(acceptedFor(`${LAB}/${path}`)).toEqual(["diagnose.cjs true", "diagnose-rest.cjs true"]);
});

test("both say the same of every recorded run", () => {
  expect(JSON.parse(expectAlike([LAB, "--json"])).jobs.length).toBeGreaterThan(50);
});

test.each(["mmseg-mask-value", "paddleseg-mask-value"])("both read the config that %s printed", (scenario) => {
  expect(expectAlike([`${LAB}/${scenario}`, "--json"])).toContain("data.label-out-of-range");
});

test("both read a packed paste with typographic quotes", () => {
  const paste = readFileSync(`${LAB}/torch-key-error/train.log`, "utf8").replace(/"(.*)"/g, "“$1”");
  const root = folderWith({ "paste.gz": gzipSync(paste.replaceAll("\n", " ")) });
  expect(JSON.parse(expectAlike([join(root, "paste.gz"), "--json"])).firstFault.stack.length).toBeGreaterThan(1);
});

test("both go on to the config and the masks", () => {
  const config = `model = dict(type="EncoderDecoder", decode_head=dict(type="FCNHead", num_classes=2))
train_dataloader = dict(dataset=dict(type="BaseSegDataset", data_root="{{fileDirname}}", img_suffix=".png",
  data_prefix=dict(img_path="img", seg_map_path="ann")))`;
  const root = folderWith({ "config.py": config, "img/a.png": png([0, 0]), "ann/a.png": png([0, 7]) });
  expect(expectAlike([`${LAB}/torch-label`, "--config", join(root, "config.py"), "--json"])).toContain("a.png");
});

test("both refuse a job id that is none", () => {
  expect(expectAlike(["--job", "latest"])).toBe("");
});

test("both refuse bad rules, though the error comes from the second script", () => {
  const root = folderWith({ "rules.yaml": "- id: 7" });
  expect(expectAlike([`${LAB}/torch-label`, "--rules", join(root, "rules.yaml")])).toBe("");
});
