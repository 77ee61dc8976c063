import { basename, join } from "node:path";
import { afterEach, describe, expect, test, vi } from "vitest";
import { toJson, unknownsOf } from "../../src/config/values.js";
import { whereSet } from "../../src/config/where.js";
import { loadConfig } from "../../src/frameworks/load-config.js";
import { folderWith } from "../support/folder.js";

afterEach(() => vi.unstubAllEnvs());

const BASE =
  "classes = 19\nmodel = dict(\n    head=dict(type='A',\n        n=classes),\n    neck=None, sizes=[1, 2])\n";

const load = (text, files = {}, cfgOptions = []) =>
  loadConfig(join(folderWith({ "base.py": BASE, "child.py": text, ...files }), "child.py"), { cfgOptions });
const child = (text, ...rest) => load(`_base_ = 'base.py'\n${text}`, ...rest);
const json = async (loading) => toJson((await loading).root.value);
const places = (config, key) =>
  whereSet(config, key).map(({ file, line, text }) => `${basename(file)}:${line} ${text}`);

describe("bases", () => {
  test("dicts merge, lists replace, and a new variable reaches nothing", async () => {
    const config = await child("classes = 2\nmodel = dict(head=dict(type='B'), sizes=[3])");
    expect(await json(config)).toEqual({ classes: 2, model: { head: { type: "B", n: 19 }, neck: null, sizes: [3] } });
    expect(config.findings).toMatchObject([
      { rule: "override-without-effect", examples: [{ line: 4, detail: "model.head.n = 19" }] },
    ]);
  });

  test("an override that is also made where it counts raises no finding", async () => {
    expect((await child("classes = 2\nmodel = dict(head=dict(n=classes))")).findings).toEqual([]);
  });

  test("_delete_ replaces, and is consumed only where the base has the key", async () => {
    const { model } = await json(child("model = dict(head=dict(_delete_=True, k=1), new=dict(_delete_=True))"));
    expect(model).toMatchObject({ new: { _delete_: true } });
    expect(model.head).toEqual({ k: 1 });
  });

  test("_base_ is live, and its update recurses", async () => {
    const { model } = await json(
      child("_base_.model.update(head=dict(k=1))\n_base_.model.pop('neck')\n_base_.model.sizes[0] = 7"),
    );
    expect(model).toEqual({ head: { type: "A", n: 19, k: 1 }, sizes: [7, 2] });
  });

  test("templates name the file, the environment and the base", async () => {
    vi.stubEnv("FF_SET", "5");
    const text =
      "a = '{{fileBasenameNoExtension}}'\nb = '{{$FF_UNSET:3}}'\nc = {{'$FF_SET:3'}}\nd = [{{_base_.model.head.n}}]";
    expect(await json(child(text))).toMatchObject({ a: "child", b: "3", c: 5, d: [19] });
  });

  test.each(["name = 'base'\n_base_ = [name + '.py']", "if True:\n  _base_ = 'base.py'"])(
    "may be computed, as in mmcv: %j",
    async (text) => {
      expect((await json(load(text))).classes).toBe(19);
    },
  );

  test("may be YAML or JSON", async () => {
    const files = { "a.yaml": "a: {k: 1}\n", "b.json": '{"b": 1e-3}' };
    expect(await json(load("_base_ = ['a.yaml', 'b.json']\na = dict(j=2)", files))).toEqual({
      a: { k: 1, j: 2 },
      b: 0.001,
    });
  });

  test("pkg:: finds a package in the active environment and tags its scope", async () => {
    const site = "lib/python3.10/site-packages/mmfake";
    vi.stubEnv("VIRTUAL_ENV", folderWith({ [`${site}/__init__.py`]: "", [`${site}/.mim/configs/a/b.py`]: BASE }));
    expect((await json(load("_base_ = 'mmfake::a/b.py'"))).model.head).toEqual({ type: "A", n: 19, _scope_: "mmfake" });
  });

  test("a package that is not found leaves the keys that the file does not set unknown", async () => {
    const { root } = await load("_base_ = 'mmfake::a/b.py'\nmodel = dict(head=dict(n=2))\nk = _base_.size");
    expect(root.get("model.head.n").integer()).toBe(2);
    expect(root.get("model.head.ignore_index").integer(255)).toBeUndefined();
    expect(unknownsOf(root)).toHaveLength(1);
  });
});

