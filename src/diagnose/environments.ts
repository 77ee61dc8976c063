import type { Environment } from "../environment/facts.js";
import { readVersionDumps } from "../parse/dumps/versions.js";
import type { Timeline } from "../verdict/observation.js";

/** The distinct version lists that a run printed. */
export function environmentsOf({ logs }: Timeline): Environment[] {
  const dumps = logs.filter(({ run }) => run.versionLines.length > 0);
  const keys = dumps.map(({ run }) => run.versionLines.map(({ text }) => text).join());
  const distinct = dumps.filter((_, index) => keys.indexOf(keys[index] ?? "") === index);
  return distinct.slice(0, 8).flatMap(({ file, run }) => readVersionDumps(run.versionLines, file));
}
