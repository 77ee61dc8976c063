import { expect, test } from "vitest";
import { CONFIG_DUMP_KEYWORDS, openConfigDump } from "../../src/parse/dumps/config.js";

function collect(heading, body) {
  expect(CONFIG_DUMP_KEYWORDS.some((keyword) => heading.includes(keyword))).toBe(true);
  const collector = openConfigDump(heading, 10);
  const refused = body.split("\n").find((line) => !collector.add(line));
  return { ...collector.dump, refused };
}

const MODEL = "model = dict(\n    type='Net (small',\n    sizes=[\n        1,\n    ])\nseed = 0\n";

test.each([
  "2021-03-25 20:13:18,317 - mmseg - INFO - Config:",
  "03/25 20:13:18 - mmengine - INFO - Config:",
  "Config:",
])("collects the assignments after %s", (heading) => {
  expect(collect(heading, `${MODEL}\nIt crashes (always).`)).toEqual({
    format: "openmmlab",
    line: 11,
    text: MODEL,
    refused: "It crashes (always).",
  });
});

test("takes a paste without indentation or without line breaks", () => {
  const flat = MODEL.replace(/^ +/gm, "");
  expect(collect("Config:", `${flat}Thanks`).text).toBe(flat);
  expect(collect("INFO - Config: a = dict( b=1) c = 2", "Thanks")).toMatchObject({
    line: 10,
    text: "a = dict( b=1) c = 2\n",
  });
});

test("never swallows an error that cuts the dump short", () => {
  expect(collect("Config:", "model = dict(\n  a=1,\nRuntimeError: x=1").refused).toBe("RuntimeError: x=1");
  expect(collect("----Config Information----", "iters: 1\nValueError: bad").refused).toBe("ValueError: bad");
});

test("collects PaddleSeg's YAML up to its closing rule", () => {
  const yaml = "batch_size: 2\nloss:\n  coef:\n  - 1\n";
  expect(collect("---------------Config Information---------------", `${yaml}--------`)).toEqual({
    format: "paddleseg",
    line: 11,
    text: yaml,
    refused: "--------",
  });
});

test.each(["Model Config:", "INFO - Config: {'lr': 1}", "class Config:"])("%s opens no dump", (line) => {
  expect(openConfigDump(line, 1)).toBeNull();
});

test("stops at its cap", () => {
  const { text, refused } = collect("Config:", `x = '${"a".repeat(1000)}'\n`.repeat(2000));
  expect(text.length).toBeLessThanOrEqual(1 << 20);
  expect(refused).toBeDefined();
});
