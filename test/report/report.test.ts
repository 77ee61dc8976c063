import { readdirSync } from "node:fs";
import { join } from "node:path";
import { decode } from "fast-png";
import { describe, expect, test } from "vitest";
import { classified } from "../../src/parse/stacks/frame.js";
import { commandIn } from "../../src/report/command.js";
import { buildReport } from "../../src/report/report.js";
import { foldStack } from "../../src/report/stacks.js";
import { folderWith } from "../support/folder.js";
import { ranksUpTo } from "../support/hangs.js";
import { log, OOM, PEER_CLOSED, steps, traceback } from "../support/logs.js";
import { crashedProject, crowdLog, IDENTITIES, privateLog, SAMPLE, SECRETS } from "./scenes.js";

const reportOn = (text) => buildReport([join(folderWith({ "train.log": text }), "train.log")]);
const ranksWith = ({ lanes }, role) => lanes.filter((lane) => lane.role === role).map(({ rank }) => rank);

describe("what a report holds", () => {
  test.each([
    ["a short log", []],
    ["a log too long to learn from whole", Array(9000).fill("loading shard ".repeat(20))],
  ])("of %s has no secret, name or sample", async (_, padding) => {
    const report = await reportOn(privateLog(padding));
    for (const text of [...SECRETS, ...IDENTITIES, SAMPLE]) expect(JSON.stringify(report)).not.toContain(text);
    expect(report.diagnosis.firstFault.text).toContain("/data/user-1/host-1/[REDACTED]");
    expect(report.command.text).toBe(
      "torchrun --nproc_per_node=2 train.py --hf-token [REDACTED] --data /data/user-1/set",
    );
    expect(report.excerpts[0].lines.map(({ kind }) => kind)).toEqual(["progress", "progress", "progress", "fault"]);
  });

  test("has pseudonyms in file names, which stay apart", async () => {
    const rankLog = (rank, error) => log(`tarn-1${rank}:9:9 [0] NCCL INFO Init`, steps(1, 5), traceback(error));
    const folder = folderWith({ "tarn-10/rank0.log": rankLog(0, PEER_CLOSED), "tarn-11/rank1.log": rankLog(1, OOM) });
    const report = await buildReport([folder]);
    expect(JSON.stringify(report)).not.toContain("tarn");
    expect(new Set(report.diagnosis.files.read.map(({ file }) => file.split("/").at(-2))).size).toBe(2);
  });

  test("keeps its verdict when a user is named like one", async () => {
    const { diagnosis } = await reportOn(log("cwd /home/failed /home/confirmed", steps(1, 3), traceback(OOM)));
    expect([diagnosis.outcome, diagnosis.causes[0].certainty]).toEqual(["failed", "confirmed"]);
  });
});

describe("lanes", () => {
  test("tell the first of 512 ranks from those that followed or were stopped", async () => {
    const report = await reportOn(crowdLog(512, 211));
    expect(report.lanes.map(({ rank }) => rank)).toEqual(ranksUpTo(512));
    expect(ranksWith(report, "first")).toEqual([211]);
    expect(ranksWith(report, "stopped")).toEqual(ranksUpTo(512).filter((rank) => rank % 8 === 7));
    expect(ranksWith(report, "victim")).toHaveLength(447);
  });

  test.each(readdirSync("test/fixtures/lab").filter((name) => name.startsWith("torchrun")))(
    "agree with the diagnosis of %s",
    async (name) => {
      const report = await buildReport([join("test/fixtures/lab", name)]);
      const fault = report.diagnosis.firstFault;
      expect(ranksWith(report, "first")).toEqual(report.lanes.length > 0 ? fault.ranks : []);
    },
  );

  test("are left out for one process", async () => {
    expect((await reportOn(log(steps(1, 3), traceback(OOM)))).lanes).toEqual([]);
  });
});

describe("the curve", () => {
  test("marks the step at which the loss was lost", async () => {
    const {
      curves: [curve],
    } = await reportOn(log(steps(1, 60, { loss: (step) => (step < 40 ? 1 / step : "nan") })));
    expect([curve.axis, curve.faultAt]).toEqual(["step", 40]);
    expect(curve.points.find(({ value }) => value === null).x).toBe(40);
  });

  test("goes by lines where steps start again with each epoch", async () => {
    const epochs = [1, 2, 3].flatMap((epoch) =>
      [10, 20].map((step) => `Epoch(train) [${epoch}][${step}/20]  loss: 0.${epoch}`),
    );
    const {
      curves: [curve],
    } = await reportOn(log(epochs, traceback(OOM)));
    expect([curve.axis, curve.points.length, curve.faultAt]).toEqual(["log line", 6, 6]);
  });
});

test("masks are drawn only on request, and one bad pixel survives the shrinking", async () => {
  const folder = crashedProject();
  const [paths, config] = [[join(folder, "train.log")], join(folder, "run.py")];
  const plain = await buildReport(paths, { config });
  expect(plain.thumbnails).toEqual([]);
  expect(plain.datasets[0].distribution.shares.at(-1)).toEqual({ label: "38", count: 3601, standing: "invalid" });
  expect(plain.config.rows).toContainEqual(["model.decode_head.num_classes", "3"]);
  const [speck, patch] = (await buildReport(paths, { config, thumbnails: true })).thumbnails;
  const { data, width } = decode(Buffer.from(speck.png, "base64"));
  const red = ranksUpTo(data.length / 3).filter((pixel) => data[pixel * 3] === 255);
  expect([width, speck.ring, patch.ring]).toEqual([256, { x: 175, y: 38 }, null]);
  expect(red).toEqual([38 * 256 + 175]);
});

test("a stack keeps the user's frames, the way into a library and the end", () => {
  const frame = (path, name) =>
    classified({ path: path.replace("@", "/v/site-packages"), line: 1, function: name, source: "" });
  const inside = ["step", "a", "b", "c", "d", "_call_impl", "e"].map((name) => frame("@/torch/m.py", name));
  const entries = foldStack([frame("train.py", "main"), ...Array(900).fill(frame("net.py", "again")), ...inside]);
  expect(entries.map(({ text }) => text.replace(/.* in (?!torch)/, ""))).toEqual([
    "main",
    "899 frames",
    "again",
    "step",
    "2 frames in torch",
    "c",
    "d",
    "1 frame in torch",
    "e",
  ]);
});

test.each([
  [
    "(seg) me@box:~/run$ CUDA_VISIBLE_DEVICES=0 python tools/train.py a.py",
    "CUDA_VISIBLE_DEVICES=0 python tools/train.py a.py",
  ],
  ["[INFO] process 13 spawned with command: ['python', 'fit.py', '--name', 'a b']", "python fit.py --name 'a b'"],
  [
    "subprocess.CalledProcessError: Command '['python', '-u', 'go.py']' died with <Signals.SIGABRT: 6>.",
    "python -u go.py",
  ],
  ["subprocess.CalledProcessError: Command '['ninja', '-v']' returned non-zero exit status 1.", undefined],
  ["+ python -m pip install pytorch-training", undefined],
  ["python setup.py develop", undefined],
  ["python 3.7 was used for training", undefined],
])("the command in %j", (line, command) => {
  expect(commandIn(line)?.text).toBe(command);
});
