import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { settingOf, withSetting } from "../../config/command-line.js";
import { attempted } from "../../errors.js";
import type { Trainer } from "../trainer.js";

export const trainer: Trainer = {
  name: "Hugging Face's Trainer",
  runs: ({ command, output }) =>
    /\{'loss': .*'learning_rate': .*'epoch': |\*{5} Running training \*{5}/.test(output) ||
    holdsTrainerState(settingOf(command, "--output_dir")?.value),
  folder: ({ command }) => settingOf(command, "--output_dir")?.value,
  resumable: /^checkpoint-\d+$/,
  resume: ({ command }, checkpoint) => withSetting(command, "--resume_from_checkpoint", checkpoint),
};

function holdsTrainerState(folder: string | undefined): boolean {
  const names = folder === undefined ? [] : (attempted(() => readdirSync(folder)) ?? []);
  return names.some((name) => existsSync(join(folder ?? "", name, "trainer_state.json")));
}
