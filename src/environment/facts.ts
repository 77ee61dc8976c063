import type { Example } from "../causes/finding.js";

// Throughout, a missing field means "not known", and no check draws anything from it.

interface Located {
  /** The file, or the line of a log, that the fact was read from. */
  at?: Example;
}

export interface Python {
  version: string;
  executable?: string;
  /** Its name on PATH, when it was found there. */
  command?: string;
  kind?: "venv" | "uv" | "conda" | "system";
}

export interface Gpu extends Located {
  name: string;
  /** Such as "8.6". */
  capability?: string;
  index?: number;
  uuid?: string;
  memoryMiB?: number;
  usedMiB?: number;
  computeMode?: string;
  /** Since the driver was loaded. */
  uncorrectedErrors?: number;
  /** Faulty memory waits for a reset to be taken out of use. */
  repairPending?: boolean;
  repairFailed?: boolean;
}

export interface Driver extends Located {
  version?: string;
  /** The newest CUDA that the driver supports. It says nothing about installed toolkits. */
  cuda?: string;
  /** A cuda-compat library on the library path, which stands in for a newer driver. */
  compatLibrary?: string;
  /** Why nvidia-smi gave no full answer. */
  trouble?: { kind: "hung" | "mismatch" | "not-loaded" | "gpu-lost" | "failed"; text: string };
}

export interface Framework extends Located {
  name: "PyTorch" | "PaddlePaddle";
  version?: string;
  /** The CUDA version that it was built with; null for a build without CUDA. */
  cuda?: string | null;
  /** Another accelerator that it was built for, such as "ROCm 6.2". */
  accelerator?: string;
  cudnn?: string;
  nccl?: string;
  /** As nvcc names them: sm_86 for machine code, compute_90 for PTX. */
  architectures?: string[];
  /** Whether the framework itself said that it can use a GPU. */
  seesGpu?: boolean;
  missingLibraries?: string[];
}

export interface Toolkit extends Located {
  version?: string;
  home?: string;
  /** What makes a build pick it. */
  pickedBy?: "CUDA_HOME" | "CUDA_PATH" | "PATH" | "default";
  hasCompiler?: boolean;
  gcc?: string;
}

/** The compiled libraries of one package or source tree. */
export interface Extension extends Located {
  name: string;
  version?: string;
  /** The folder to rebuild it in, when it was built from a source tree. */
  sourceTree?: string;
  /** The PyTorch that it says it was built for. */
  torch?: string;
  cuda?: string | null;
  architectures?: string[];
  /** Symbols that it needs from PyTorch and that the installed PyTorch lacks. */
  unresolvedSymbols?: string[];
  missingLibraries?: string[];
  /** The Python that it was built for, when that is not the one inspected. */
  otherPython?: string;
  /** The package can work without the part that these facts describe. */
  optional?: boolean;
}

/** One package's demand on the version of another. */
export interface Requirement extends Located {
  by: string;
  name: string;
  /** A PEP 440 specifier. */
  range: string;
  /** The package refuses to import otherwise. */
  enforced: boolean;
}

/** A second copy of a library that the framework brings along. */
export interface LibraryCopy {
  library: string;
  path: string;
  version?: string;
  ownVersion?: string;
  through: "LD_PRELOAD" | "LD_LIBRARY_PATH" | "overwrite";
  /** Whether importing the framework loads this copy, or parts of it. */
  wins: boolean;
  /** For an overwrite, the package that did it and the one that it hit. */
  packages?: { other: string; own: string };
}

export interface Limits {
  sharedMemory?: { totalBytes: number; freeBytes: number };
  disks: { path: string; freeBytes: number }[];
  openFiles?: { soft: number; hard: number };
}

/** What is known about one machine and its Python. */
export interface Environment {
  /** Read from this machine, printed into a log by a tool, or typed by a person. */
  source: "machine" | "printed" | "typed";
  /** Where a dump starts. */
  at?: Example;
  python?: Python;
  /** Empty when there are none. */
  gpus?: Gpu[];
  visibleDevices?: string;
  /** CUDA_DEVICE_ORDER. */
  deviceOrder?: string;
  driver?: Driver;
  toolkit?: Toolkit;
  /** What /usr/local/cuda leads to. */
  defaultToolkit?: { home: string; version?: string };
  frameworks: Framework[];
  extensions: Extension[];
  /** Versions of the packages that matter here, by normalised name. */
  packages: Record<string, string>;
  requirements?: Requirement[];
  libraryCopies?: LibraryCopy[];
  limits?: Limits;
}
