import { decodeText } from "../../text/encoding.js";
import { counted } from "../../text/words.js";
import {
  aboutLabels,
  absentClasses,
  absentIds,
  type CommonProblem,
  classCountUnknown,
  commonVerdicts,
  conclusion,
  crash,
  inspectImage,
  mistrain,
  note,
  recordLabelFailure,
  settingText,
  subject,
  warning,
} from "../common.js";
import { failureOf, readWhole } from "../files.js";
import type { Conclusion, Format, Judgement, Verdict, Verdicts } from "../format.js";
import { sizeText } from "../images/probe.js";
import { recordEncoding } from "../lists.js";
import type { ClassShare, Tally } from "../result.js";
import type { YoloSpec } from "../spec.js";
import { countOf, type Recorder, timesSeen } from "../tally.js";
import { type RowProblem, readLabels } from "./labels.js";
import { planSamples, type Sample } from "./plan.js";

type YoloProblem = CommonProblem | RowProblem | "yolo-image-too-small" | "yolo-label-without-image";

const SMALLEST_SIDE = 10;
const DROPS = "Ultralytics drops those images";

/** Whether Ultralytics would keep the image that has these labels. */
function inspectLabels(spec: YoloSpec, path: string, record: Recorder<YoloProblem>): boolean {
  try {
    const { text, encoding } = decodeText(readWhole(path));
    recordEncoding(path, encoding, record, true);
    const { classes, shape, problems } = readLabels(spec, text);
    for (const label of classes) record.count("objects", label);
    if (classes.length > 0) record.count("files", shape);
    for (const [problem, { line, detail }] of problems) record.problem(problem, path, detail, line);
    return [...problems.keys()].every((problem) => problem === "yolo-box-empty");
  } catch (error) {
    // An image without a label file is a background image.
    const { kind } = failureOf(path, error);
    if (kind !== "missing") recordLabelFailure(path, error, record);
    return kind !== "damaged";
  }
}

async function inspect(spec: YoloSpec, { image, label }: Sample, record: Recorder<YoloProblem>): Promise<void> {
  const size = image === undefined ? undefined : await inspectImage(image, record);
  const isTiny = size !== undefined && Math.min(size.width, size.height) < SMALLEST_SIDE;
  if (image && isTiny) record.problem("yolo-image-too-small", image, sizeText(size));
  if (!inspectLabels(spec, label, record) || isTiny) record.count("files", "dropped");
}

function classOutOfRange({ name, classes, role }: YoloSpec, tally: Tally, count: number): Verdict {
  // The cache is keyed by paths and sizes alone, so labels in it are never compared with a changed class count.
  const isCached = countOf(tally, "files", "cache") > 0;
  const effect = isCached ? `${DROPS}, unless a stale .cache file lets them reach the loss` : DROPS;
  const message = `${subject(count, "label file", "has", "have")} a class that does not exist in ${name}`;
  return (isCached && role === "train" ? crash : mistrain)(
    "data.label-out-of-range",
    [message, classes && settingText(classes), effect].filter(Boolean).join("; "),
    "number the classes from 0, or add the missing names",
    ...(isCached ? ["then delete the .cache file beside the label folder"] : []),
  );
}

function dropping(verdict: Verdict): Verdict {
  return { ...verdict, crashes: false, message: `${verdict.message}; ${DROPS}` };
}

function verdicts(spec: YoloSpec, tally: Tally): Verdicts<YoloProblem> {
  const { name } = spec;
  const common = commonVerdicts(spec, "label file");
  const files = (count: number, what: string): string =>
    `${subject(count, "label file", "has", "have")} ${what} in ${name}`;
  return {
    "yolo-class-out-of-range": (count) => aboutLabels(classOutOfRange(spec, tally, count)),
    "yolo-row-malformed": (count) =>
      dropping(
        mistrain(
          "data.corrupt-file",
          files(count, "a malformed row"),
          "write each box as: class x_centre y_centre width height",
        ),
      ),
    "yolo-coordinates-out-of-range": (count) =>
      dropping(
        mistrain(
          "data.invalid-values",
          files(count, "coordinates outside 0 to 1"),
          "divide pixel coordinates by the image's width and height, and clip them",
        ),
      ),
    "yolo-box-empty": (count) =>
      warning("data.invalid-values", files(count, "a box without area"), "remove those rows"),
    "yolo-image-too-small": (count) =>
      dropping(
        warning(
          "data.invalid-values",
          `${subject(count, "image", "is", "are")} under ${SMALLEST_SIDE} pixels a side in ${name}`,
          "remove them",
        ),
      ),
    "yolo-label-without-image": (count) => note(`${files(count, "no image")} and will not be used`),
    ...common,
    "image-missing": (count) => dropping(common["image-missing"](count)),
    "image-damaged": (count) => dropping(common["image-damaged"](count)),
  };
}

function conclusions(spec: YoloSpec, tally: Tally): Conclusion[] {
  const { name, role, classes } = spec;
  const [boxes, polygons] = [countOf(tally, "files", "boxes"), countOf(tally, "files", "polygons")];
  const lost = Math.max(countOf(tally, "files", "dropped"), timesSeen(tally, "image-missing", "image-damaged"));
  if (tally.scanned === 0) return [];
  if (lost === tally.planned && spec.listing.kind === "images") {
    return [
      conclusion(
        "yolo-no-image-left",
        crash("data.empty", `every image is dropped from ${name}`, "mend the other findings"),
      ),
    ];
  }
  if (boxes + polygons === 0) {
    if (role === "test" || timesSeen(tally, "yolo-row-malformed") > 0) return [];
    const verdict = (role === "train" ? mistrain : warning)(
      "data.empty",
      `there are no labels in ${name}, so every image counts as background`,
      "put the labels of .../images/a.jpg in .../labels/a.txt",
    );
    return [{ ...conclusion("yolo-no-labels", verdict), needsAllLabels: true }];
  }
  const occurs = (id: number): boolean => countOf(tally, "objects", id) > 0;
  const found = spec.singleClass
    ? []
    : classes
      ? absentClasses(spec, absentIds(classes.value, spec.classNames, occurs))
      : [classCountUnknown(spec, spec.listing.kind === "labels" ? spec.listing.path : undefined)];
  if (boxes === 0 || polygons === 0) return found;
  const message = `${name} mixes ${counted(polygons, "file")} of polygons with ${boxes} of boxes, so all polygons are discarded`;
  const verdict = warning("data.invalid-values", message, "to train segmentation, give every object a polygon");
  return [...found, conclusion("yolo-boxes-and-polygons", verdict, boxes)];
}

function judge(spec: YoloSpec, tally: Tally): Judgement<YoloProblem> {
  const limit = spec.singleClass ? Infinity : (spec.classes?.value ?? Infinity);
  const shares = Object.entries(tally.counts.objects ?? {}).map(([label, count]): ClassShare => {
    const id = Number(label);
    const name = spec.classNames?.[id];
    return { label, ...(name ? { name } : {}), count, standing: id >= 0 && id < limit ? "class" : "invalid" };
  });
  return {
    summary: counted(tally.scanned, spec.listing.kind === "images" ? "image" : "label file"),
    verdicts: verdicts(spec, tally),
    conclusions: conclusions(spec, tally),
    compared: spec.classes !== null,
    distribution: { unit: "objects", shares },
  };
}

export const yolo: Format<YoloSpec, Sample, YoloProblem> = { plan: planSamples, inspect, judge };
