import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { check } from "../../src/check/check.js";
import { planCheck } from "../../src/check/plan.js";
import { paletteFromConfig } from "../../src/frameworks/load-config.js";
import { blankPng } from "../dataset/support.js";
import { png, problems, segmentationProject } from "./project.js";

const head = (settings, name = "decode_head") => `_base_.model.${name}.update(${settings})\n`;
const heads = (settings) => head(settings) + head(settings, "auxiliary_head");
const dataset = (settings, split = "train") => `_base_.${split}_dataloader.dataset.update(${settings})\n`;
const datasets = (settings) => ["train", "val", "test"].map((split) => dataset(settings, split)).join("");
const transform = (source) => `_base_.train_dataloader.dataset.pipeline.append(${source})\n`;
const loss = (settings) => `loss_decode=dict(type='CrossEntropyLoss', ${settings})`;
const BAD_MASK = { "masks/train/b.png": png([0, 38]) };

test("a healthy project has no findings, and the test split is not read twice", async () => {
  const result = await check([segmentationProject()]);
  expect(result.findings).toEqual([]);
  expect(result.masks).toEqual({ files: 3, pixels: { 0: 12, 1: 12, 2: 12, 255: 12 } });
});

test.each([
  ["a head with too few classes", head("num_classes=2", "auxiliary_head"), "error head-too-few-classes"],
  ["a head that keeps the base's count", head("num_classes=19", "auxiliary_head"), "warning head-too-many-classes"],
  ["too few class weights", head(loss("class_weight=[1, 2]")), "error class-weight-length"],
  ["one channel with softmax", head(`out_channels=1, ${loss("")}`), "error one-channel-softmax"],
  ["other channels than classes", head(`out_channels=2, ${loss("")}`), "error out-channels-mismatch"],
  ["batch norm on one sample", "train_dataloader = dict(batch_size=1)", "error batch-norm-on-one-sample"],
  ["padding with no class", transform("dict(type='Pad', seg_pad_val=254)"), "error pad-value-out-of-range"],
  ["heads that ignore different labels", head("ignore_index=0", "auxiliary_head"), "error ignore-index-mismatch"],
  ["an ignore_index in the dataset only", dataset("ignore_index=0"), "warning dataset-ignore-index"],
  [
    "reduce_zero_label in the transform only",
    "_base_.train_dataloader.dataset.pipeline[1].reduce_zero_label = True",
    "error reduce-zero-label-mismatch",
  ],
  ["a name without its comma", dataset("metainfo=dict(classes=('sky'))"), "error classes-not-a-list"],
  ["foreign names on a built-in dataset", dataset("type='CityscapesDataset'"), "error classes-not-a-subset"],
  ["a short palette", dataset("metainfo=dict(palette=[[0, 0, 0]])"), "error palette-length"],
  [
    "another order in validation",
    dataset("metainfo=dict(classes=('wing', 'sky', 'tail'))", "val"),
    "warning split-classes-differ",
  ],
  ["a quoted class count", head("num_classes='3'"), "error number-read-as-text"],
  ["missing weights", "load_from = 'none/iter_9.pth'", "error config-file-missing"],
  ["a missing folder", dataset("data_prefix=dict(img_path='nowhere')"), "error dataset-path-missing"],
])("finds %s", async (_name, override, expected) => {
  expect(problems(await check([segmentationProject(override)]))).toContain(expected);
});

test.each([
  ["an STDC head of two classes", "model = dict(auxiliary_head=[dict(type='STDCHead', num_classes=2)])"],
  ["MaskFormer's extra weight", head("type='Mask2FormerHead', out_channels=256, loss_cls=dict(class_weight=[1] * 4)")],
  ["SyncBN on one sample a GPU", `train_dataloader = dict(batch_size=1)\n${head("norm_cfg=dict(type='SyncBN')")}`],
  ["a head without global pooling on one sample", `train_dataloader = dict(batch_size=1)\n${head("type='FCNHead'")}`],
  ["weights from a hub", "load_from = 'open-mmlab://resnet50.pth'"],
  ["a class count that cannot be evaluated", `n = len(open('names').readlines())\n${head("num_classes=n")}`],
  [
    "a wrapped dataset",
    "d = _base_.train_dataloader.dataset\n_base_.train_dataloader.dataset = dict(type='RepeatDataset', dataset=dict(type='ConcatDataset', datasets=[d]))",
  ],
])("is silent about %s", async (_name, override) => {
  const result = await check([segmentationProject(override)]);
  expect(problems(result)).toEqual([]);
  expect(result.masks.files).toBe(3);
});

