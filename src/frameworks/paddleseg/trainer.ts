import { settingOf, withSetting } from "../../config/command-line.js";
import type { Trainer } from "../trainer.js";

export const trainer: Trainer = {
  name: "PaddleSeg",
  runs: ({ output }) => /\[TRAIN\] epoch: \d+, iter: /.test(output),
  folder: ({ command }) => settingOf(command, "--save_dir")?.value ?? "output",
  // It takes the step from the folder's name, so best_model will not do.
  resumable: /^iter_\d+$/,
  resume: ({ command }, checkpoint) => withSetting(command, "--resume_model", checkpoint),
};
