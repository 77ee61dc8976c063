// What `run --guard`, and the note of written files under `--restarts`, add to a training step on the CPU.
// Set PYTHON to an interpreter that has PyTorch; without one, the environment of the live tests is used.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { BIN, here } from "./measure.mjs";

function pythonWithTorch() {
  const cache = process.env.FIRSTFAULT_LAB_CACHE || join(homedir(), ".cache", "firstfault-lab");
  const cached = existsSync(cache) ? readdirSync(cache).filter((name) => name.startsWith("torch-")) : [];
  const candidates = [process.env.PYTHON ?? "python3", ...cached.map((name) => join(cache, name, "bin/python"))];
  return candidates.find((python) => spawnSync(python, ["-c", "import torch"]).status === 0);
}

// glibc otherwise hands large tensors back to the kernel now and then, and the page faults drown what is measured.
const env = { ...process.env, MALLOC_TRIM_THRESHOLD_: `${2 ** 30}`, MALLOC_MMAP_THRESHOLD_: `${2 ** 25}` };

const percent = (ratio) => `${(100 * (ratio - 1)).toFixed(1)}%`;

function reportWrites(python, scratch) {
  const variables = { ...env, PYTHONPATH: here("../src/supervise/site-packages"), PYTHONDONTWRITEBYTECODE: "1" };
  const measured = JSON.parse(
    execFileSync(python, [here("guard/writes.py"), scratch], { encoding: "utf8", env: variables }),
  );
  const rows = Object.entries(measured.results).map(([work, { off, ratio }]) => [
    work,
    { "CPU ms": Number(off.toFixed(2)), "noting writes": percent(ratio) },
  ]);
  console.log(`Python ${measured.python}`);
  console.table(Object.fromEntries(rows));
}

function report(python) {
  const scratch = mkdtempSync(join(tmpdir(), "firstfault-bench-"));
  try {
    const command = [BIN, "run", "--dir", scratch, "--guard-nan", "--", python, here("guard/step.py")];
    const { torch, results } = JSON.parse(execFileSync(process.execPath, command, { encoding: "utf8", env }));
    const rows = Object.entries(results).map(([model, { off, ...ratios }]) => [
      model,
      {
        "step, CPU ms": Number(off.toFixed(2)),
        "--guard": percent(ratios["--guard"]),
        "--guard-nan": percent(ratios["--guard-nan"]),
      },
    ]);
    console.log(`PyTorch ${torch}, one thread`);
    console.table(Object.fromEntries(rows));
    reportWrites(python, scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

const python = pythonWithTorch();
if (python) report(python);
else console.log("Skipped: set PYTHON to an interpreter that has PyTorch, or run `npm run test:live` once.");
