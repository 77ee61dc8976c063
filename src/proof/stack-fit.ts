// Whether the config or the model that the user named is the one that ran, as far as the stack shows.
import { PROFILES } from "../frameworks/profiles.js";
import type { Frame } from "../parse/stacks/frame.js";
import { listed } from "../text/words.js";

const ARCHITECTURE = /\/transformers\/models\/(?:deprecated\/)?(?!auto\/)(\w+)\/modeling_/;

const pathsOf = (frames: readonly Frame[]): string[] => frames.map(({ path }) => path.replaceAll("\\", "/"));

export function runsIn(format: string, frames: readonly Frame[], sign: "code" | "needsConfig" = "code"): boolean {
  return pathsOf(frames).some((path) => PROFILES[format]?.[sign]?.test(path));
}

export const showsConfig = (frames: readonly Frame[]): boolean =>
  Object.keys(PROFILES).some((id) => runsIn(id, frames, "needsConfig"));

/** Why a config of this format is not the run's, as a clause. Null where the stack does not say so. */
export function otherFramework(format: string, frames: readonly Frame[]): string | null {
  const own = PROFILES[format];
  if (!own || runsIn(format, frames)) return null;
  const rivals = Object.entries(PROFILES).flatMap(([id, { name, buildsOn }]) =>
    buildsOn === own.buildsOn && runsIn(id, frames) ? name : [],
  );
  if (rivals.length > 0) return `it is for ${own.name}, but the stack runs through ${listed(rivals)}`;
  return own.buildsOn ? otherFramework(own.buildsOn, frames) : null;
}

/** A folder is named after its model's type, or after the start of it, as gemma3 is for gemma3_text. */
function isFolderOf(type: string, folder: string): boolean {
  const words = type.replaceAll("-", "_");
  return words === folder || words.startsWith(`${folder}_`) || words.replaceAll("_", "") === folder.replaceAll("_", "");
}

/** The same for a Transformers model, with the `model_type` of each of its parts. */
export function otherModel(types: readonly string[], frames: readonly Frame[]): string | null {
  const paths = pathsOf(frames);
  const shown = [...new Set(paths.flatMap((path) => ARCHITECTURE.exec(path)?.[1] ?? []))];
  if (shown.length > 0 && types.length > 0 && !shown.some((folder) => types.some((type) => isFolderOf(type, folder))))
    return `its type is ${types[0]}, but the stack runs through ${listed(shown)}`;
  const looksUp = paths.some((path) => path.endsWith("torch/nn/modules/sparse.py"));
  if (looksUp && !runsIn("huggingface", frames)) return "the embedding that failed is not one of a Transformers model";
  return otherFramework("huggingface", frames);
}
