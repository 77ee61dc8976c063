// Since PyTorch 2.6, torch.load refuses the classes that mmengine saves. own_checkpoint.py makes one exception.
import { statSync } from "node:fs";
import { refusedGlobals } from "../../checkpoint/findings.js";
import { outlineOf } from "../../checkpoint/outline.js";
import { listed } from "../../text/words.js";
import type { PythonAdditions } from "../python.js";

/** What mmengine's message hub, schedulers and config bring along. own_checkpoint.py narrows getattr further. */
const PLAIN_DATA = [
  /^mmengine\.(?:logging\.history_buffer\.HistoryBuffer(?:\.(?:min|max|mean|current))?|config\.config\.ConfigDict)$/,
  /^numpy\.(?:ndarray|dtype|_?core\.(?:multiarray\.(?:_reconstruct|scalar)|numeric\._frombuffer))$/,
  /^(?:builtins\.(?:getattr|bytes|dict|list|tuple|frozenset|slice)|collections\.(?:defaultdict|deque))$/,
];

export interface Exception {
  additions?: PythonAdditions;
  /** Why there is none, although PyTorch 2.6 and later would need one. */
  withheld?: string;
}

function settingAgainst({
  TORCH_FORCE_WEIGHTS_ONLY_LOAD: on,
  TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD: off,
}: NodeJS.ProcessEnv): string | null {
  const isTrue = (value = ""): boolean => /^(?:1|y|yes|true)$/i.test(value);
  if (isTrue(on)) return `TORCH_FORCE_WEIGHTS_ONLY_LOAD=${on}`;
  return off && !isTrue(off) ? `TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD=${off}` : null;
}

/** `path` must be a checkpoint that this job wrote. */
export async function exceptionFor(path: string): Promise<Exception> {
  const { globals = [], digest } = (await outlineOf(path))?.pickle ?? {};
  const refused = refusedGlobals(globals);
  if (refused.length === 0) return {};
  const withheld = (reason: string): Exception => ({
    withheld: `PyTorch 2.6 and later will refuse to load ${path}, and firstfault makes no exception, since ${reason}`,
  });
  const setting = settingAgainst(process.env);
  if (setting) return withheld(`you have set ${setting}`);
  if (process.env.TORCH_FORCE_NO_WEIGHTS_ONLY_LOAD) return {};
  const unknown = refused.filter((name) => !PLAIN_DATA.some((known) => known.test(name)));
  if (unknown.length > 0) return withheld(`it names ${listed(unknown)}`);
  return { additions: { ownCheckpoint: [statSync(path).size, digest, ...globals].join(" ") } };
}
