// Python's errors say what type a value had, but not which value. The failing line often leaves only one or two.
import { listed } from "../text/words.js";

const MOST_CANDIDATES = 2;
const LONGEST_LINE = 400;
/** A name with its attributes and plain subscripts, such as `self.data["x"]`. */
const VALUE = String.raw`(?<![\w.\])'"])(?<value>[A-Za-z_]\w{0,60}(?:\.\w{1,60}|\[[\w'"-]{1,60}\]){0,5})`;
/** Modules, and words of the language. */
const NO_VALUE =
  /^(?:(?:np|os|osp|tf|F|nn|torch|math|sys|re|cv2|json|time)(?:\.|$)|(?:self|if|in|not|and|or|else|return|None|True|False|print|len|int|float|str|list|range|enumerate|zip|super|isinstance)$)/;

/** How code commonly begins a call into a library. */
const LIBRARIES: [RegExp, string][] = [
  [/^(?:torch|nn|F|optim)$/, "torch"],
  [/^tf$/, "tensorflow"],
  [/^(?:K|keras)$/, "keras"],
  [/^np$/, "numpy"],
  [/^pd$/, "pandas"],
  [/^nx$/, "networkx"],
  [/^pl$/, "pytorch_lightning"],
  [/^jnp$/, "jax"],
  [
    /^(?:torchvision|torchaudio|transformers|timm|jax|optax|gym|dgl|librosa|scipy|sklearn|wandb|paddle|flash_attn)$/,
    "$&",
  ],
];

/** The library of a line's outermost call, if it is called by that library's name. */
export function libraryCalledIn(source: string): string | undefined {
  const [, head = ""] = /^[^(]{0,200}?(?<![\w.])(\w{1,20})\.[\w.]{1,80}\(/.exec(source) ?? [];
  const known = LIBRARIES.find(([form]) => form.test(head));
  return known && head.replace(...known);
}

const escaped = (text: string): string => text.replace(/\W/g, "\\$&");

/** Patterns for where the value stands in the line. */
function placesFor(message: string): string[] {
  const attribute = /object has no attribute '(\w{1,80})'/.exec(message)?.[1];
  if (attribute) return [`${VALUE}\\.${attribute}\\b`];
  if (/is not subscriptable|does not support item|(?:list|tuple) index out of range/.test(message))
    return [`${VALUE.replace("{0,5}", "{0,5}?")}\\[`];
  if (message.includes("is not callable")) return [`${VALUE}\\(`];
  if (message.includes("has no len()")) return [`len\\(${VALUE}\\)`];
  if (message.includes("non-iterable")) return [`= ${VALUE}(?:\\(|$)`];
  if (message.includes("is not iterable")) return [`\\bin (?:enumerate\\()?${VALUE}\\)?(?:[:\\]]| if |$)`];
  const [, compared, operator = compared, left, right] =
    /(?:'([<>=]{1,2})' not supported between instances of|operand type\(s\) for ([-+*/%]{1,2})=?:) '(\w+)' and '(\w+)'/.exec(
      message,
    ) ?? [];
  if (!operator) return [];
  const sign = ` ?${escaped(operator)}=? ?`;
  return [
    ...(left === "NoneType" ? [VALUE + sign] : []),
    ...(right === "NoneType" ? [`${sign}${VALUE}(?![\\w(])`] : []),
  ];
}

/** The value that an error is about, as the line writes it. Undefined where it may be one that the line does not name. */
export function operandOf(message: string, source: string): string | undefined {
  const line = source.slice(0, LONGEST_LINE);
  const [headline = ""] = message.split("\n", 1);
  const found = placesFor(headline).flatMap((place) => [...line.matchAll(new RegExp(place, "g"))]);
  const values = [...new Set(found.map(({ groups }) => groups?.value ?? ""))].filter((value) => !NO_VALUE.test(value));
  // The result of a call or of a subscript has no name.
  const hasUnnamed = /subscriptable|out of range/.test(headline)
    ? /[)\]]\[/.test(line)
    : hasUnnamedOwner(headline, line);
  if (values.length === 0 || values.length > MOST_CANDIDATES || hasUnnamed) return undefined;
  return listed(
    values.map((value) => `\`${value}\``),
    "or",
  );
}

function hasUnnamedOwner(headline: string, line: string): boolean {
  const attribute = /has no attribute '(\w{1,80})'/.exec(headline)?.[1];
  return attribute !== undefined && line.includes(`).${attribute}`);
}
