// The first of a check's three steps: read the configs and checkpoints, and decide what to scan.
import { dirname } from "node:path";
import type { Finding } from "../causes/finding.js";
import type { Checkpoint } from "../checkpoint/index.js";
import { ConfigError } from "../config/config.js";
import { binaryIfOne } from "../dataset/masks/labels.js";
import type { DatasetSpec, Setting } from "../dataset/spec.js";
import { InputError } from "../errors.js";
import { redactData } from "../redact/data.js";
import { checkCheckpoints, withSavedEmbedding } from "./checkpoints.js";
import type { Resumption } from "./openmmlab/resume.js";
import { combined, type Review } from "./review.js";
import { type Subject, subjectsOf } from "./subjects.js";

export interface PlanOptions {
  /** KEY=VALUE overrides for each config. */
  cfgOptions?: readonly string[];
  /** The number of classes. It takes the place of a config's in the scan. */
  classes?: number;
  /** The label that masks use for "not labelled". By default the config's, or 255. */
  ignoreIndex?: number;
  /** For a language model: the longest sequence that training will feed it. */
  maxLength?: number;
  /** `fraction` is the share of the present checkpoint or split that has been read. */
  onProgress?: (text: string, fraction: number) => void;
}

/** Plain data: the findings that need no scan, and the scans to make. */
export interface Plan extends Review {
  subjects: Subject[];
  checkpoints: CheckpointSummary[];
}

export interface CheckpointSummary extends Omit<Checkpoint, "tensors"> {
  /** How many it holds. */
  tensors: number;
}

type Planned = Partial<Review> & { resumption?: Resumption };

function bareSpec({ kind, path }: Subject): DatasetSpec | undefined {
  const split = { name: path, role: "train" } as const;
  const masks = { ...split, kind: "masks", classes: null, ignoreIndex: 255 } as const;
  switch (kind) {
    case "masks":
      return { ...masks, listing: { kind: "bare", path } };
    case "mask-list":
      return {
        ...masks,
        listing: { kind: "list", file: path, root: dirname(path), separator: " " },
      };
    case "coco":
      return { ...split, kind, file: path, imageDir: null, classNames: null, classes: null };
    case "yolo":
      return { ...split, kind, listing: { kind: "labels", path }, classes: null };
    case "voc":
      return { ...split, kind, annotations: path, imageDir: null, classNames: null, classes: null };
    case "points":
      return { ...split, kind, infoFile: path, root: dirname(path), dimensions: null, classNames: null };
    default:
      return undefined;
  }
}

function withOptions(spec: DatasetSpec, { classes, ignoreIndex }: PlanOptions): DatasetSpec {
  const setting: Setting<number> | null =
    classes === undefined ? null : { value: classes, key: "--classes", file: null, line: null };
  if (spec.kind === "masks")
    return { ...spec, classes: binaryIfOne(setting) ?? spec.classes, ignoreIndex: ignoreIndex ?? spec.ignoreIndex };
  return "classes" in spec ? { ...spec, classes: setting ?? spec.classes } : spec;
}

function emptyFileFinding(file: string): Finding {
  const fix = ["write or copy it again; a full disk or an interrupted copy leaves such files"];
  const examples = [{ file, line: null }];
  return {
    rule: "file-empty",
    severity: "error",
    cause: "data.corrupt-file",
    message: `${file} is empty`,
    count: 1,
    examples,
    fix,
  };
}

async function planConfig(path: string, options: PlanOptions): Promise<Planned> {
  const [{ loadConfig }, { reviewConfig }, { resumptionOf }, { redactorOfConfigs }] = await Promise.all([
    import("../config/load.js"),
    import("./review-config.js"),
    import("./openmmlab/resume.js"),
    import("../config/secrets.js"),
  ]);
  try {
    const config = await loadConfig(path, options);
    const review = await reviewConfig(config, { readsFiles: true, maxLength: options.maxLength });
    const quoting = redactData({ findings: review.findings, hazards: review.hazards }, redactorOfConfigs(config));
    return { ...review, ...quoting, resumption: config.format === "openmmlab" ? resumptionOf(config.root) : undefined };
  } catch (error) {
    if (error instanceof ConfigError) return { findings: [error.finding] };
    throw error;
  }
}

async function planSubject(subject: Subject, options: PlanOptions): Promise<Planned> {
  if (subject.kind === "config") return planConfig(subject.path, options);
  if (subject.kind === "empty") return { findings: [emptyFileFinding(subject.path)] };
  const spec = bareSpec(subject);
  return { specs: spec ? [spec] : [] };
}

/** The part of a plan that needs no checkpoint to be read. */
export interface Outline extends Review {
  subjects: Subject[];
  resumptions: Resumption[];
}

export async function outlineCheck(paths: readonly string[], options: PlanOptions = {}): Promise<Outline> {
  const subjects = [...new Set(paths)].flatMap(subjectsOf);
  if (options.cfgOptions?.length && !subjects.some(({ kind }) => kind === "config")) {
    throw new InputError("--cfg-options needs a config among the paths");
  }
  const parts: Planned[] = [];
  for (const subject of subjects) parts.push(await planSubject(subject, options));
  const review = combined(parts);
  return {
    ...review,
    subjects,
    specs: review.specs.map((spec) => withOptions(spec, options)),
    resumptions: parts.flatMap(({ resumption }) => resumption ?? []),
  };
}

export async function withCheckpoints(
  { resumptions, ...outline }: Outline,
  { onProgress }: PlanOptions,
): Promise<Plan> {
  const named = outline.subjects.filter(({ kind }) => kind === "checkpoint").map(({ path }) => path);
  const { findings, checkpoints } = await checkCheckpoints(named, resumptions, { onProgress });
  return {
    ...outline,
    findings: [...outline.findings, ...findings],
    specs: outline.specs.map((spec) => withSavedEmbedding(spec, checkpoints)),
    checkpoints: checkpoints.map(({ tensors, ...facts }) => ({ ...facts, tensors: Object.keys(tensors).length })),
  };
}

export async function planCheck(paths: readonly string[], options: PlanOptions = {}): Promise<Plan> {
  return withCheckpoints(await outlineCheck(paths, options), options);
}
