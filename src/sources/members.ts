import type { Origin } from "./source.js";

/** A file in an archive. */
export interface Member {
  path: string;
  size: number;
  modified: number;
  origin: Origin;
}

/** Hears of every file in an archive, in order, and says whether it is worth a look. */
export type MemberFilter = (path: string) => boolean;
