// Only this file and profiles.ts list the frameworks. Where two recognise the same thing, the earlier wins.
import type { Config } from "../config/config.js";
import { InputError } from "../errors.js";
import { accelerate } from "./accelerate/index.js";
import { axolotl } from "./axolotl/index.js";
import { deepSpeed } from "./deepspeed/index.js";
import type { CheckpointLayout, ConfigSupport, Framework } from "./framework.js";
import { huggingFace } from "./huggingface/index.js";
import { llamaFactory } from "./llamafactory/index.js";
import { openMMLab } from "./openmmlab/index.js";
import { otherPrograms } from "./others/index.js";
import { paddleSeg } from "./paddleseg/index.js";
import type { JobFacts, Trainer } from "./trainer.js";
import { trl } from "./trl/index.js";
import { ultralytics } from "./ultralytics/index.js";

const FRAMEWORKS: readonly Framework[] = [
  openMMLab,
  otherPrograms,
  axolotl,
  llamaFactory,
  trl,
  accelerate,
  deepSpeed,
  paddleSeg,
  huggingFace,
  ultralytics,
];

export type ConfigReader = ConfigSupport & Pick<Config, "format">;

export const CONFIG_READERS = FRAMEWORKS.flatMap(({ id, configs }): ConfigReader[] =>
  configs ? [{ ...configs, format: id }] : [],
);

export const CHECKPOINT_LAYOUTS = FRAMEWORKS.flatMap(({ checkpoints }): CheckpointLayout[] =>
  checkpoints ? [checkpoints] : [],
);

export function readerOf({ format, file }: Pick<Config, "format" | "file">): ConfigReader {
  const reader = CONFIG_READERS.find((one) => one.format === format);
  if (!reader) throw new InputError(`${file}: holds a config of ${format}, which firstfault does not read`);
  return reader;
}

export function readerRecognising(file: string, text: string): ConfigReader | undefined {
  return CONFIG_READERS.find((reader) => reader.recognises(file, text));
}

export function trainerOf(job: JobFacts): Trainer | undefined {
  return FRAMEWORKS.flatMap(({ trainers = [] }) => trainers).find((trainer) => trainer.runs(job));
}
