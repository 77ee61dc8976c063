import type { Profile } from "../framework.js";

const CODE = /(?:^|\/)ultralytics\//;

export const ultralytics: Profile = {
  name: "Ultralytics",
  code: CODE,
  needsConfig: CODE,
  settings: {
    batchSize: "the batch size (`batch=`)",
    evalBatchSize: "`batch=`",
    inputSize: "`imgsz=`",
    workers: "`workers=`",
    learningRate: "the learning rate (`lr0=`)",
    classes: "`names` in the data YAML",
    noWorkers: "pass `workers=0`",
    useFp32: "pass `amp=False`",
    weightsOnly: "give the file as `model=` and drop `resume`",
  },
};