test("a binary head takes the labels 0 and 1", async () => {
  const override =
    heads(`num_classes=2, out_channels=1, ${loss("use_sigmoid=True")}`) +
    datasets("metainfo=dict(classes=('no', 'yes'))");
  const masks = Object.fromEntries(["train/a", "train/b", "val/c"].map((name) => [`masks/${name}.png`, png([0, 1])]));
  expect(problems(await check([segmentationProject(override, masks)]))).toEqual([]);
});

test("a bad label cites the mask and the config's line; behind a custom transform it is only a warning", async () => {
  const { findings } = await check([segmentationProject("", BAD_MASK)]);
  expect(findings).toMatchObject([{ rule: "mask-value-out-of-range", severity: "error", count: 1 }]);
  expect(findings[0].message).toMatch(/decode_head.num_classes is 3, set in .*base.py:3/);
  const remapped = await check([segmentationProject(transform("dict(type='MyRemap')"), BAD_MASK)]);
  expect(problems(remapped)).toEqual(["warning mask-value-out-of-range"]);
});

test("too few classes is only a warning once every label is known to fit", async () => {
  const override = datasets("metainfo=dict(classes=('sky', 'wing', 'tail', 'unused'))");
  expect(problems(await check([segmentationProject(override)]))).toEqual(["warning head-too-few-classes"]);
});

const CLASS_SOURCE = `from mmseg.datasets import BaseSegDataset
NAMES = ['sky', 'wing']
@DATASETS.register_module()
class Aircraft(BaseSegDataset):
    METAINFO = dict(classes=NAMES + ['tail', 'gear'], palette=[[i, 0, 0] for i in range(4)])
    def __init__(self, seg_map_suffix='_ids.png', **kwargs):
        super().__init__(seg_map_suffix=seg_map_suffix, reduce_zero_label=True, **kwargs)
`;
const OWN_CLASS = `${dataset("type='Aircraft'")}del _base_.train_dataloader.dataset.metainfo\n`;

test("a custom dataset class is read from its source", async () => {
  const config = segmentationProject(OWN_CLASS, { "code/aircraft.py": CLASS_SOURCE });
  const plan = await planCheck([config]);
  expect(plan.specs[0]).toMatchObject({
    listing: { maskSuffix: "_ids.png" },
    reduceZeroLabel: true,
    classNames: ["sky", "wing", "tail", "gear"],
    customTransform: undefined,
  });
  expect(plan.findings[0].examples.at(-1)).toMatchObject({ file: join(dirname(config), "code/aircraft.py"), line: 5 });
  expect((await paletteFromConfig(config)).colours[3]).toEqual([3, 0, 0]);
});

test.each([
  ["loads its own samples", { "aircraft.py": `${CLASS_SOURCE}    def load_data_list(self):\n        return []\n` }],
  [
    "is not found and has several masks for an image to choose from",
    { "masks/train/a_ids.png": png([7]), "masks/train/b_ids.png": png([7]) },
  ],
  ["is not found and may reduce zero", { "masks/train/a.png": png([1, 3]), "masks/train/b.png": png([2, 3]) }],
])("masks are still read, but prove nothing, when the class %s", async (_name, files) => {
  const result = await check([segmentationProject(OWN_CLASS, { ...BAD_MASK, ...files })]);
  expect(problems(result)).toContain("warning mask-value-out-of-range");
  expect(problems(result).filter((problem) => problem.startsWith("error"))).toEqual([]);
});

