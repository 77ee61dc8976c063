import { dirname } from "node:path";
import { describe, expect, test } from "vitest";
import { prove } from "../../src/proof/config.js";
import { weigh } from "../../src/proof/config-findings.js";
import { png, problems, SEGMENTATION, segmentationProject } from "../check/project.js";

const LABELS = "data.label-out-of-range";
const ILLEGAL_ACCESS = "RuntimeError: CUDA error: an illegal memory access was encountered";
const BAD = png([0, 38]);

function request({
  message = ILLEGAL_ACCESS,
  phase = "training",
  candidates = [LABELS, "kernel.wrong-device"],
  ...rest
}) {
  return { candidates, fault: { message, frames: [], phase }, dump: null, ...rest };
}

const dump = (text) => ({ format: "openmmlab", file: "my run.log", line: 5, text });
const stances = ({ evidence }) => evidence.map(({ stance, strength, cause }) => `${stance} ${cause} ${strength}`);
const proof = (override, files, rest = {}) =>
  prove(request({ configFile: segmentationProject(override, files), ...rest }));

test("a bad training label confirms, with the mask and the config's line", async () => {
  const result = await proof("", { "masks/train/b.png": BAD });
  expect(stances(result)).toEqual([`supports ${LABELS} confirmed`]);
  expect(result.evidence[0]).toMatchObject({
    because: expect.stringMatching(/base.py:3; first .*b\.png \(38 at/),
    where: [
      { file: expect.stringMatching(/train\/b.png$/), text: expect.stringContaining("38") },
      { file: expect.stringMatching(/base\.py$/), line: 3 },
    ],
  });
});

test.each([
  ["sound labels", {}],
  ["bad validation labels, which crash nothing", { "masks/val/c.png": BAD }],
  ["0/255 masks, which crash nothing", { "masks/train/a.png": png([0, 255]), "masks/train/b.png": png([0, 255]) }],
])("%s rule the labels out", async (_name, files) => {
  expect(stances(await proof("", files))).toEqual([`excludes ${LABELS} confirmed`]);
});

const REMAP = "_base_.train_dataloader.dataset.pipeline.append(dict(type='MyRemap'))";

test.each([
  ["a custom transform", REMAP, {}, {}, []],
  ["a custom transform and a bad label", REMAP, { "masks/train/b.png": BAD }, {}, [`supports ${LABELS} likely`]],
  ["an unreadable mask", "", { "masks/train/b.png": BAD.slice(0, 40) }, {}, []],
  ["data that is not on this machine", "train_dataloader = dict(dataset=dict(data_root='/none'))", {}, {}, []],
  ["a crash in validation", "", { "masks/train/b.png": BAD }, { phase: "validation" }, []],
  ["a log that states a bad label", "", {}, { message: "IndexError: Target 7 is out of bounds." }, []],
  [
    "padding out of range",
    "model = dict(data_preprocessor=dict(size=(8, 8), seg_pad_val=7))",
    {},
    {},
    [`supports ${LABELS} likely`],
  ],
  ["colour masks", "", { "masks/train/b.png": png([1], 3) }, {}, [`supports ${LABELS} likely`]],
])("with %s, nothing is confirmed or ruled out", async (_name, override, files, rest, expected) => {
  const result = await proof(override, files, rest);
  expect(stances(result)).toEqual(expected);
  expect(result.notes.join()).toContain("neither confirmed nor ruled out");
});

test("a bad mask beside one that could not be read is only a warning", async () => {
  const result = await proof("", { "masks/train/a.png": "GIF89a and more", "masks/train/b.png": BAD }, {});
  expect(stances(result)).toEqual([`supports ${LABELS} likely`]);
  expect(result.findings.find(({ cause }) => cause === LABELS).severity).toBe("warning");
});

test("a finding confirms only its own symptom", async () => {
  const override = "train_dataloader = dict(batch_size=1)";
  const cause = "model.batchnorm-single-sample";
  const message = "ValueError: Expected more than 1 value per channel when training";
  expect(stances(await proof(override, {}, { message, candidates: [cause] }))).toEqual([`supports ${cause} confirmed`]);
  const memory = await proof(
    override,
    { "masks/train/b.png": BAD },
    { message: "CUDA out of memory", candidates: ["memory.gpu-oom"] },
  );
  expect(memory.evidence).toEqual([]);
  expect(memory.notes).toEqual([expect.stringContaining("was not read")]);
});

test("a missing file confirms only if the log names it", async () => {
  const missing = async (name) =>
    stances(
      await proof(
        "",
        { "images/train/extra.png": png([1], 3) },
        {
          message: `FileNotFoundError: No such file or directory: 'masks/train/${name}'`,
          candidates: ["data.missing-file"],
        },
      ),
    );
  expect(await missing("extra.png")).toEqual(["supports data.missing-file confirmed"]);
  expect(await missing("other.png")).toEqual([]);
});

test("the log's config wins over the one on disk, and the difference is shown", async () => {
  const logged =
    "model = dict(\n    decode_head=dict(type='PSPHead', num_classes=2, norm_cfg=dict(type='BN')))\nseed = 1\n";
  const result = await proof("", {}, { dump: dump(logged) });
  expect(result.evidence[0]).toMatchObject({
    strength: "confirmed",
    because: expect.stringContaining("is 2, set in my run.log:6"),
  });
  expect(result.notes[1]).toMatch(/^model.decode_head.num_classes is 2 in the log, but 3 in .*base.py:3/);
});

test("paths of another machine give way to those on disk", async () => {
  const logged = `train_dataloader = dict(dataset=dict(type='BaseSegDataset', data_root='/cluster/none', img_suffix='.png',
    data_prefix=dict(img_path='i', seg_map_path='m'), pipeline=[dict(type='LoadAnnotations')]))\n`;
  const result = await proof("", { "masks/train/b.png": BAD }, { dump: dump(logged) });
  expect(stances(result)).toEqual([`supports ${LABELS} confirmed`]);
  expect(result.notes.at(-1)).toContain("paths do not exist here");
});

test("where the two agree, the file on disk is cited", async () => {
  const logged = SEGMENTATION.slice(0, SEGMENTATION.indexOf("def "));
  const result = await proof("", { "masks/train/b.png": BAD }, { dump: dump(logged) });
  expect(result.notes).toEqual([]);
  expect(result.evidence[0].because).toMatch(/base.py:3/);
});

describe("a dump alone", () => {
  const text = (root) => `model = dict(decode_head=dict(num_classes=2))
data = dict(train=dict(type='CustomDataset', classes=('a', 'b', 'c'), data_root='${root}', img_dir='i', ann_dir='m'))
gpu_ids = [1]
`;

  test("raises causes without confirming, and names the command that would", async () => {
    const result = await prove(request({ dump: dump(text("/none")) }));
    expect(stances(result)).toEqual([
      `supports ${LABELS} likely`,
      `supports ${LABELS} possible`,
      "supports kernel.wrong-device possible",
    ]);
    expect(result.settle).toBe("firstfault diagnose 'my run.log' --config CONFIG.py");
  });

  test("gives a healthy run no error, and opens none of its paths", async () => {
    const result = await prove({ candidates: [], fault: null, dump: dump(text(dirname(segmentationProject()))) });
    expect(result).toMatchObject({
      evidence: [],
      settle: null,
      findings: [{ rule: "head-too-few-classes", severity: "warning" }],
    });
  });
});

describe("a dataset class whose source is missing", () => {
  const OWN = "_base_.train_dataloader.dataset.type = 'Aircraft'\ndel _base_.train_dataloader.dataset['metainfo']";
  const logged = `model = dict(decode_head=dict(num_classes=3))
train_dataloader = dict(dataset=dict(type='Aircraft', data_root='/cluster/none', ann_file='train.txt',
    data_prefix=dict(img_path='i', seg_map_path='m'), pipeline=[dict(type='LoadAnnotations')]))
load_from = 'weights/start.pth'\n`;

  test("still confirms", async () => {
    expect(stances(await proof(OWN, { "masks/train/b.png": BAD }))).toEqual([`supports ${LABELS} confirmed`]);
  });

  test("still rules out, and the log's own list and weights are not missed", async () => {
    const result = await proof("", {}, { dump: dump(logged) });
    expect(stances(result)).toEqual([`excludes ${LABELS} confirmed`]);
    expect(problems(result)).toEqual([]);
  });

  test("proves nothing where an argument of its own may remap the labels, and says why", async () => {
    const result = await proof(`${OWN}\n_base_.train_dataloader.dataset.id_map = 'ids'`, { "masks/train/b.png": BAD });
    expect(stances(result)).toEqual([`supports ${LABELS} likely`]);
    expect(result.notes).toEqual([expect.stringContaining("in the train split, Aircraft may change the labels")]);
  });
});

test("weights that are missing here are no error in a run that had started to train", async () => {
  const severities = async (phase) => problems(await proof("load_from = 'none.pth'", {}, { phase }));
  expect(await severities("training")).toEqual(["warning config-file-missing"]);
  expect(await severities("startup")).toEqual(["error config-file-missing"]);
});

test("a split that only the log names is not reported as missing", async () => {
  const logged = `train_dataloader = dict(dataset=dict(type='BaseSegDataset', data_root='/cluster/none',
    data_prefix=dict(img_path='i', seg_map_path='m')))
test_dataloader = dict(dataset=dict(type='BaseSegDataset', data_prefix=dict(img_path='/cluster/none')))\n`;
  const result = await proof("test_dataloader = None", {}, { dump: dump(logged) });
  expect(problems(result)).toEqual([]);
  expect(stances(result)).toEqual([`excludes ${LABELS} confirmed`]);
});

/** What one finding in a fully read training split says about a crash. */
function weighed(rule, cause, message, candidates) {
  const findings = [{ rule, severity: "error", cause, examples: [], fix: [] }];
  const checked = { findings: [], datasets: [{ role: "train", complete: true, findings, crashing: [] }] };
  return weigh(checked, "a.py", { message, frames: [], phase: null }, candidates);
}

test("JPEG masks are never ruled out, since decoders differ", () => {
  expect(weighed("mask-is-jpeg", LABELS, ILLEGAL_ACCESS, [LABELS])).toEqual({
    evidence: [],
    notes: [expect.stringContaining("JPEG decoder")],
  });
});

test("pipelines that differ are shown by their lengths", async () => {
  const result = await proof(
    REMAP,
    {},
    { dump: dump("train_dataloader = dict(dataset=dict(pipeline=[dict(type='LoadAnnotations')]))") },
  );
  expect(result.notes).toContainEqual(expect.stringContaining("pipeline is a list of 1 in the log, but a list of 3"));
});

test("a broken point cloud is a lead for a bad access, and for nothing else", () => {
  const leads = (message) => stances(weighed("cloud-not-finite", "data.invalid-values", message, ["kernel.defect"]));
  expect(leads(ILLEGAL_ACCESS)).toEqual(["supports data.invalid-values possible"]);
  expect(leads("KeyError: 'x'")).toEqual([]);
});
