import type { Profile } from "../framework.js";
import { TRAINER } from "../setting-names.js";

export const trl: Profile = {
  name: "TRL",
  code: /(?:^|\/)trl\/(?:scripts\/(?!utils)|cli\b)/,
  buildsOn: "huggingface",
  settings: TRAINER,
};
