import type { Profile } from "../framework.js";

export const huggingface: Profile = {
  name: "Transformers",
  code: /(?:^|\/)(?:transformers(?:_modules)?|trl|peft|unsloth\w*)\//,
};
