import type { Profile } from "../framework.js";
import { TRAINER } from "../setting-names.js";

export const llamafactory: Profile = {
  name: "LLaMA-Factory",
  code: /(?:^|\/)llamafactory\//,
  buildsOn: "huggingface",
  settings: {
    ...TRAINER,
    inputSize: "`cutoff_len`",
    maxLength: "`cutoff_len`",
    recompute: "set `enable_liger_kernel: true`",
    useBf16: "set `bf16: true`",
    longerTimeout: "set `ddp_timeout: 7200`",
    otherPort: "set `MASTER_PORT=29501`",
  },
};
