import type { Framework } from "../framework.js";
import { trainer } from "./trainer.js";

const YAML = /\.ya?ml$/i;
// A `train` that opens a section of its own is a setting of some other program.
const KEYS = /^(?:names|nc)[ \t]*:|^train[ \t]*:(?:[ \t]*[^\s#]|\s*-)/m;

export const ultralytics: Framework = {
  id: "ultralytics",
  trainers: [trainer],
  configs: {
    recognises: (file, text) => YAML.test(file) && KEYS.test(text),
    defaultFor: YAML,
    load: async (file, options) =>
      (await import("../../config/single-file.js")).loadSingleFile(file, options, {
        name: "Ultralytics",
        // It drops the bytes that it cannot decode.
        refuses: (encoding) => encoding.startsWith("utf-16"),
      }),
    review: async (config) => (await import("./review.js")).reviewUltralytics(config),
    decisiveKeys: [/^(?:nc|names)$/],
    nameInDataset: /^(?:data|dataset)\.ya?ml$/,
  },
};
