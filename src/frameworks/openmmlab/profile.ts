import type { Profile } from "../framework.js";

const CODE = /(?:^|\/)(?:mm(?:cv|engine|seg|det|det3d)|det3d)\//;
const ASSIGNMENT = /^\s*[A-Za-z_]\w* ?= ?\S/;
// Pastes lose the indentation, so a continuation is also known by how it starts.
const CONTINUATION = /^(?:\s|[A-Za-z_]\w*=|dict\(|[\])}(['"{]|-?[\d.]+(?:e-?\d+)?(?:[,\])]|$)|True|False|None)/;
const STRING_OR_BRACKET = /'[^']*'|"[^"]*"|[()[\]{}]/g;

function pythonLines(): (text: string) => boolean {
  let depth = 0;
  return (text) => {
    if (!(depth > 0 ? CONTINUATION : ASSIGNMENT).test(text)) return false;
    for (const token of text.match(STRING_OR_BRACKET) ?? []) {
      if (token.length === 1) depth += "([{".includes(token) ? 1 : -1;
    }
    return true;
  };
}

export const openmmlab: Profile = {
  name: "OpenMMLab",
  code: CODE,
  needsConfig: CODE,
  dump: { keyword: "Config:", heading: /(?:^\s*|INFO\W{1,3}(?:[\w.]+:)?)Config:\s*(?=$|\w+ = )/, lines: pythonLines },
  settings: {
    batchSize: "`train_dataloader.batch_size` (formerly `samples_per_gpu`)",
    evalBatchSize: "`val_dataloader.batch_size`",
    inputSize: "the crop size",
    learningRate: "the optimizer's `lr`",
    classes: "`num_classes` in every head",
    recompute: "set `with_cp=True` in the backbone",
    clip: "set `clip_grad=dict(max_norm=35)`",
    findUnused: "put `find_unused_parameters = True` in the config",
    otherPort: "set `PORT=29501` before dist_train.sh",
    keepFewer: "set `max_keep_ckpts=2`",
    weightsOnly: "give the file as `load_from` and turn `resume` off",
  },
};
