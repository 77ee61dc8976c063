import { existsSync, statSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { namesIn, unlessUnreadable } from "../../text/files.js";
import type { LibraryCopy } from "../facts.js";
import { compareVersions, majorOf } from "../versions.js";
import { recordedNativeFiles } from "./distributions.js";
import { fromElf } from "./elf.js";
import { targetOf, textOf } from "./files.js";
import { type InstalledFramework, wheelVersion } from "./frameworks.js";
import type { Installation } from "./installation.js";
import { libraryPath, ownFolders, preloaded, wheelFolders } from "./loader.js";

const LIBRARIES = [
  { library: "cuDNN", wheel: "cudnn", file: /^libcudnn(?:_\w+)?\.so\.\d+$/ },
  { library: "cuBLAS", wheel: "cublas", file: /^libcublas(?:Lt)?\.so\.\d+$/ },
  { library: "NCCL", wheel: "nccl", file: /^libnccl\.so\.\d+$/ },
  { library: "nvJitLink", wheel: "nvjitlink", file: /^libnvJitLink\.so\.\d+$/ },
];

type Known = (typeof LIBRARIES)[number];

const sizeOf = (path: string): number | undefined => unlessUnreadable(() => statSync(path).size);

/** A system's copy is a link to a file with the whole version in its name. */
const versionInName = (path: string): string | undefined => /\.so\.(\d+\.\d[\d.]*)$/.exec(targetOf(path) ?? "")?.[1];

/** The copies that the framework brings along, by file name. */
function ownFiles(
  installation: Installation,
  { folder, kernels }: InstalledFramework,
  { file }: Known,
): Map<string, string> {
  const searched = kernels
    ? ownFolders(
        kernels.path,
        [...kernels.rpath, ...kernels.runpath].filter((entry) => entry.includes("ORIGIN")),
      )
    : [];
  // The first folder's file must be the one that stays in the map.
  const folders = [...searched, join(folder, "lib"), join(folder, "libs"), ...wheelFolders(installation)].reverse();
  return new Map(
    folders.flatMap((each) =>
      namesIn(each)
        .filter((name) => file.test(name))
        .map((name) => [name, join(each, name)]),
    ),
  );
}

/** Whether LD_LIBRARY_PATH beats the framework's copy at `own`. It does unless whoever asks for it has an rpath. */
function pathWins({ kernels, folder }: InstalledFramework, own: string): boolean {
  const name = basename(own);
  // cuDNN opens its parts itself.
  if (name.startsWith("libcudnn_")) {
    const main = join(dirname(own), name.replace(/_\w+/, ""));
    return fromElf(main, (elf) => elf.linking().rpath.length === 0) ?? true;
  }
  if (!kernels) return false;
  // cuSPARSE asks for nvJitLink, unless PyTorch is new enough to have loaded that beforehand.
  if (name.startsWith("libnvJitLink")) return !textOf(join(folder, "__init__.py"))?.includes("/proc/self/maps");
  return kernels.rpath.length === 0 && kernels.needed.includes(name);
}

function shadows(
  installation: Installation,
  framework: InstalledFramework,
  known: Known,
  ownVersion?: string,
): LibraryCopy[] {
  const { library } = known;
  const found = [...ownFiles(installation, framework, known)].flatMap(([name, own]): LibraryCopy[] => {
    const forced = preloaded(installation).find((path) => basename(targetOf(path) ?? "").startsWith(name));
    const path =
      forced ??
      libraryPath(installation)
        .map((folder) => join(folder, name))
        .find(existsSync);
    if (!path || sizeOf(path) === sizeOf(own)) return [];
    const [version, ours] = [versionInName(path), versionInName(own) ?? ownVersion];
    if (version && ours && compareVersions(version, ours) === 0) return [];
    const through = forced ? "LD_PRELOAD" : "LD_LIBRARY_PATH";
    return [
      { library, path, version, ownVersion: ours, through, wins: forced !== undefined || pathWins(framework, own) },
    ];
  });
  return [found.find(({ wins }) => wins) ?? found[0] ?? []].flat();
}

/** nvidia-nccl-cu11 and nvidia-nccl-cu12 install the same file, and the later one stays. */
function overwrites({ distributions }: Installation, { library, wheel }: Known, cuda: string): LibraryCopy[] {
  const own = distributions.get(`nvidia-${wheel}-cu${majorOf(cuda)}`);
  const rivals = [...distributions.values()].filter(
    (other) => other !== own && other.name.startsWith(`nvidia-${wheel}-cu`),
  );
  if (!own || rivals.length === 0) return [];
  const changed = [...(recordedNativeFiles(own) ?? [])]
    .filter(([path, size]) => sizeOf(path) !== size)
    .map(([path]) => path);
  return rivals.flatMap((other): LibraryCopy[] => {
    const theirs = recordedNativeFiles(other);
    const path = changed.find((each) => theirs?.has(each));
    const packages = { other: other.name, own: `${own.name}==${own.version}` };
    return path
      ? [{ library, path, version: other.version, ownVersion: own.version, through: "overwrite", wins: true, packages }]
      : [];
  });
}

export function readLibraryCopies(
  installation: Installation,
  frameworks: readonly InstalledFramework[],
): LibraryCopy[] {
  const copies = frameworks.flatMap((framework) => {
    const { cuda } = framework.facts;
    if (!cuda) return [];
    return LIBRARIES.flatMap((known) => [
      ...shadows(installation, framework, known, wheelVersion(installation, known.wheel, cuda)),
      ...overwrites(installation, known, cuda),
    ]);
  });
  return copies.filter((copy, index) => copies.findIndex(({ path }) => path === copy.path) === index);
}
