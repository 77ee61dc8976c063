import type { Framework } from "../framework.js";
import { trainer } from "./trainer.js";

const KEYS = /^(?:_base_|train_dataset|val_dataset|lr_scheduler|iters)\s*:/m;
const ITERATION = /^iter_\d+$/;
const [WEIGHTS, OPTIMIZER] = ["model.pdparams", "model.pdopt"];

export const paddleSeg: Framework = {
  id: "paddleseg",
  trainers: [trainer],
  configs: {
    recognises: (file, text) => /\.ya?ml$/i.test(file) && KEYS.test(text),
    load: async (file, options) => (await import("./load.js")).loadPaddleSeg(file, options),
    readDump: async (dump) => (await import("./load.js")).readYamlDump(dump),
    review: async (config, options) => (await import("./review.js")).reviewPaddleSeg(config, options),
    decisiveKeys: [
      /^model(?:\.backbone)?\.type$/,
      /^(?:model|(?:train|val)_dataset)\.(?:num_classes|ignore_index)$/,
      /^train_dataset\.type$/,
      /^batch_size$/,
      /^(?:optimizer\.type|lr_scheduler\.learning_rate)$/,
    ],
  },
  checkpoints: {
    format: "paddle",
    folderName: ITERATION,
    isNameAmbiguous: true,
    recognises: ({ files }) => files.includes(WEIGHTS) || files.includes(OPTIMIZER),
    // best_model has no optimizer on purpose.
    missing: ({ name, files }) =>
      (ITERATION.test(name) ? [WEIGHTS, OPTIMIZER] : [WEIGHTS]).filter((file) => !files.includes(file)),
  },
};