test("a lazy config replaces, merges on request, and keeps imports as names", async () => {
  const text = `from mmengine.config import read_base
from lib.heads import Head
with read_base():
    from .base import *
model.merge(dict(head=dict(_delete_=True, type=Head)))
classes = 3`;
  const config = await load(text);
  expect(await json(config)).toEqual({
    classes: 3,
    model: { head: { type: "lib.heads.Head" }, neck: null, sizes: [1, 2] },
  });
  expect(config.root.get("model.head").type).toBe("Head");
});

describe("--cfg-options", () => {
  test("takes values as mmengine does, and indexes lists", async () => {
    const options = ["model.sizes.1=1e-3", "a=TRUE", "b=None", "c=x, 2", "d=[(1,2),()]", "e='5'", "f.g=none"];
    expect(await json(child("", {}, options))).toMatchObject({
      model: { sizes: [1, 0.001] },
      ...{ a: true, b: null, c: ["x", 2], d: [[1, 2], []], e: 5, f: { g: "none" } },
    });
  });

  test("warns of a misspelt key and of a variable that reaches nothing", async () => {
    const { findings } = await child("", {}, ["model.sises=1", "classes=2", "model.other=1"]);
    expect(findings.map(({ rule }) => rule)).toEqual(["override-without-effect", "option-misspelt"]);
  });

  test.each([
    ["model.sizes.5=1", /has no item 5/],
    ["model", /is not KEY=VALUE/],
    ["a=[1,2", /brackets/],
  ])("refuses %s", (option, message) => expect(child("", {}, [option])).rejects.toThrow(message));
});

test("a key's history runs through options, files, reassignments and replaced dicts", async () => {
  const config = await child("model = dict(head=dict(_delete_=True, n=3))\nmodel['head']['n'] = 4", {}, [
    "model.head.n=5",
  ]);
  expect(places(config, "model.head.n")).toEqual([
    "--cfg-options:null 5",
    "child.py:3 4",
    "child.py:2 3",
    "base.py:4 19",
  ]);
  expect(places(config, "model.sizes[1]")).toEqual(["base.py:5 2"]);
  expect(() => whereSet(config, "n")).toThrow("try model.head.n");
});

test.each([
  ["_base_ = 'none.py'", /child.py:1: the base none.py does not exist/],
  ["_base_ = 'child.py'", /includes itself/],
  ["_base_ = ['base.py', 'base.py']", /two bases define classes and model/],
  ["_base_ = 'base.py'\nmodel = dict(neck=dict(k=1))", /child.py:2: neck is a dict here but None.*_delete_=True/],
  ["_base_ = 'base.py'\nn = classes", /child.py:2: NameError.*\{\{_base_.classes\}\}/],
  ["_base_ = 'base.py'\nn = {{_base_.nothing}}", /child.py:2: .*no base has/],
  ["a = 1\nb = dict(c=1\n  d=2)", /child.py:[23]: SyntaxError/],
  ["a = 1\n  b = 2", /child.py:2: SyntaxError: unexpected indent/],
  ["a = dict(\n  b=1，\n  c=2)", /child.py:2: .*full-width/],
  ["a = 1\nb =\u00a02", /child.py:2: .*non-breaking/],
  ["text = 1", /reserved/],
  ["\0\0\0\0", /binary or damaged/],
  ["\n", /is empty/],
])("%j does not load", (text, message) => expect(load(text)).rejects.toThrow(message));

test("values that contain themselves or expand without bound become unknown", async () => {
  const unknown = expect.stringMatching(/^<unknown/);
  const text =
    "a = []\na.append(a)\nb = [1]\nfor i in range(60):\n  b = [b, b]\nc = 1\n_base_.model.sizes.append(_base_.model)";
  expect(await json(child(text))).toMatchObject({ a: unknown, b: unknown, c: 1, model: unknown });
});

test.each([
  ["CRLF", Buffer.from("a = '''é\r\n'''\r\nb = 2\r\n"), []],
  ["a BOM", Buffer.from("\ufeffa = '''é\n'''\nb = 2\n"), ["config-encoding"]],
  ["UTF-16", Buffer.from("\ufeffa = '''é\n'''\nb = 2\n", "utf16le"), ["config-encoding"]],
])("reads a file saved with %s, and says if mmengine would not", async (_name, bytes, rules) => {
  const config = await load(bytes);
  expect(await json(config)).toEqual({ a: "é\n", b: 2 });
  expect(config.findings.map(({ rule }) => rule)).toEqual(rules);
});
