// The ways out of a version clash, in words, the smallest step first.
import { PYTHON, type Release } from "../../environment/releases/format.js";
import { isOlder } from "../../environment/versions.js";
import { type Complaint, callingLibrary, placeOf } from "./complaint.js";
import { type Context, pipCommand } from "./context.js";
import type { Lifetime } from "./lifetime.js";
import { allows, type Clash, callerRange, firstWith, labelOf } from "./pins.js";

/** Their wheels are built against each other. */
const TORCH_FAMILY = /^torch(?:vision|audio|text)?$/;

const DIRECTIONS: Record<Clash["side"], string> = { "too-old": "upgrade", "too-new": "downgrade", either: "pin" };

export const titleOf = (name: string): string => (name === PYTHON ? "Python" : name);
export const at = ({ caller }: Complaint, edit: string): string => (caller ? `in ${placeOf(caller)}, ${edit}` : edit);

export function history(
  { package: name, subject, releases }: Lifetime,
  { span, side }: Clash,
  installed?: string,
): string {
  const [owner, since] = [titleOf(name), span.from && firstWith(span.from, releases)];
  const known = installed ? `, and ${installed} is installed` : "";
  if (!span.until && side === "too-new")
    return `${owner} ${span.last.version}, the newest release that firstfault knows, has ${subject}; when it went is unknown${known}`;
  if (!span.until) return `${owner} has had ${subject} since ${since ?? labelOf(releases[0] as Release)}${known}`;
  if (side === "too-new" || !since) return `${owner} removed ${subject} in ${labelOf(span.until)}${known}`;
  return `${owner} added ${subject} in ${since} and removed it in ${labelOf(span.until)}${known}`;
}

/** The newest Python that the range has wheels for, if the job's is newer. */
function pythonNeeded({ span, side }: Clash, { versions }: Context): string | undefined {
  const [python, newest] = [versions.get(PYTHON), `3.${span.last.python}`];
  return side !== "too-old" && python && span.last.python > 0 && isOlder(newest, python) ? newest : undefined;
}

export function pinLine(name: string, clash: Clash, complaint: Complaint, context: Context): string {
  const { span, side, range } = clash;
  if (name === PYTHON) {
    const first = span.from ?? context.table.packages.get(PYTHON)?.releases[0] ?? span.last;
    return `run it with Python ${side === "too-old" ? `${first.version} or newer` : `${span.last.version} or older`}`;
  }
  const file = complaint.kind === "name" ? complaint.file : undefined;
  if (file && !/-packages[\\/]/.test(file))
    return `${file} belongs to a copy of ${name} that pip did not install: replace that copy with ${name}${range}`;
  // Before 2.0, the mmcv that has the compiled operators was called mmcv-full.
  if (name === "mmcv" && span.last.version.startsWith("1."))
    return `run ${pipCommand(context, "uninstall", "mmcv", "mmcv-lite")}, then \`mim install 'mmcv-full${range}'\``;
  const python = pythonNeeded(clash, context);
  const companions = TORCH_FAMILY.test(name)
    ? `, with the ${name === "torch" ? "torchvision" : "torch"} that belongs to it`
    : "";
  const step = `${DIRECTIONS[side]} ${name}: run ${pipCommand(context, "install", name + range)}${companions}`;
  return python ? `under Python ${python} or older, ${step}` : step;
}

function callerLine(
  library: string,
  complaint: Complaint,
  life: Lifetime,
  clash: Clash,
  context: Context,
): string | undefined {
  const caller = context.table.packageOf(library);
  const fit = caller && callerRange(context.table, caller, complaint, life, clash);
  const kept = `keep this ${titleOf(life.package)}`;
  const own = caller && context.versions.get(caller);
  if (fit && !(own && allows(fit.range, own))) {
    const why =
      fit.basis === "imports"
        ? "does not import it"
        : `came out ${clash.side === "too-old" ? "before" : "after"} the change`;
    return `${kept} and run ${pipCommand(context, "install", caller + fit.range)}, which ${why}`;
  }
  const day = (clash.side === "too-old" ? clash.span.from : clash.span.until)?.day;
  if (caller || !day) return undefined;
  return `${kept} and install a release of ${library} from ${clash.side === "too-old" ? "before" : "after"} ${day}`;
}

export function cures(complaint: Complaint, life: Lifetime, clash: Clash, context: Context): string[] {
  const pin = pinLine(life.package, clash, complaint, context);
  const edit = life.edit && clash.side !== "too-old" ? at(complaint, life.edit) : undefined;
  const library = callingLibrary(complaint);
  const isForeign = library && context.table.packageOf(library) !== life.package;
  // A package that calls itself with the name has it from the user's settings, so no line of its own is to be edited.
  if (!isForeign) return [edit && library ? life.edit : edit, pin].flatMap((line) => line ?? []);
  const other = callerLine(library, complaint, life, clash, context);
  // Going back to an old Python or PyTorch is the larger step.
  const isHeavy =
    clash.side !== "too-old" &&
    (life.package === PYTHON || TORCH_FAMILY.test(life.package) || pythonNeeded(clash, context));
  const isKnown = context.table.packageOf(library) !== undefined;
  return (isHeavy ? [...(isKnown ? [other, edit] : [edit, other]), pin] : [pin, other, edit]).flatMap(
    (line) => line ?? [],
  );
}

/** Further lines are other ways out, not further steps. */
export const asAlternatives = (lines: readonly string[]): string[] =>
  lines.map((line, index) => (index > 0 ? `or ${line}` : line));
