import { expect, test } from "vitest";
import { fileOrigin } from "../../src/parse/file-origin.js";
import { stripPrefixes } from "../../src/text/prefixes.js";

test.each([
  ["[rank3]: ", { rank: 3 }],
  ["[default1]:[rank9]: ", { rank: 9, localRank: 1 }],
  [" 12: ", { task: 12 }],
  ["1: [default3]:", { task: 1, localRank: 3 }],
  ["Mon Jul 24 19:59:20 2023[1,2]<stderr>:", { task: 2 }],
  ["[1,mpirank:5,algo-2]<stdout>:", { task: 5, host: "algo-2" }],
  ["(RayTrainWorker pid=812, ip=10.0.0.7) ", { host: "10.0.0.7" }],
  ["worker-1: ", { host: "worker-1" }],
  ["[pod/train-worker-2/pytorch] 2025-03-01T10:00:00.123456789Z ", { host: "train-worker-2" }],
  ["2025-03-01T10:00:00.123Z stderr F [rank2]: ", { rank: 2 }],
  ["> > ", {}],
])("takes off %j and keeps the indentation", (prefix, origin) => {
  const line = stripPrefixes(`${prefix}  File "train.py", line 3`);
  expect(line.text).toBe('  File "train.py", line 3');
  expect(line.origin).toEqual({ rank: null, localRank: null, task: null, host: null, ...origin });
});

test.each(["cv2.error: bad argument", "python3: can't open file", "top1: 71.2", "loss2: 0.3", "[>>>  ] 3/20"])(
  "leaves %j whole",
  (text) => expect(stripPrefixes(text).text).toBe(text),
);

test("reads a rank or a host that a message names", () => {
  expect(stripPrefixes("[E ProcessGroupNCCL.cpp:563] [Rank 5] Watchdog caught").origin.rank).toBe(5);
  expect(stripPrefixes("node07:812:903 [2] NCCL WARN Cuda failure").origin).toMatchObject({
    rank: null,
    host: "node07",
  });
});

test.each([
  ["logs/none_x1/attempt_0/3/stderr.log", { localRank: 3 }],
  ["log/workerlog.2", { localRank: 2 }],
  ["out/1/rank.06/stderr", { rank: 6 }],
  ["node07/rank_12.log", { rank: 12, host: "node07" }],
  ["4242_3_log.err", { task: 3 }],
  ["frank2/slurm-81234.out", {}],
])("knows whose log %s is", (name, origin) => {
  expect(fileOrigin(name)).toEqual({ rank: null, localRank: null, task: null, host: null, ...origin });
});
