import type { Command } from "commander";
import type { Json } from "../../config/values.js";
import { printable } from "../../text/printable.js";
import { printJson, printLines, styleFor } from "../output.js";

interface Flags {
  cfgOptions?: string[];
  where?: string;
  showSecrets?: boolean;
  json?: boolean;
}

async function showConfig(file: string, flags: Flags): Promise<void> {
  const [{ loadConfig }, { placeOf }, { toJson, unknownsOf }, { whereSet }, secrets, render] = await Promise.all([
    import("../../frameworks/load-config.js"),
    import("../../config/config.js"),
    import("../../config/values.js"),
    import("../../config/where.js"),
    import("../../config/secrets.js"),
    import("../../render/config.js"),
  ]);
  const config = await loadConfig(file, flags);
  const style = styleFor(process.stdout);
  const redactor = flags.showSecrets ? null : secrets.redactorOfConfigs(config);
  const key = flags.where ?? "";
  const safeJson = (value: Json): Json => (redactor ? secrets.redactJson(value, key, redactor) : value);
  const safeText = (text: string, before = ""): string => redactor?.rewrite(text, before) ?? text;
  const history =
    flags.where === undefined
      ? null
      : whereSet(config, key).map((set) => ({
          ...set,
          value: safeJson(set.value),
          text: safeText(set.text, `${key}=`),
        }));
  if (flags.json) printJson(history ? { key, history } : safeJson(toJson(config.root.value ?? null)));
  else if (history) printLines(render.renderHistory(history, style));
  else printLines(render.renderConfig(config.root, style).map((line) => safeText(line)));
  const remarks = [
    ...unknownsOf(config.root).map(({ origin, text }) => `unknown: ${placeOf(origin)}: ${text}`),
    ...config.findings.map(({ severity, message }) => `${severity}: ${message}`),
    ...(redactor?.learnt.secrets.length ? ["note: the config holds credentials; --show-secrets prints them"] : []),
  ];
  if (remarks.length > 0)
    printLines(
      remarks.map((remark) => printable(safeText(remark))),
      process.stderr,
    );
}

export function addConfigCommand(program: Command): void {
  program
    .command("config")
    .description("resolve a config without running it, and show where each value is set")
    .argument("<file>", "a config of OpenMMLab, Det3D, PaddleSeg or Ultralytics, or a Hugging Face model folder")
    .option("--cfg-options <key=value...>", "overrides, as the training script takes them")
    .option("--where <key>", "show where this key is set, then each value that it overrode")
    .option("--show-secrets", "print passwords and keys instead of [REDACTED]")
    .option("--json", "print JSON")
    .addHelpText("after", "\nExample:\n  firstfault config configs/aircraft.py --where model.decode_head.num_classes")
    .action(showConfig);
}
