import { readdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { PROFILES } from "../src/frameworks/profiles.js";
import { CONFIG_READERS } from "../src/frameworks/registry.js";

// fine-tuning/ is no framework: it holds what the trainers around Transformers share.
const frameworkOf = (path) => /^frameworks\/(?!fine-tuning\/)([^/]+)\//.exec(path)?.[1];

test("generic code reaches a framework only through the registry, and no framework reaches another", () => {
  const files = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts"));
  const reaching = files.filter((file) =>
    [...readFileSync(join("src", file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+)"/g)]
      .map(([, target]) => frameworkOf(join(dirname(file), target)))
      .some((framework) => framework !== undefined && framework !== frameworkOf(file)),
  );
  expect(reaching.sort()).toEqual(["frameworks/profiles.ts", "frameworks/registry.ts"]);
});

test("each profile has the id of a framework", () => {
  expect(CONFIG_READERS.map(({ format }) => format)).toEqual(expect.arrayContaining(Object.keys(PROFILES)));
});
