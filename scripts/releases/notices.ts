// The new name that a deprecation notice gives. Notices are often wrong about when, so nothing else is taken from them.

const CUE =
  /(?:\b(?:[Uu]se|using|renamed (?:to|as)|replaced (?:by|with)|in favou?r of|switch to|alias (?:of|for))|new_\w*name\s*=)(?:\W{1,40}(?:the|f|func|class|meth|attr|argument|parameter)\b){0,3}\W{1,40}([\w.]+)/;
const IS_NOTICE = /deprecat|renamed|will be removed/i;
/** "If you want to force a download, use force_download" names no successor. */
const FOR_ANOTHER_PURPOSE = /\b(?:If you (?:want|need|wish)|To [a-z]|no effect|ignored)/;
const MOST_MENTIONS = 40;

/** The text that speaks of the name at `at`: the start of its definition, or the rest of a sentence that quotes it. */
function passageAt(source: string, at: number, name: string): string | undefined {
  const before = source.slice(Math.max(0, at - 300), at);
  const after = source.slice(at + name.length, at + 1500);
  if (/^\w/.test(after)) return undefined;
  if (/(?:def|class) $/.test(before)) {
    const decorators = /@[^@]*$/.exec(before.split(/\n\s*\n/).at(-1) ?? "")?.[0] ?? "";
    return decorators + (after.split(/\n\s*(?:@|def (?!__init__)|class |Args:|Parameters\n)/)[0] ?? "");
  }
  const isSubject = /^[`'"]*(?:\(\)[`'"]*)? (?:\w+ )?(?:is|has been|was|will be) /.test(after) && /\W$/.test(before);
  return isSubject ? after.slice(0, 300).split(/\n\s*\n|\)\n|",?\n\s*[)}]/)[0] : undefined;
}

export function successorInNotices(
  source: string,
  name: string,
  exists: (name: string) => boolean,
): string | undefined {
  if (name.startsWith("__")) return undefined;
  const isOther = (candidate: string): boolean => candidate !== name && exists(candidate);
  let at = source.indexOf(name);
  for (let mentions = 0; at >= 0 && mentions < MOST_MENTIONS; mentions++, at = source.indexOf(name, at + 1)) {
    if (/deprecate\w*\(\s*(?:\w+=)?["']$/.test(source.slice(Math.max(0, at - 60), at))) {
      const [call = ""] = source.slice(at + name.length, at + 300).split(")");
      const renamed = /^["'],[^[]*?["']([a-z_]\w*)["']/.exec(call)?.[1];
      if (renamed && isOther(renamed)) return renamed;
    }
    const passage = passageAt(source, at, name);
    if (!passage || !IS_NOTICE.test(passage)) continue;
    const cue = CUE.exec(passage);
    const named = cue?.[1]?.split(".").findLast(Boolean);
    if (named && isOther(named) && !FOR_ANOTHER_PURPOSE.test(passage.slice(0, cue?.index))) return named;
  }
  return undefined;
}
