// Draws names that real releases removed, and counts how often `diagnose` names the package and a range that holds the
// last release with the name and not the first without. The logs state no version. Neither oracle reads the table's names.
//
//   node bench/releases/measure.mjs parsed [SEED]      Python's ast on the wheels that `npm run releases` has cached
//   node bench/releases/measure.mjs imported [SEED]    installs pairs of releases with uv, and imports them
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { satisfies } from "@renovatebot/pep440";
import { diagnoseText } from "../../dist/index.js";

const here = (name) => fileURLToPath(new URL(name, import.meta.url));
const index = JSON.parse(readFileSync(here("../../data/releases/index.json"), "utf8"));
const cache = process.env.FIRSTFAULT_RELEASES_CACHE ?? join(homedir(), ".cache", "firstfault-releases");
const [oracle = "parsed", seed = "1"] = process.argv.slice(2);
/** They import without PyTorch. */
const LIGHT = "numpy scipy pandas scikit-learn pillow huggingface-hub pydantic datasets matplotlib scikit-image".split(
  " ",
);

let state = Number(seed) * 7919;
function drawn(items, count) {
  const keyed = items.map((item) => {
    state = (state * 48271) % 2147483647;
    return [state, item];
  });
  return keyed
    .sort(([a], [b]) => a - b)
    .slice(0, count)
    .map(([, item]) => item);
}

const output = (program, args, options) =>
  execFileSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, stdio: "pipe", ...options });

function importedNames(name, { version, day }, earlier) {
  const target = mkdtempSync(join(tmpdir(), "releases-"));
  const until = new Date(Date.parse(day) + 600 * 86_400_000).toISOString();
  try {
    const install = ["pip", "install", "--python", "python3", "--only-binary", ":all:", "--exclude-newer", until];
    output(process.env.UV ?? "uv", [...install, "--target", target, `${name}==${version}`]);
    const env = { ...process.env, PYTHONPATH: target, HF_HUB_OFFLINE: "1", MPLBACKEND: "Agg" };
    return output("python3", ["-S", here("imported.py"), index[name].modules[0]], { env, input: earlier });
  } finally {
    rmSync(target, { recursive: true });
  }
}

function removedBetween(name, before, after) {
  if (oracle === "parsed")
    return output("python3", [here("parsed.py"), join(cache, name), before.version, after.version]);
  return importedNames(name, after, importedNames(name, before, ""));
}

function logFor(entry) {
  const [kind, owner, name] = entry.split(" ");
  const [line, error] = {
    module: [`import ${owner}`, `ModuleNotFoundError: No module named '${owner}'`],
    name: [`from ${owner} import ${name}`, `ImportError: cannot import name '${name}' from '${owner}'`],
    attribute: [`thing.${name}`, `AttributeError: '${owner}' object has no attribute '${name}'`],
    keyword: [`call(${name}=1)`, `TypeError: ${owner}() got an unexpected keyword argument '${name}'`],
  }[kind];
  return `Traceback (most recent call last):\n  File "/w/train.py", line 3, in <module>\n    ${line}\n${error}\n`;
}

const tally = {};
for (const name of oracle === "parsed" ? Object.keys(index).filter((each) => each !== "python") : LIGHT) {
  const { releases } = index[name];
  const pairs = releases.slice(1).map((after, place) => [releases[place], after]);
  // Earlier releases have no wheels for Python 3.11, and the newest may have none either.
  const usable =
    oracle === "parsed" ? pairs : pairs.filter(([{ day }, after]) => day > "2022-11" && after.day < "2026");
  for (const [before, after] of drawn(usable, oracle === "parsed" ? 4 : 2)) {
    for (const entry of drawn(JSON.parse(removedBetween(name, before, after)), oracle === "parsed" ? 4 : 15)) {
      const { causes } = await diagnoseText(logFor(entry));
      const [, advised, range] = /\b([a-z][\w-]+?)(?:-full)?([<>][^']+)'/.exec(causes[0]?.fix.join("\n")) ?? [];
      const isRight = advised === name && satisfies(before.version, range) && !satisfies(after.version, range);
      const result = isRight ? "right" : advised === name ? "other release" : advised ? "other package" : "no range";
      tally[result] = (tally[result] ?? 0) + 1;
      if (!isRight)
        console.log(
          `${result}: ${name} ${before.version} to ${after.version}: ${entry}: ${advised ?? ""}${range ?? ""}`,
        );
    }
  }
}
console.log(tally);
