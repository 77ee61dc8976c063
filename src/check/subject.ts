import type { Split } from "../dataset/spec.js";

export type SubjectKind =
  "config" | "masks" | "images" | "mask-list" | "coco" | "yolo" | "voc" | "points" | "checkpoint" | "empty";

/** What a path, or a part of what lies under it, was taken for. */
export interface Subject {
  kind: SubjectKind;
  path: string;
  /** What tells its files from the others beside them, such as "mask" in x_mask.png. */
  marker?: string;
}

/** A subject, with what the layout around it says. */
export interface PlacedSubject extends Subject {
  /** The split that its folder is named after. */
  role?: Split["role"];
  /** For a part of a folder: its files, by their paths under `path`. */
  files?: string[];
  /** No other file of the same formats lies under `path`. */
  isWhole?: boolean;
  /** For images: the number of folders whose names are their classes. */
  classFolders?: number;
}
