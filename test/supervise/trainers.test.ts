import { realpathSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { splitWords } from "../../src/config/command-line.js";
import { trainerOf } from "../../src/frameworks/registry.js";
import { shellWord } from "../../src/text/words.js";
import { folderWith } from "../support/folder.js";

const MMENGINE = "01/02 10:00:00 - mmengine - INFO - Checkpoints will be saved to /w/v1.2.\n";
const MMCV = "2023-01-02 10:00:00,000 - mmseg - INFO - Start running, host: u@h, work_dir: /w/old\n";
const PADDLESEG = "2023-01-02 10:00:00 [INFO]\t[TRAIN] epoch: 1, iter: 10/100, loss: 0.5123, lr: 0.01\n";
const TRAINER = "{'loss': 0.51, 'grad_norm': 1.2, 'learning_rate': 5e-05, 'epoch': 0.1}\n";
const SWITCH = "parser.add_argument(\n'--resume', action='store_true')";
const VALUE = "parser.add_argument('--amp', action='store_true')\nparser.add_argument('--resume', nargs='?')";

function resumed(output, script, args, checkpoint = "C") {
  const command = [join(folderWith({ "train.py": script }), "train.py"), ...splitWords(args)];
  const job = { command, output };
  return [trainerOf(job).folder(job), trainerOf(job).resume(job, checkpoint)?.slice(1).join(" ")];
}

test.each([
  [MMENGINE, SWITCH, "c.py", "/w/v1.2", "c.py --resume --cfg-options resume=True load_from=C"],
  [
    MMENGINE,
    SWITCH,
    "c.py --cfg-options load_from=a --amp",
    "/w/v1.2",
    "c.py --cfg-options load_from=a resume=True load_from=C --amp --resume",
  ],
  [MMENGINE, VALUE, "c.py --resume --amp", "/w/v1.2", "c.py --amp --resume C"],
  [MMENGINE, VALUE, "c.py --resume=old.pth", "/w/v1.2", "c.py --resume=C"],
  [MMENGINE, "p.add_argument('config')", "c.py", "/w/v1.2", "c.py --cfg-options resume=True load_from=C"],
  [
    `default_scope = 'mmseg'\n${MMENGINE}`,
    "",
    "c.py",
    "/w/v1.2",
    "c.py --resume --cfg-options resume=True load_from=C",
  ],
  [MMCV, "p.add_argument('--resume-from')", "c.py --resume-from old.pth", "/w/old", "c.py --resume-from C"],
  [MMCV, "p.add_argument('--resume_from')", "c.py", "/w/old", "c.py --resume_from C"],
  [PADDLESEG, "", "--config c.yml", "output", "--config c.yml --resume_model C"],
  [TRAINER, "", "--output_dir=o", "o", "--output_dir=o --resume_from_checkpoint C"],
  ["Ultralytics 8.3.0\nLogging results to runs/train2\n", "", "", "runs/train2", undefined],
])("knows the folder and the flags: %#", (output, script, args, folder, expected) => {
  expect(resumed(output, script, args)).toEqual([folder, expected]);
});

test("gives mmengine a link for a path that --cfg-options would take apart", () => {
  const checkpoint = join(folderWith({ "lr 0,1/iter_4.pth": "" }), "lr 0,1/iter_4.pth");
  const link = resumed(MMENGINE, SWITCH, "c.py", checkpoint)[1].split("load_from=")[1];
  expect([/[ ,]/.test(link), realpathSync(link)]).toEqual([false, checkpoint]);
  rmSync(dirname(link), { recursive: true });
});

test("names the checkpoint as Ultralytics' model", () => {
  const job = { command: ["yolo", "train", "model=yolo11n.pt", "epochs=9"], output: "" };
  expect(trainerOf(job).resume(job, "last.pt")).toEqual(["yolo", "train", "model=last.pt", "epochs=9", "resume=True"]);
});

test("splits --resume-with into the words that were quoted", () => {
  const roundTrip = (words) => void expect(splitWords(words.map(shellWord).join("  "))).toEqual(words);
  fc.assert(fc.property(fc.array(fc.string()), roundTrip), { seed: 7 });
});
