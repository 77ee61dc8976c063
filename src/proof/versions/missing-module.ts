// Why a module cannot be found: it is not installed, not for this Python, not on this system, or the project's own.
import type { Evidence } from "../../causes/evidence.js";
import { lastOf, topOf } from "../../environment/releases/modules.js";
import { normalisedName } from "../../environment/versions.js";
import type { Frame } from "../../parse/stacks/frame.js";
import { listed, shellWord } from "../../text/words.js";
import { type ComplaintOf, placeOf } from "./complaint.js";
import { type Context, pipCommand, supporting } from "./context.js";
import { at } from "./cures.js";
import { demandsOf, distributionsIn } from "./demands.js";
import { absenceOn, distributionFor, OPTIONAL_PARTS, PROJECT_NAMES, PYTHON_2, type System } from "./known-modules.js";
import type { Machine } from "./machine.js";
import { inProject, interpretersWith } from "./search.js";

type Missing = ComplaintOf<"module">;

const MISSING = "env.missing-package";

function systemOf(frames: readonly Frame[]): System | undefined {
  if (frames.some(({ path }) => /^[A-Za-z]:[\\/]/.test(path))) return "Windows";
  return frames.some(({ path }) => /^\/(?:Users|opt\/homebrew)\//.test(path)) ? "macOS" : undefined;
}

function onPath(folder: string, system: System | undefined): string {
  return system === "Windows"
    ? `run \`set "PYTHONPATH=${folder}"\` before the job`
    : `start the job with \`PYTHONPATH=${shellWord(folder)}\` before its command`;
}

function notOnThisSystem(complaint: Missing, context: Context): Evidence | undefined {
  const { module, frames } = complaint;
  const system = systemOf(frames);
  const absence = absenceOn(system, module);
  if (absence) return supporting(MISSING, "likely", `\`${module}\` does not exist for ${system}`, absence);
  const headers = OPTIONAL_PARTS.get(module);
  if (headers) {
    const fix = [
      `use a Python from conda or uv, or install ${headers} and build this Python again; pip cannot supply it`,
    ];
    return supporting(
      MISSING,
      "likely",
      `\`${module}\` is a part of Python, and this Python was built without it`,
      fix,
    );
  }
  const successor = PYTHON_2.get(module);
  if (successor) {
    const fix = [at(complaint, `import \`${successor}\` in its place`)];
    return supporting("env.package-version", "likely", `\`${module}\` is a module of Python 2`, fix);
  }
  if (module !== "distutils") return undefined;
  const fix = [`run ${pipCommand(context, "install", "setuptools")}, which brings its own`];
  return supporting(MISSING, "likely", "Python has had no `distutils` since 3.12", fix);
}

/** The folder above one of that name through which the traceback passes. */
function rootInFrames({ module, frames }: Missing): string | undefined {
  const roots = frames.flatMap(({ path, owner }) => {
    const place = path.replaceAll("\\", "/").lastIndexOf(`/${module}/`);
    return owner !== "user" ? [] : place > 0 ? path.slice(0, place) : path.startsWith(`${module}/`) ? "." : [];
  });
  return roots.at(-1);
}

function unbuilt(module: string, folder: string, context: Context): Evidence {
  const fix = [`run ${pipCommand(context, "install", "--no-build-isolation", "-e", folder)}`];
  const because = `\`${module}\` is an extension that the setup.py in ${folder} builds, and it is not built for this Python`;
  return { ...supporting("env.extension-abi", "confirmed", because, fix), explains: [MISSING] };
}

function onMachine(complaint: Missing, machine: Machine, context: Context): Evidence | undefined {
  const { module, frames, caller } = complaint;
  const { installation } = machine;
  const python = installation.python.executable ?? "this Python";
  const isTop = module === topOf(module);
  const own = caller?.owner === "library" ? undefined : inProject(lastOf(module), installation.shell.cwd);
  if (own?.isUnbuilt) return unbuilt(module, own.folder, context);
  if (!isTop) return undefined;
  const installed = machine.distributionOf(module);
  if (installed) {
    const because = `${python} has \`${module}\`, from ${installed.name} ${installed.version}, so the job ran another Python or ran before it was installed`;
    return supporting(MISSING, "likely", because, [`start the job, and its launcher, with ${python}`]);
  }
  const known = distributionFor(module);
  if (own && !known)
    return supporting(
      MISSING,
      "confirmed",
      `\`${module}\` is the project's own, in ${own.folder}, which is not on the job's path`,
      [onPath(own.folder, systemOf(frames))],
    );
  const demand = distributionsIn(machine, frames)
    .flatMap(demandsOf)
    .filter(({ name }) => name === (known ?? normalisedName(module)))
    .sort((a, b) => Number(Boolean(a.extra)) - Number(Boolean(b.extra)))[0];
  const wanted = demand ? demand.name + demand.range : known;
  const others = interpretersWith(module, installation).slice(0, 3);
  const fix = [
    ...(wanted ? [`run ${pipCommand(context, "install", wanted)}`] : []),
    ...others.slice(0, 1).map((other) => `${wanted ? "or " : ""}start the job with ${other}`),
  ];
  const facts = [
    `\`${module}\` is not installed for ${python}${others.length > 0 ? `, but it is for ${listed(others)}` : ""}`,
    ...(demand
      ? [
          `${demand.by.name} ${demand.by.version} asks for ${wanted}${demand.extra ? ` in its extra \`${demand.extra}\`` : ""}`,
        ]
      : []),
  ];
  return supporting(MISSING, fix.length > 0 ? "confirmed" : "likely", facts.join("; "), fix);
}

/** A submodule that is missing from a package whose own files the traceback passes through, outside any installation. */
function missingFromProject(complaint: Missing): Evidence | undefined {
  const { module, caller } = complaint;
  const top = topOf(module);
  if (caller?.owner !== "user" || rootInFrames({ ...complaint, module: top, frames: [caller] }) === undefined)
    return undefined;
  const fix = [
    "run the project's build or setup step (`pip install -e .`), which may generate or compile it",
    `or fetch it (\`git submodule update --init\`), or take a release or commit that has it; if the project has no such file, remove the import${caller.line === null ? "" : ` in ${placeOf(caller)}`}`,
  ];
  const because = `the project's own \`${top}\` imports \`${module}\`, which its folder lacks`;
  return { ...supporting(MISSING, "likely", because, fix), explains: ["env.package-version"] };
}

/** The table knows more of the packages that it has. */
function missingFromItself({ module, caller }: Missing, { table }: Context): Evidence | undefined {
  const top = topOf(module);
  if (caller?.package !== top || table.packageOf(top)) return undefined;
  const fix = [
    `reinstall or upgrade \`${top}\`; if its release lacks the file, install it from a clone with \`pip install -e .\``,
  ];
  const because = `the installed \`${top}\` imports its own \`${module}\`, which was not installed with it`;
  return { ...supporting(MISSING, "likely", because, fix), explains: ["env.package-version"] };
}

function fromLog(complaint: Missing, context: Context): Evidence | undefined {
  const { module, frames, caller } = complaint;
  const own =
    module === topOf(module) ? undefined : (missingFromProject(complaint) ?? missingFromItself(complaint, context));
  if (own) return own;
  const root = rootInFrames(complaint);
  const known = distributionFor(module);
  // Code often lies in a folder that is named after the package which it uses.
  // A folder at the top of a drive is where a program was unpacked, and no package.
  if (root && !/^[A-Za-z]:$/.test(root) && (!known || module === "datasets")) {
    const because = `the traceback passes through a folder named ${module}, so it seems to be the project's own`;
    const install = `or run ${pipCommand(context, "install", "-e", ".")} in the folder of the project's setup.py or pyproject.toml`;
    return supporting(MISSING, "likely", because, [onPath(root, systemOf(frames)), install]);
  }
  if (PROJECT_NAMES.has(module) && caller?.owner === "user") {
    const fix = [
      `start from the folder that holds \`${module}\`, with \`PYTHONPATH=.\`; a package of that name from an index would be a stranger's`,
      "if the project has no such file, update it (`git pull`, `git submodule update --init --recursive`), or ask its authors",
    ];
    return supporting(MISSING, "likely", `\`${module}\` is what projects call a folder or file of their own`, fix);
  }
  if (
    !known ||
    context.advised.some((line) => line.includes(" install ") && line.includes(known.replace(/-headless$/, "")))
  )
    return undefined;
  return supporting(MISSING, "likely", `\`${module}\` comes with the package ${known}`, [
    `run ${pipCommand(context, "install", known)} in the job's environment`,
  ]);
}

export function missingModule(complaint: Missing, context: Context): Evidence | undefined {
  const { machine } = context;
  return (
    notOnThisSystem(complaint, context) ??
    (machine && onMachine(complaint, machine, context)) ??
    fromLog(complaint, context)
  );
}
