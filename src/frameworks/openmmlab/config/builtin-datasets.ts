// What MMSegmentation's and MMDetection's dataset classes hold as released. Their source is preferred where it can be
// found, because users edit it.

export interface BuiltinDataset {
  layout: "masks" | "coco" | "voc";
  /** The names, or only their number. */
  classes?: string[] | number;
  /** Defaults of the constructor. */
  defaults?: Record<string, string | boolean>;
}

function names(text: string): string[] {
  return text.trim().split(/,\s*/);
}

const VOC = names(`aeroplane, bicycle, bird, boat, bottle, bus, car, cat, chair, cow, diningtable, dog, horse,
  motorbike, person, pottedplant, sheep, sofa, train, tvmonitor`);

const CITYSCAPES = names(`road, sidewalk, building, wall, fence, pole, traffic light, traffic sign, vegetation,
  terrain, sky, person, rider, car, truck, bus, train, motorcycle, bicycle`);

const COCO = names(`person, bicycle, car, motorcycle, airplane, bus, train, truck, boat, traffic light, fire hydrant,
  stop sign, parking meter, bench, bird, cat, dog, horse, sheep, cow, elephant, bear, zebra, giraffe, backpack,
  umbrella, handbag, tie, suitcase, frisbee, skis, snowboard, sports ball, kite, baseball bat, baseball glove,
  skateboard, surfboard, tennis racket, bottle, wine glass, cup, fork, knife, spoon, bowl, banana, apple, sandwich,
  orange, broccoli, carrot, hot dog, pizza, donut, cake, chair, couch, potted plant, bed, dining table, toilet, tv,
  laptop, mouse, remote, keyboard, cell phone, microwave, oven, toaster, sink, refrigerator, book, clock, vase,
  scissors, teddy bear, hair drier, toothbrush`);

function masks(classes?: string[] | number, image = ".jpg", mask = ".png", reducesZero = false): BuiltinDataset {
  return {
    layout: "masks",
    classes,
    defaults: { img_suffix: image, seg_map_suffix: mask, reduce_zero_label: reducesZero },
  };
}

const SEGMENTATION: Record<string, BuiltinDataset> = {
  CustomDataset: masks(),
  BaseSegDataset: masks(),
  ADE20KDataset: masks(150, ".jpg", ".png", true),
  BDD100KDataset: masks(19),
  ChaseDB1Dataset: masks(2, ".png", "_1stHO.png"),
  CityscapesDataset: masks(CITYSCAPES, "_leftImg8bit.png", "_gtFine_labelTrainIds.png"),
  COCOStuffDataset: masks(171, ".jpg", "_labelTrainIds.png"),
  DarkZurichDataset: masks(CITYSCAPES, "_rgb_anon.png", "_gt_labelTrainIds.png"),
  DRIVEDataset: masks(2, ".png", "_manual1.png"),
  FaceOccludedDataset: masks(2),
  HRFDataset: masks(2, ".png"),
  iSAIDDataset: masks(16, ".png", "_instance_color_RGB.png"),
  ISPRSDataset: masks(6, ".png", ".png", true),
  LIPDataset: masks(20),
  LoveDADataset: masks(7, ".png", ".png", true),
  MapillaryDataset_v1: masks(66),
  MapillaryDataset_v2: masks(124),
  NightDrivingDataset: masks(CITYSCAPES, "_leftImg8bit.png", "_gtCoarse_labelTrainIds.png"),
  PascalContextDataset: masks(60),
  PascalContextDataset59: masks(59, ".jpg", ".png", true),
  PascalVOCDataset: masks(["background", ...VOC]),
  PotsdamDataset: masks(6, ".png", ".png", true),
  REFUGEDataset: masks(3, ".png"),
  STAREDataset: masks(2, ".png", ".ah.png"),
  SynapseDataset: masks(9),
};

const DETECTION: Record<string, BuiltinDataset> = {
  CocoDataset: { layout: "coco", classes: COCO },
  YOLOv5CocoDataset: { layout: "coco", classes: COCO },
  CityscapesDataset: { layout: "coco", classes: CITYSCAPES.slice(11) },
  XMLDataset: { layout: "voc" },
  VOCDataset: { layout: "voc", classes: VOC },
  YOLOv5VOCDataset: { layout: "voc", classes: VOC },
};

export type DatasetPackage = "mmseg" | "mmdet";

export function builtinDataset(owner: DatasetPackage, name: string): BuiltinDataset | undefined {
  const table = owner === "mmseg" ? SEGMENTATION : DETECTION;
  return Object.hasOwn(table, name) ? table[name] : undefined;
}
