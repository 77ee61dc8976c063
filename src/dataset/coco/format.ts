import { withFileSource } from "../../text/byte-source.js";
import { HEAD_BYTES, unicodeEncodingOf } from "../../text/encoding.js";
import { counted } from "../../text/words.js";
import { compareWithStated } from "../boxes.js";
import { absentClasses, inspectImage, recordLabelFailure, requirePath } from "../common.js";
import { under } from "../files.js";
import type { Format, Judgement, Plan } from "../format.js";
import type { Size } from "../images/mask.js";
import { objectOf } from "../json.js";
import { recordEncoding } from "../lists.js";
import type { ClassShare, Tally } from "../result.js";
import type { CocoSpec } from "../spec.js";
import { countOf } from "../tally.js";
import { type CocoProblem, type CocoRecorder, cocoVerdicts } from "./problems.js";
import { streamLists } from "./stream.js";
import { fileNameOf, Survey, statedSize } from "./survey.js";

interface ListedImage extends Size {
  name: string | undefined;
}

function* listedImages(file: string, count: number): Generator<ListedImage> {
  let left = count;
  for (const { elements } of streamLists(file, ["images"])) {
    for (const image of elements.map(objectOf)) yield { name: fileNameOf(image), ...statedSize(image) };
    left -= elements.length;
    if (left <= 0) return;
  }
}

function plan(spec: CocoSpec, record: CocoRecorder): Plan<ListedImage> {
  const { file, imageDir } = spec;
  if (!requirePath(file, spec, record)) return [];
  try {
    const encoding = withFileSource(file, (source) => unicodeEncodingOf(source.read(0, HEAD_BYTES)));
    recordEncoding(file, encoding, record);
    const survey = new Survey(spec, record);
    survey.readIndex();
    survey.readAnnotations();
    if (imageDir === null || !requirePath(imageDir, spec, record)) return [];
    const length = survey.imageCount;
    return { length, [Symbol.iterator]: (): Iterator<ListedImage> => listedImages(file, length) };
  } catch (error) {
    recordLabelFailure(file, error, record);
    return [];
  }
}

async function inspect({ imageDir }: CocoSpec, { name, ...stated }: ListedImage, record: CocoRecorder): Promise<void> {
  if (name === undefined || imageDir === null) return;
  const path = under(imageDir, name.replaceAll("\\", "/"));
  const actual = await inspectImage(path, record);
  if (actual) compareWithStated(path, actual, stated, record);
}

function judge(spec: CocoSpec, tally: Tally): Judgement<CocoProblem> {
  const shares = Object.entries(tally.counts.objects ?? {}).map(
    ([label, count]): ClassShare => ({
      label,
      count,
      standing: countOf(tally, "invalid", label) ? "invalid" : "class",
    }),
  );
  const absent = shares.filter(({ count }) => count === 0).map(({ label }) => label);
  const entries = (key: string, noun: string): string => counted(countOf(tally, "entries", key), noun);
  return {
    summary: `${entries("images", "image")}, ${entries("annotations", "annotation")}`,
    verdicts: cocoVerdicts(spec),
    // An export may hold a parent category without objects, which only matters if a config selects it.
    conclusions: spec.classNames && absent.length < shares.length ? absentClasses(spec, absent) : [],
    compared: spec.classes !== null,
    distribution: { unit: "objects", shares },
  };
}

export const coco: Format<CocoSpec, ListedImage, CocoProblem> = { plan, inspect, judge };
