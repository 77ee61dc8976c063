import type { Config } from "../../config/config.js";
import type { ConfigNode } from "../../config/node.js";
import { InputError } from "../../errors.js";
import type { Palette } from "../framework.js";
import { DatasetClasses } from "./config/dataset-class.js";
import { splitDatasets } from "./config/splits.js";

type Colour = Palette["colours"][number];

function coloursOf(palette: ConfigNode | undefined): Colour[] | undefined {
  const rows = (palette?.children() ?? []).map((row) => row.children().map((channel) => channel.integer() ?? -1));
  const isColour = (row: number[]): row is Colour =>
    row.length === 3 && row.every((value) => value >= 0 && value <= 255);
  return rows.length > 0 && rows.every(isColour) ? rows : undefined;
}

/** The colour of each class, from the training dataset of an MMSegmentation config or from its class's source. */
export async function paletteOf(config: Config): Promise<Palette> {
  const { root, file } = config;
  const dataset = splitDatasets(root)[0]?.node;
  const type = dataset && (await new DatasetClasses(config, "mmseg", true).of(dataset));
  const places = [
    dataset?.get("metainfo.palette"),
    dataset?.get("palette"),
    type?.palette,
    ...["metainfo.palette", "palette", "PALETTE"].map((key) => root.get(key)),
  ];
  const colours = places.map(coloursOf).find((found) => found !== undefined);
  if (!colours)
    throw new InputError(`${file}: neither the config nor its dataset's class has a palette of RGB colours`);
  const reducesZero = dataset?.get("reduce_zero_label").flag() ?? type?.defaults.get("reduce_zero_label") === true;
  return { colours, firstValue: reducesZero ? 1 : 0 };
}
