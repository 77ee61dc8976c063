import type { Profile } from "../framework.js";

const isYaml = (text: string): boolean =>
  /^(?:\s|- |[A-Za-z_]\w*:(?: |$))(?<!(?:Error|Exception|Warning): )/.test(text);

export const paddleseg: Profile = {
  name: "Paddle",
  code: /(?:^|\/)paddle(?:seg)?\//,
  needsConfig: /(?:^|\/)paddleseg\//,
  dump: { keyword: "-Config Information-", heading: /---Config Information-+\s*$/, lines: () => isYaml },
  settings: { batchSize: "`batch_size`", inputSize: "`crop_size`", classes: "`num_classes`" },
};
