// Walks a folder, and accounts for every file in it: as one of a dataset's parts, or as left over.
import { basename, dirname, join, relative, resolve, sep } from "node:path";
import { withoutExtension } from "../../dataset/files.js";
import { isPictureName } from "../../dataset/images/content.js";
import type { Split } from "../../dataset/spec.js";
import { isLabel } from "../../dataset/yolo/plan.js";
import type { PlacedSubject } from "../subject.js";
import { isXml, sortAnnotations } from "./annotations.js";
import { type Hint, hintIn, isSplitName, namesColours, splitIn } from "./names.js";
import { holdsClassFolders, sortPictures } from "./pictures.js";
import type { Pile } from "./pile.js";
import { countFiles, type Folder, type Tree } from "./tree.js";

export interface SurveyOptions {
  /** The user gave a class count. */
  expectsLabels: boolean;
  /** The folder holds a run's checkpoints, and so also its plots and notes. */
  isWorkFolder: boolean;
}

export interface Survey {
  parts: PlacedSubject[];
  /** Pictures that by their names are neither masks nor input images. */
  others: string[];
  /** Files in no format of a dataset. */
  rest: string[];
}

/** What the folders on the way down have said. */
interface Context {
  hint?: Hint;
  /** The folder that gave the hint, or that holds the class folders. */
  home?: { path: string; name: string; split?: Split["role"] };
  split?: Split["role"];
  classFolders?: number;
}

type PlacedPile = Pile & Context & { folder: string };

const MOST_PLOTS = 100;
const INSTALLED_CODE = /^(?:site-packages|node_modules)$/;
const FORMATS: Partial<Record<Pile["kind"], (name: string) => boolean>> = { yolo: isLabel, voc: isXml };

const pathsOf = ({ folder, names }: PlacedPile): string[] => names.map((name) => join(folder, name));

/** A plain name holds for all that lies below it; any other only for the splits inside. */
function contextIn({ path, name }: Folder, outer: Context): Context {
  const [hint, split] = [hintIn(name), splitIn(name) ?? outer.split];
  const addsNothing = !hint || (!hint.isPlain && [outer.hint?.holds, "images"].includes(hint.holds));
  if (isSplitName(name) || (outer.hint?.isPlain && addsNothing)) return { hint: outer.hint, home: outer.home, split };
  return { hint, split, home: hint && { path, name, split } };
}

/** What the user's path says, by its last name that is not a split's. */
export function contextAt(path: string): Context {
  let named = resolve(path);
  while (isSplitName(basename(named))) named = dirname(named);
  const hint = hintIn(basename(named));
  // Whoever names such a folder wants it read.
  return hint && hint.holds !== "other" ? { hint, home: { path, name: "" } } : {};
}

async function pilesIn(folder: Folder, context: Context, options: SurveyOptions): Promise<PlacedPile[]> {
  if (INSTALLED_CODE.test(folder.name)) return [];
  const { path, files } = folder;
  const annotations = sortAnnotations(folder, context.hint?.holds === "masks");
  const pictures = files.filter(isPictureName);
  const isBoxed = annotations.length > 0 && !context.hint?.isPlain;
  const place = {
    folder: path,
    hint: isBoxed ? ({ holds: "images", isPlain: true } as const) : context.hint,
    isColoured: namesColours(context.home?.name ?? folder.name),
    expectsLabels: options.expectsLabels,
  };
  const own: Pile[] =
    context.classFolders && pictures.length > 0
      ? [{ kind: "images", names: pictures }]
      : await sortPictures(pictures, place);
  const piles = [...annotations, ...own].map((pile): PlacedPile => ({ ...pile, ...context, folder: path }));
  const classes = (await holdsClassFolders(folder, context.hint)) && {
    home: { path, name: "", split: context.split },
    classFolders: folder.folders.length,
  };
  for (const inner of folder.folders) {
    for (const pile of await pilesIn(inner, classes || contextIn(inner, context), options)) piles.push(pile);
  }
  return piles;
}

/**
 * Pictures that may be masks or not are none where the dataset's labels are plainly elsewhere: in boxes, in class
 * folders, under a name that says so, or in masks of the same samples.
 */
