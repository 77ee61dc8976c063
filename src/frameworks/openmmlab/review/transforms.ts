import type { SplitDataset } from "../config/splits.js";

// The transforms of mmcv, MMSegmentation, MMDetection and MMYOLO that leave the meaning of labels alone.
const STOCK = new Set(
  `LoadImageFromFile LoadImageFromNDArray LoadSingleRSImageFromFile LoadMultiChannelImageFromFiles LoadAnnotations
  LoadProposals Resize RandomResize RandomChoiceResize ResizeToMultiple ResizeShortestEdge FixShapeResize
  FixScaleResize SegRescale RandomCrop CenterCrop MinIoURandomCrop RandomCenterCropPad Expand Pad RandomFlip
  RandomRotate RandomRotFlip RandomShift RandomAffine RandomCutOut CutOut RandomErasing RandomMosaic Mosaic CachedMosaic
  MixUp CachedMixUp CopyPaste InstaBoost Albu PhotoMetricDistortion Normalize Rerange CLAHE AdjustGamma RGB2Gray
  RandomGrayscale YOLOXHSVRandomAug AutoAugment RandAugment FilterAnnotations GenerateEdge Compose RandomChoice
  RandomApply RandomOrder TestTimeAug MultiScaleFlipAug DefaultFormatBundle ImageToTensor ToTensor ToDataContainer
  Transpose Collect PackSegInputs PackDetInputs LetterResize YOLOv5KeepRatioResize YOLOv5RandomAffine YOLOv5MixUp
  YOLOv5HSVRandomAug YOLOv5CopyPaste YOLOXMixUp Mosaic9`.split(/\s+/),
);

/** The first transform that firstfault does not know, and that may therefore change the labels. */
export function customTransform({ transforms }: SplitDataset): string | undefined {
  const custom = transforms.find((transform) => !STOCK.has(transform.type ?? ""));
  return custom && (custom.type ?? custom.key);
}

// These bring the mask to a size that follows from the image or from their settings.
const RESIZES = /^(?:Resize|RandomResize|RandomChoiceResize|ResizeShortestEdge|RandomMosaic)$/;
// These apply one window, or one amount of padding, to both.
const NEEDS_ONE_SIZE = /Crop|CutOut|^Pad$|^RandomRotate$|^Albu$/;

/** Whether the loaded mask is resized with its image before any step takes them to have one size. */
export function resizesBoth({ transforms }: SplitDataset): boolean {
  const types = transforms.map(({ type }) => type ?? "");
  const afterLoading = types.slice(types.indexOf("LoadAnnotations") + 1);
  return RESIZES.test(afterLoading.find((type) => RESIZES.test(type) || NEEDS_ONE_SIZE.test(type)) ?? "");
}
