import { execFileSync } from "node:child_process";
import fc from "fast-check";
import { expect, test } from "vitest";
import { innerOf } from "../../src/supervise/resume/shell.js";

function resumed(command, words = ["--resume", "a b"]) {
  const inner = innerOf(command);
  return inner?.rebuild([...inner.words, ...words]);
}

test.each([
  ["python t.py", "python t.py --resume 'a b'"],
  ['python t.py --out "$OUT" # go', `python t.py --out "$OUT" --resume 'a b' # go`],
  ["source env.sh; python t.py >log 2>&1; echo done", "source env.sh; python t.py --resume 'a b' >log 2>&1; echo done"],
  ["python t.py 2>&1 | awk '{print $1}'", "python t.py --resume 'a b' 2>&1 | awk '{print $1}'"],
  ["cd x && N=$(nproc) ./train \\\n -v | tee log", "cd x && N=$(nproc) ./train \\\n -v --resume 'a b' | tee log"],
  ["sh -c 'python t.py'", String.raw`sh -c 'python t.py --resume '\''a b'\'''`],
  ["python prepare.py && python t.py", undefined],
  ["python - <<END\nprint()\nEND", undefined],
  ["python `ls`", undefined],
])("finds the training in %j", (script, expected) => {
  expect(resumed(["srun", "bash", "-o", "pipefail", "-lc", script])?.at(-1)).toBe(expected);
});

test("gives a script that reads its arguments a $0, and leaves other commands as they are", () => {
  expect(resumed(["sh", "-c", 'python t.py "$@"'], ["x"])).toEqual(["sh", "-c", 'python t.py "$@"', "sh", "x"]);
  expect(resumed(["bash", "t.sh", "-c", "a.yaml"], ["x"])).toEqual(["bash", "t.sh", "-c", "a.yaml", "x"]);
});

test("any word arrives as it is", () => {
  const arrives = (word) => {
    const [program, ...args] = resumed(["sh", "-c", "/usr/bin/env printf %s"], [word]);
    expect(execFileSync(program, args, { encoding: "utf8" })).toBe(word);
  };
  fc.assert(fc.property(fc.string(), arrives), { seed: 3, numRuns: 40 });
});