function settled(piles: readonly PlacedPile[]): PlacedPile[] {
  const sure = piles.filter(
    ({ kind, otherwise, classFolders }) => classFolders || (!otherwise && !/images|other/.test(kind)),
  );
  const isNamed = ({ kind, hint, marker }: PlacedPile): boolean =>
    kind !== "masks" || hint?.holds === "masks" || Boolean(marker);
  const areElsewhere = sure.some(isNamed);
  const hasColourMasks = piles.some(({ otherwise }) => otherwise === "other");
  const samples = new Set(areElsewhere ? [] : sure.flatMap(({ names }) => names.map(withoutExtension)));
  const isOutdone = ({ names, otherwise }: PlacedPile): boolean =>
    areElsewhere ||
    (hasColourMasks && otherwise === "images") ||
    names.some((name) => samples.has(withoutExtension(name)));
  return piles.map((pile) => (pile.otherwise && isOutdone(pile) ? { ...pile, kind: pile.otherwise } : pile));
}

/** A split parts a dataset where it lies above the labels' own folder: train/masks, but not masks/train. */
function splitOf({ kind, names, home, marker, split }: PlacedPile): Split["role"] | undefined {
  // COCO lists the images whose labels it keeps to itself in files of this name.
  if (kind === "coco" && names[0]?.startsWith("image_info")) return "test";
  if (kind === "coco") return splitIn(names[0] ?? "") ?? split;
  return marker === undefined ? home?.split : split;
}

/** Piles that differ only in a folder such as a city's or a sample's belong together. */
function grouped(piles: readonly PlacedPile[]): PlacedPile[][] {
  const groups = new Map<string, PlacedPile[]>();
  for (const pile of piles) {
    const { kind, home, marker, classFolders } = pile;
    const key = JSON.stringify([
      kind,
      splitOf(pile),
      home?.name ?? "",
      marker,
      !classFolders,
      kind === "coco" && pathsOf(pile),
    ]);
    const group = groups.get(key) ?? [];
    groups.set(key, group);
    group.push(pile);
  }
  return [...groups.values()];
}

function commonFolder(paths: readonly string[], { root }: Tree): string {
  const [first = [], ...others] = [...new Set(paths)].map((path) => relative(root.path, path).split(sep));
  const differs = first.findIndex((name, depth) => others.some((other) => other[depth] !== name));
  const shared = (differs < 0 ? first : first.slice(0, differs)).join(sep);
  return shared === "" ? root.path : join(root.path, shared);
}

function partOf(group: readonly PlacedPile[], tree: Tree): PlacedSubject[] {
  const [first] = group;
  if (!first || first.kind === "other") return [];
  const { kind, marker, classFolders } = first;
  const role = splitOf(first);
  if (kind === "coco") return pathsOf(first).map((path) => ({ kind, path, role }));
  const path = commonFolder(
    group.map(({ home, folder }) => (marker === undefined && home?.path) || folder),
    tree,
  );
  const files = group.flatMap(({ folder, names }) => {
    const inner = relative(path, folder);
    return inner === "" ? names : names.map((name) => `${inner}/${name}`);
  });
  const isWhole = files.length === countFiles(tree.folders.get(path) ?? tree.root, FORMATS[kind] ?? isPictureName);
  return [{ kind, path, role, files: files.sort(), isWhole, marker: marker || undefined, classFolders }];
}

export async function surveyFolder(tree: Tree, options: SurveyOptions): Promise<Survey> {
  const piles = settled(await pilesIn(tree.root, contextAt(tree.root.path), options));
  const isData = (group: PlacedPile[]): boolean =>
    !options.isWorkFolder ||
    group.some(({ kind, hint }) => kind === "coco" || hint?.isPlain) ||
    group.reduce((count, { names }) => count + names.length, 0) >= MOST_PLOTS;
  const groups = grouped(piles).filter(isData);
  const taken = new Map<string, string[][]>();
  for (const { folder, names } of groups.flat()) taken.set(folder, [...(taken.get(folder) ?? []), names]);
  const restOf = ({ path, files }: Folder): string[] => {
    const own = new Set(taken.get(path)?.flat());
    return files.filter((name) => !own.has(name)).map((name) => join(path, name));
  };
  return {
    parts: groups.flatMap((group) => partOf(group, tree)),
    others: groups.flat().flatMap((pile) => (pile.kind === "other" ? pathsOf(pile) : [])),
    rest: [...tree.folders.values()].flatMap(restOf),
  };
}
