// Input images by themselves. As under a config, each is read at its header and its end.
import { counted } from "../../text/words.js";
import { type CommonProblem, commonVerdicts, filesAt, inspectImage, requirePath } from "../common.js";
import type { Format, Judgement } from "../format.js";
import type { ImageSpec } from "../spec.js";
import { isPictureName } from "./content.js";

export const images: Format<ImageSpec, string, CommonProblem> = {
  plan: (spec, record): string[] => {
    const { path, only } = spec.listing;
    return requirePath(path, spec, record) ? filesAt(path, isPictureName, record, only) : [];
  },
  inspect: async (_, path, record): Promise<void> => void (await inspectImage(path, record)),
  judge: (spec, { scanned }): Judgement<CommonProblem> => ({
    summary: `the header and end of ${counted(scanned, "image")}${spec.classFolders ? ` of ${counted(spec.classFolders, "class", "classes")}` : ""}`,
    verdicts: commonVerdicts(spec, "file"),
    conclusions: [],
    compared: true,
  }),
};
