import type { Command } from "commander";
import type { PaletteEntry } from "../../dataset/mend/palette.js";
import { printable } from "../../text/printable.js";
import { counted } from "../../text/words.js";
import { printLines, styleFor } from "../output.js";
import { StatusLine } from "../status-line.js";

interface MaskFlags {
  out: string;
  palette?: string;
  map?: string[];
}

async function paletteIn(file: string): Promise<PaletteEntry[]> {
  if (!/\.py$/i.test(file)) return (await import("../../dataset/mend/palette.js")).readPalette(file);
  const { colours, firstValue } = await (await import("../../frameworks/load-config.js")).paletteFromConfig(file);
  return colours.map((colour, index) => ({ colour, index: firstValue + index }));
}

async function fixMasks(folder: string, { out, palette: paletteFile, map }: MaskFlags): Promise<void> {
  const { mendMasks } = await import("../../dataset/mend/mend.js");
  const { renderDistribution } = await import("../../render/distribution.js");
  const { someOf } = await import("../../dataset/common.js");
  const palette = paletteFile === undefined ? [] : await paletteIn(paletteFile);
  const status = new StatusLine();
  const onProgress = (done: number, total: number): void =>
    status.update(done * 2 <= total ? "reading masks" : "writing masks", done / total);
  const except = await (await import("../../check/beside-masks.js")).picturesBesideMasks(folder);
  const { files, skipped, distribution } = await mendMasks(folder, { out, palette, map, except, onProgress }).finally(
    () => status.clear(),
  );
  const summary = counted(files, "mask");
  printLines([
    printable(`wrote ${summary} to ${out}; the originals in ${folder} are unchanged`),
    ...(skipped.length > 0 ? [printable(`not copied, as no masks: ${someOf(skipped, 4)}`)] : []),
    ...renderDistribution({ name: out, summary, distribution }, styleFor(process.stdout)),
  ]);
}

export function addFixCommand(program: Command): void {
  program
    .command("fix")
    .description("write corrected copies of faulty files")
    .addHelpText("after", "\nExample:\n  firstfault fix masks ann --out ann_fixed --map 255=1")
    .command("masks")
    .description("turn colour masks, or masks with wrong values, into PNGs of class ids")
    .argument("<dir>", "the folder of masks, which is never changed")
    .requiredOption("--out <dir>", "the folder to write to")
    .option("--palette <file>", "each class's colour: JSON, CSV, text, a VOC labelmap or an MMSegmentation config")
    .option("--map <from=to...>", "the class for a value, a range or a colour: 255=1, 128-255=1, 128,0,0=1")
    .addHelpText(
      "after",
      "\nExamples:\n  firstfault fix masks ann --out ann_fixed --map 255=1\n" +
        "  firstfault fix masks colour --out ann --palette labelmap.txt",
    )
    .action(fixMasks);
}
