// mmengine and mmcv 1.x, with MMSegmentation, MMDetection, MMYOLO and MMDetection3D. Det3D follows their rules.
import type { Framework } from "../framework.js";
import { mmcv, mmengine } from "./trainers.js";

const JSON_KEYS = /"(?:_base_|train_dataloader)"\s*:|"workflow"\s*:\s*\[/;
const YAML_KEYS =
  /^["' {]*(?:train_dataloader|default_scope|optim_wrapper|workflow|log_config)["']?\s*:|^_base_\s*:[^:]*\.py\b/m;

export const openMMLab: Framework = {
  id: "openmmlab",
  trainers: [mmengine, mmcv],
  configs: {
    recognises: (file, text) =>
      /\.json$/i.test(file) ? JSON_KEYS.test(text) : /\.ya?ml$/i.test(file) && YAML_KEYS.test(text),
    defaultFor: /\.py$/i,
    load: async (file, options) => (await import("./config/load.js")).loadOpenMMLab(file, options),
    readDump: async (dump) => (await import("./config/dump.js")).readAssignments(dump),
    review: async (config, options) => (await import("./review/review.js")).reviewOpenMMLab(config, options),
    suspicions: async (config, isDataRead) => (await import("./suspicions.js")).suspicionsIn(config, isDataRead),
    resumption: async ({ root }) => (await import("./review/resume.js")).resumptionOf(root),
    palette: async (config) => (await import("./palette.js")).paletteOf(config),
    decisiveKeys: [
      /^model(?:\.backbone|\.\w+_head(?:\.\d+)?)?\.type$/,
      /^model\.(?:.*\.)?(?:num_classes|ignore_index|seg_pad_val)$/,
      /^(?:train_dataloader|data\.train)(?:\.datasets?|\.\d+)*\.(?:type|classes|metainfo\.classes|reduce_zero_label)$/,
      /^(?:train_dataloader\.batch_size|data\.samples_per_gpu|batch_size|crop_size|gpu_ids|fp16\.\w+)$/,
      /^(?:optim_wrapper\.type|(?:optim_wrapper\.)?optimizer\.(?:type|lr))$/,
    ],
    hasVariables: true,
  },
};
