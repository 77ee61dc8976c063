import { ranges } from "../../text/words.js";
import type { Framework, Listing } from "../framework.js";
import { absent, numbersIn } from "../numbered-files.js";

const STATES = /_(?:model|optim)_states\.pt$/;

function missingRanks({ files }: Listing, ranks: number | undefined): string[] {
  if (!files.some((file) => file.endsWith("_model_states.pt"))) return ["its model_states file"];
  return ["optim", "model"].flatMap((kind) => {
    const present = numbersIn(files, new RegExp(`zero_pp_rank_(\\d+)_mp_rank_\\d+_${kind}_states`));
    const missing = present.length > 0 ? absent(present, 0, ranks ?? Math.max(...present)) : [];
    return missing.length > 0 ? [`the ${kind}_states file of rank ${ranges(missing)}`] : [];
  });
}

export const deepSpeed: Framework = {
  id: "deepspeed",
  checkpoints: {
    format: "deepspeed",
    folderName: /^global_step\d+$/,
    markers: STATES,
    recognises: ({ files }) => files.some((file) => STATES.test(file)),
    missing: missingRanks,
  },
};