test("a class that is not found is taken for a plain one, with the suffixes that pair its folders", async () => {
  const files = {
    "i/1_sat.png": png([9], 3),
    "i/2_sat.png": png([9], 3),
    "m/1_gt.png": png([0, 1, 2]),
    "m/2_gt.png": png([38]),
  };
  const override = `${OWN_CLASS}${dataset("data_prefix=dict(img_path='i', seg_map_path='m')")}del _base_.train_dataloader.dataset.img_suffix`;
  const result = await check([segmentationProject(override, files)]);
  expect(problems(result)).toEqual(["error mask-value-out-of-range"]);
  expect(result.findings[0]).toMatchObject({ rule: "dataset-class-unknown", severity: "note" });
});

test.each([
  ["a dataset without a pipeline", "del _base_.train_dataloader.dataset.pipeline", []],
  ["images that are not there", dataset("data_prefix=dict(img_path='none')"), ["error dataset-path-missing"]],
])("the masks are read despite %s", async (_name, override, others) => {
  const result = await check([segmentationProject(override, BAD_MASK)]);
  expect(problems(result)).toEqual(["error mask-value-out-of-range", ...others]);
});

test("out_channels must fit a head that leaves its loss to the default", async () => {
  expect(problems(await check([segmentationProject(head("out_channels=2"))]))).toEqual(["error out-channels-mismatch"]);
});

test("reduce_zero_label is not advised for a value that the dataset names", async () => {
  const { findings } = await check([segmentationProject(heads("num_classes=2"))]);
  const { fix } = findings.find(({ rule }) => rule === "mask-value-out-of-range");
  expect(fix.join()).toMatch(/raise decode_head.num_classes to 3$/);
});

test("an edited copy of a built-in class wins over the table", async () => {
  const files = {
    "mmseg/__init__.py": "",
    "mmseg/datasets/voc.py":
      "class PascalVOCDataset(BaseSegDataset):\n    METAINFO = dict(classes=('sky', 'wing', 'tail'))\n",
  };
  expect(problems(await check([segmentationProject(datasets("type='PascalVOCDataset'"), files)]))).toEqual([]);
});

test("class weights beside ignored pixels are an error only in a release that looks them up", async () => {
  const installed = (line) => ({ "mmseg/__init__.py": "", "mmseg/models/losses/cross_entropy_loss.py": line });
  const found = async (line) =>
    problems(await check([segmentationProject(head(loss("class_weight=[1, 2, 3]")), installed(line))]));
  expect(await found("w = [class_weight[cls] for cls in label]")).toEqual(["error class-weight-with-ignored-pixels"]);
  expect(await found("w = None")).toEqual([]);
});

test("in 0.x, training obeys the transform's reduce_zero_label and evaluation the dataset's", async () => {
  const old = `model = dict(decode_head=dict(num_classes=2))
d = dict(type='CustomDataset', data_root='root', img_dir=['a', '/b'], ann_dir=['c', 'd'], classes=('x', 'y'))
data = dict(train=dict(**d, pipeline=[dict(type='LoadAnnotations', reduce_zero_label=True)]), val=d)`;
  const plan = await planCheck([segmentationProject("", { "run.py": old })]);
  expect(problems(plan)).toEqual(["warning reduce-zero-label-mismatch"]);
  expect(
    plan.specs.map(({ role, listing, reduceZeroLabel }) => [role, listing.imageDir, listing.maskDir, reduceZeroLabel]),
  ).toEqual([
    ["train", "root/a", "root/c", true],
    ["train", "/b", "root/d", true],
    ["val", "root/a", "root/c", false],
    ["val", "/b", "root/d", false],
  ]);
});

test.each([
  ["no resize", "", ["error mask-size-mismatch"]],
  ["a resize", "dict(type='RandomResize', scale=(8, 8))", []],
  ["a crop before the resize", "dict(type='RandomCrop'), dict(type='Resize')", ["error mask-size-mismatch"]],
])("a mask at another scale than its image, with %s", async (_, steps, expected) => {
  const pipeline = `train_dataloader = dict(dataset=dict(pipeline=[dict(type='LoadAnnotations'), ${steps}]))`;
  const config = segmentationProject(pipeline, { "images/train/a.png": blankPng(8, 8) });
  expect(problems(await check([config]))).toEqual(expected);
});
