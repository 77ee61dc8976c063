import type { CauseId } from "../../causes/ids.js";
import type { Point, Quantity, Series } from "../series.js";

/** Something that is wrong with a run's curves. */
export interface Trouble {
  rule: string;
  cause: CauseId | null;
  /** Whether the run is certainly ruined, and not only probably wrong. */
  isCertain: boolean;
  /** The track that shows it, and where it began. */
  quantity: Quantity;
  from: Point;
  /** What the curves show, and then what points to the reason. */
  facts: [string, ...string[]];
  fix: string[];
}

/** A check says nothing about what it does not know. `hasEnded` is whether the run reached its planned end. */
export type Check = (series: Series, hasEnded: boolean) => Trouble | null;
