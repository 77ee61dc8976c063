import { expect, test } from "vitest";
import { configRows, flattenDump } from "../../src/frameworks/config-summary.js";
import { loadDump } from "../../src/frameworks/load-dump.js";

const dump = (text, format = "openmmlab") => ({ format, file: "run.log", line: 10, text });

test("rows cite the log's own lines", async () => {
  const text =
    "seed = 0\nmodel = dict(\n    decode_head=dict(type='H',\n        num_classes=9))\ngpu_ids = range(0, 2)\n";
  expect(configRows(await loadDump(dump(text)))).toEqual([
    { key: "model.decode_head.type", value: "'H'", file: "run.log", line: 12 },
    { key: "model.decode_head.num_classes", value: "9", file: "run.log", line: 13 },
    { key: "gpu_ids", value: "[0, 1]", file: "run.log", line: 14 },
  ]);
});

test("a garbled statement costs only its own key", async () => {
  const text =
    "a = <Logger object at 0x7f>\nb = dict(p='C:\\Users\\new', t=<class 'lib.T'>, n=inf) c = 'x = 1'\nd = dict(\n    e=1,\n";
  expect(Object.fromEntries(await flattenDump(dump(text)))).toEqual({
    "b.p": "'C:\\\\Users\\\\new'",
    "b.t": "'lib.T'",
    "b.n": "inf",
    c: "'x = 1'",
  });
});

test("PaddleSeg's dump flattens too, and an empty dump is none", async () => {
  expect([...(await flattenDump(dump("loss:\n  types:\n  - type: CE\n", "paddleseg")))]).toEqual([
    ["loss.types.0.type", "'CE'"],
  ]);
  expect(await loadDump(dump(""))).toBeNull();
});
