// The config that mmcv and mmengine print at the start of a log.
import { startConfig } from "../../../python/limits.js";
import { moduleScope, runModule } from "../../../python/statements.js";
import { pythonParser } from "../../../python/syntax.js";
import { Dict, PythonError, Unknown } from "../../../python/values.js";
import type { DumpedConfig } from "../../framework.js";
import { boundedCopy } from "./load.js";

// The dump puts spaces around the = of a top-level key only. That still holds in a paste without line breaks.
const TOP_LEVEL_KEY = /'[^'\n]*'|"[^"\n]*"|(?<!\S)([A-Za-z_]\w*) = /g;

/** mmcv prints objects by their repr and strings without escaping them. */
function asPython(text: string): string {
  const named = text.replace(/<class '([\w.]+)'>/g, "'$1'");
  return named.includes("\\\\") ? named : named.replaceAll("\\", "\\\\");
}

export async function readAssignments({ text, file, line }: DumpedConfig): Promise<Dict> {
  const parse = await pythonParser();
  const source = asPython(text);
  const starts = [...source.matchAll(TOP_LEVEL_KEY)].filter((match) => match[1] !== undefined);
  const dict = new Dict();
  let at = line + source.slice(0, starts[0]?.index).split("\n").length - 1;
  startConfig();
  for (const [index, { 1: name = "", index: offset }] of starts.entries()) {
    const statement = source.slice(offset, starts[index + 1]?.index);
    const origin = { file, line: at };
    const scope = moduleScope(file);
    // Python prints infinity as a bare name, and imported classes too.
    scope.variables.set("inf", { value: Infinity, origin });
    scope.run.hiddenNames = new Unknown("a name that the dump does not define", origin);
    const { module, error } = parse(statement, at);
    try {
      if (!error) runModule(module.children, scope);
    } catch (raised) {
      if (!(raised instanceof PythonError)) throw raised;
    }
    const slot = scope.variables.get(name) ?? { value: new Unknown(`${name}, which the log garbles`, origin), origin };
    dict.entries.set(name, boundedCopy(name, slot));
    at += statement.split("\n").length - 1;
  }
  return dict;
}
