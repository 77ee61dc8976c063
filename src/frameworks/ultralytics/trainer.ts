import { basename } from "node:path";
import { type Command, withSetting } from "../../config/command-line.js";
import type { Trainer } from "../trainer.js";

const isYoloCommand = (command: Command): boolean =>
  command.some((word) => /^(?:yolo|ultralytics)$/.test(basename(word)));

export const trainer: Trainer = {
  name: "Ultralytics",
  runs: ({ command, output }) => isYoloCommand(command) || /^Ultralytics (?:YOLOv)?\d/m.test(output),
  folder: ({ output }) => /^Logging results to (.*)/m.exec(output)?.[1],
  resumable: /^(?:last|epoch\d+)\.pt$/,
  resume: ({ command }, checkpoint) =>
    isYoloCommand(command) ? withSetting(withSetting(command, "model", checkpoint), "resume", "True") : undefined,
};
