import { join } from "node:path";
import { expect, test } from "vitest";
import { toJson } from "../../src/config/values.js";
import { whereSet } from "../../src/config/where.js";
import { parseYaml } from "../../src/config/yaml.js";
import { loadConfig } from "../../src/frameworks/load-config.js";
import { folderWith } from "../support/folder.js";

const read = (text) => toJson(parseYaml(text, "a.yml"));

test("scalars are PyYAML's", () => {
  expect(read("[1e-3, 1.0e-3, no, y, n, ~, '5', 010, 1_000, 0x10, -.inf, !!float 1e-3]")).toEqual([
    "1e-3",
    0.001,
    false,
    "y",
    "n",
    null,
    "5",
    8,
    1000,
    16,
    "-Infinity",
    0.001,
  ]);
});

test("anchors, merge keys, repeated keys and unindented lists work as in PyYAML", () => {
  expect(read("a: &a {k: 1, j: 1}\nb:\n  j: 2\n  <<: *a\nc: 1\nc: 2\nd: ['x',\n'y'\n]\n")).toEqual({
    a: { k: 1, j: 1 },
    b: { k: 1, j: 2 },
    c: 2,
    d: ["x", "y"],
  });
});

test("a tag that would run code is unknown", () => {
  expect(read("a: !!python/object/apply:os.getcwd []").a).toMatch(/^<unknown/);
});

test("broken and boundless YAML is refused with its place", () => {
  expect(() => read("a: 1\nb:\n\t- 2")).toThrow(/a.yml:3: invalid YAML/);
  expect(() => parseYaml('{"a": NaN,\n"b": 1,\n}', "a.json")).toThrow(/a.json:3: invalid JSON/);
  expect(() => read("a: *nothing")).toThrow(/a.yml:1: .*no anchor/);
  const doubling = Array.from({ length: 40 }, (_, i) => `k${i + 1}: &k${i + 1} [*k${i}, *k${i}]`).join("\n");
  expect(() => read(`k0: &k0 1\n${doubling}`)).toThrow(/without bound/);
});

test("PaddleSeg's earlier base wins, _inherited_ replaces, and options are Python literals", async () => {
  const folder = folderWith({
    "a.yml": "iters: 1\nmodel: {type: A, depth: 1}\noptimizer: {type: SGD, momentum: 0.9}\n",
    "b.yml": "iters: 2\nbatch_size: 2\n",
    "c.yml": "_base_: [a.yml, b.yml]\nmodel:\n  depth: 5\noptimizer: {_inherited_: False, type: Adam}\n",
  });
  const config = await loadConfig(join(folder, "c.yml"), { cfgOptions: ["model.scales=0.5,1", "model.name=a/b"] });
  expect(toJson(config.root.value)).toEqual({
    iters: 1,
    batch_size: 2,
    model: { type: "A", depth: 5, scales: [0.5, 1], name: "a/b" },
    optimizer: { type: "Adam" },
  });
  expect(whereSet(config, "model.depth").map(({ line, value }) => [line, value])).toEqual([
    [3, 5],
    [2, 1],
  ]);
  await expect(loadConfig(join(folder, "c.yml"), { cfgOptions: ["modle.depth=1"] })).rejects.toThrow(
    "no section modle",
  );
});
