// Transformers and Diffusers.
import type { Framework } from "../framework.js";
import { trainerCheckpoints } from "./checkpoints.js";
import { trainer } from "./trainer.js";

const JSON_FILE = /\.json$/i;

export const huggingFace: Framework = {
  id: "huggingface",
  trainers: [trainer],
  configs: {
    recognises: (file, text) => JSON_FILE.test(file) && /"(?:model_type|architectures)"\s*:/.test(text),
    defaultFor: JSON_FILE,
    load: async (file, options) =>
      (await import("../../config/single-file.js")).loadSingleFile(file, options, {
        name: "transformers",
        // Python's json module takes nothing but plain UTF-8.
        refuses: (encoding) => encoding !== "utf-8",
      }),
    review: async (config, options) => (await import("./review.js")).reviewHuggingFace(config, options),
    decisiveKeys: [/^(?:model_type|vocab_size|max_position_embeddings|n_positions|torch_dtype|dtype)$/],
    modelFolder: {
      config: "config.json",
      entries: /^(?:tokenizer(?:_config)?|vocab)\.json$/,
      settings: /\.(?:json|txt|model|jinja|tiktoken|py)$/,
    },
  },
  checkpoints: trainerCheckpoints,
};
