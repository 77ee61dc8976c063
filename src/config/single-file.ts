import type { Encoding } from "../text/encoding.js";
import type { Config } from "./config.js";
import { rootNode } from "./node.js";
import { applyOptions } from "./options.js";
import { encodingFinding, readSource } from "./source.js";
import { parseMapping } from "./yaml.js";

export interface TextReader {
  name: string;
  refuses(encoding: Encoding): boolean;
}

/** A YAML or JSON config that has no bases. `reader` is the program that will load it. */
export function loadSingleFile(file: string, options: readonly string[], reader: TextReader): Omit<Config, "format"> {
  const { text, encoding } = readSource(file);
  const root = rootNode(applyOptions(parseMapping(text, file), options), file);
  return { file, root, findings: reader.refuses(encoding) ? [encodingFinding(file, encoding, reader.name)] : [] };
}
