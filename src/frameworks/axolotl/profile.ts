import type { Profile } from "../framework.js";
import { TRAINER } from "../setting-names.js";

export const axolotl: Profile = {
  name: "axolotl",
  code: /(?:^|\/)axolotl\//,
  buildsOn: "huggingface",
  settings: {
    ...TRAINER,
    batchSize: "`micro_batch_size`",
    evalBatchSize: "`eval_batch_size`",
    inputSize: "`sequence_len`",
    maxLength: "`sequence_len`",
    recompute: "set `gradient_checkpointing: true`",
    useBf16: "set `bf16: true`",
  },
};
