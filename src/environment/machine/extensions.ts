import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join, sep } from "node:path";
import { namesIn } from "../../text/files.js";
import type { Extension } from "../facts.js";
import { sortedArchitectures } from "../tables/architectures.js";
import { cudaFamily } from "../tables/drivers.js";
import { cudaOfTag, releaseOf, torchOfTag } from "../versions.js";
import { type Distribution, declaredRanges, nativeFilesBelow, nativeFilesOf } from "./distributions.js";
import { fromElf } from "./elf.js";
import { allArchitectures } from "./fatbin.js";
import type { Installation } from "./installation.js";
import { createLocator, type Library, type Locate } from "./loader.js";

/** Packages that exist for their GPU operators, so that a build without any is a mistake. */
const GPU_PACKAGES =
  /^(?:torchvision|mmcv(?:-full)?|detectron2|spconv(?:-cu\d+)?|flash-attn|torch-(?:scatter|sparse|cluster))$/;
/** Packages whose every compiled part is needed. */
const ESSENTIAL = new RegExp(`${GPU_PACKAGES.source}|^(?:apex|torchaudio)$`);
const NOT_EXTENSIONS = /^(?:torch|nvidia-.*|paddlepaddle.*)$/;
const TORCH_LIBRARY = /^lib(?:torch(?:_cpu|_cuda\w*|_python)?|c10(?:_cuda)?|caffe2(?:_gpu)?)\.so/;
const CUDA_RUNTIME = /^libcudart[.-].*?so\.(\d+(?:\.\d+)?)/;
/** Mangled names in PyTorch's namespaces, and the C functions of its stable interface. */
const TORCH_SYMBOL = /^_Z(?:T[VISHW]|GV)?N[KVRO]*(?:2at|3c10|5torch|6caffe2)\d|^aoti_torch_/;

type Origin = Pick<Extension, "name" | "version" | "sourceTree" | "torch">;

interface Torch {
  defines: (symbol: string) => boolean;
  locate: Locate;
}

const definedIn = (path: string): string[] => fromElf(path, (elf) => [...elf.symbols("defined")]) ?? [];

function openTorch(installation: Installation, folder: string): Torch {
  const libraries = join(folder, "lib");
  let defined: Set<string> | undefined;
  const read = (): Set<string> =>
    new Set(
      namesIn(libraries)
        .filter((name) => /^lib(?:torch|c10|caffe2).*\.so/.test(name))
        .flatMap((name) => definedIn(join(libraries, name))),
    );
  return {
    defines(symbol): boolean {
      defined ??= read();
      // Where PyTorch's own libraries cannot be read, nothing is known to be missing.
      return defined.size === 0 || defined.has(symbol);
    },
    locate: createLocator(installation, [libraries]),
  };
}

function unresolvedIn(library: Library, siblings: readonly Library[], torch: Torch): string[] {
  const required = fromElf(library.path, (elf) => [...elf.symbols("required")]) ?? [];
  const lacking = required.filter((symbol) => TORCH_SYMBOL.test(symbol) && !torch.defines(symbol));
  if (lacking.length === 0) return [];
  // A package may add to PyTorch's namespaces in a library of its own.
  const linked = library.needed
    .filter((name) => !TORCH_LIBRARY.test(name))
    .flatMap((name) => torch.locate(name, library) ?? []);
  const elsewhere = new Set([...siblings.map(({ path }) => path), ...linked].flatMap(definedIn));
  return lacking.filter((symbol) => !elsewhere.has(symbol));
}

function cudaOf({ name, version = "" }: Origin, libraries: readonly Library[], hasKernels: boolean): Extension["cuda"] {
  const needed = libraries.flatMap((library) => library.needed);
  // Every CUDA 11 build asks for libcudart.so.11.0.
  const runtime = needed.map((each) => CUDA_RUNTIME.exec(each)?.[1]).find(Boolean);
  const tagged = cudaOfTag(version) ?? cudaOfTag(name);
  if (tagged || runtime) return tagged ?? (runtime && cudaFamily(runtime));
  const usesGpu = hasKernels || needed.some((each) => /cuda|hip/.test(each));
  const isKnownCpuBuild = libraries.length > 0 ? !usesGpu : cudaOfTag(version) === null;
  return GPU_PACKAGES.test(name) && isKnownCpuBuild ? null : undefined;
}

/** "3.7" for _C.cpython-37m-x86_64-linux-gnu.so. */
const pythonOf = (path: string): string | undefined => /\.cpython-(\d)(\d+)/.exec(basename(path))?.slice(1).join(".");

