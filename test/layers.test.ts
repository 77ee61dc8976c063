import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, normalize, sep } from "node:path";
import { expect, test } from "vitest";

// The order of docs/architecture.md: a folder imports only from those before it.
const LAYERS =
  `errors.ts assets.ts address-space.ts jobs.ts causes text redact python config dataset frameworks checkpoint environment slurm check runs
  sources scan logs signatures diagnose report render supervise mcp cli index.ts`.split(/\s+/);

const layerOf = (path) => LAYERS.indexOf(normalize(path).split(sep)[0].replace(/\.js$/, ".ts"));

test("imports point only to earlier layers", () => {
  const files = readdirSync("src", { recursive: true }).filter((path) => path.endsWith(".ts"));
  const upward = files.flatMap((file) =>
    [...readFileSync(join("src", file), "utf8").matchAll(/(?:from |import\()"(\.[^"]+\.js)"/g)]
      .filter(([, target]) => layerOf(join(dirname(file), target)) > layerOf(file))
      .map(([, target]) => `${file} imports ${target}`),
  );
  expect(files.filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(upward).toEqual([]);
});