function describe(origin: Origin, files: readonly string[], torch: Torch, python: string): Extension[] {
  const all = files.flatMap((path) => fromElf(path, (elf) => ({ path, ...elf.linking() })) ?? []);
  const usesTorch = ({ needed, path }: Library): boolean =>
    needed.some((name) => TORCH_LIBRARY.test(name)) ||
    // Before PyTorch 1.5, an extension did not name the libraries whose symbols it used.
    ((origin.sourceTree !== undefined || ESSENTIAL.test(origin.name)) &&
      fromElf(path, (elf) => [...elf.symbols("required")].some((symbol) => TORCH_SYMBOL.test(symbol))) === true);
  const linked = all.filter(usesTorch);
  if (linked.length === 0 && !(ESSENTIAL.test(origin.name) && files.length > 0)) return [];
  const loadable = linked.filter(({ path }) => (pythonOf(path) ?? python) === python);
  if (linked[0] && loadable.length === 0) {
    return [{ ...origin, otherPython: pythonOf(linked[0].path), at: { file: linked[0].path, line: null } }];
  }

  const isMissing = (name: string, library: Library): boolean =>
    (TORCH_LIBRARY.test(name) || CUDA_RUNTIME.test(name)) &&
    !torch.locate(name, library) &&
    !files.some((file) => basename(file) === name);
  const broken = loadable
    .map((library) => ({
      path: library.path,
      symbols: unresolvedIn(library, all, torch),
      missing: library.needed.filter((name) => isMissing(name, library)),
    }))
    .filter(({ symbols, missing }) => symbols.length + missing.length > 0);
  // spconv 2 does not link to PyTorch, and compiles for an unlisted GPU while it runs.
  const parts =
    linked.length > 0
      ? all.filter(({ path }) => (pythonOf(path) ?? python) === python && !/\.libs$/.test(dirname(path)))
      : all;
  const kernels = parts.map(({ path }) => fromElf(path, allArchitectures));
  const architectures = kernels.includes(undefined)
    ? undefined
    : sortedArchitectures(kernels.flatMap((each) => each ?? []));
  const isNeeded =
    linked.length > 0 &&
    (ESSENTIAL.test(origin.name) || origin.sourceTree !== undefined || broken.length === loadable.length);
  return [
    {
      ...origin,
      cuda: cudaOf(origin, parts, architectures?.length !== 0),
      architectures,
      unresolvedSymbols: [...new Set(broken.flatMap(({ symbols }) => symbols))],
      missingLibraries: [...new Set(broken.flatMap(({ missing }) => missing))],
      optional: !isNeeded || undefined,
      at: { file: broken[0]?.path ?? loadable[0]?.path ?? files[0] ?? "", line: null },
    },
  ];
}

function originOf(distribution: Distribution): Origin {
  const { name, version, sourceTree } = distribution;
  const pinned = /^==(\d+\.\d[\d.]*)/.exec(declaredRanges(distribution).get("torch") ?? "")?.[1];
  // What a source tree declares says nothing about what it was last built with.
  return {
    name,
    version,
    sourceTree,
    torch: sourceTree ? undefined : (torchOfTag(version) ?? pinned?.replace(/\.$/, "")),
  };
}

/** Where no compiled file is found, a build's tag or its pin of PyTorch still says what it was made for. */
function byMetadata(distribution: Distribution): Extension[] {
  if (!ESSENTIAL.test(distribution.name)) return [];
  const origin = originOf(distribution);
  const cuda = cudaOf(origin, [], true);
  return origin.torch || cuda !== undefined
    ? [{ ...origin, cuda, at: { file: distribution.metadata, line: null } }]
    : [];
}

/** The compiled files of the project in the working folder, by the folder whose setup.py builds them. */
function projectFiles(cwd: string, known: ReadonlySet<string>): Map<string, string[]> {
  const trees = new Map<string, string[]>();
  // A home folder holds many projects, each for an environment of its own.
  const isProject =
    cwd !== homedir() &&
    namesIn(cwd).some((name) => name.endsWith(".py") || name === "pyproject.toml" || name === ".git");
  for (const file of isProject ? nativeFilesBelow(cwd).filter((path) => !known.has(path)) : []) {
    let tree = dirname(file);
    while (tree !== cwd && !existsSync(join(tree, "setup.py"))) tree = dirname(tree);
    trees.set(tree, [...(trees.get(tree) ?? []), file]);
  }
  return trees;
}

/** Whatever is compiled against PyTorch: in installed packages, in editable ones and in the working folder. */
export function readExtensions(installation: Installation, torchFolder: string): Extension[] {
  const torch = openTorch(installation, torchFolder);
  const python = releaseOf(installation.python.version);
  const installed = [...installation.distributions.values()].map((distribution) => ({
    distribution,
    files: NOT_EXTENSIONS.test(distribution.name) ? [] : nativeFilesOf(distribution),
  }));
  const inProject = projectFiles(installation.shell.cwd, new Set(installed.flatMap(({ files }) => files)));
  return [
    ...installed.flatMap(({ distribution, files }) =>
      files.length > 0 ? describe(originOf(distribution), files, torch, python) : byMetadata(distribution),
    ),
    ...[...inProject].flatMap(([sourceTree, files]) =>
      describe(
        { name: basename(sourceTree), sourceTree },
        files.filter((file) => !file.startsWith(torchFolder + sep)),
        torch,
        python,
      ),
    ),
  ];
}
