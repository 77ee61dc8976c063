import { resolve } from "node:path";
import type { Finding } from "../causes/finding.js";
import { withoutOwnSecrets } from "../redact/data.js";
import { checkEnvironment } from "./check.js";
import type { Environment } from "./facts.js";
import { readExtensions } from "./machine/extensions.js";
import { readFrameworks } from "./machine/frameworks.js";
import { type Installation, installationOf } from "./machine/installation.js";
import { readLibraryCopies } from "./machine/library-copies.js";
import { readLimits } from "./machine/limits.js";
import { readGpus } from "./machine/nvidia-smi.js";
import { readPackages } from "./machine/packages.js";
import { readInterpreter } from "./machine/python.js";
import { readToolkits } from "./machine/toolkit.js";

export interface InspectOptions {
  /** An interpreter, or the folder of its environment. The default is the python on PATH. */
  python?: string;
  /** The variables that training would run with. The default is this process's. */
  env?: NodeJS.ProcessEnv;
  /** The project whose in-tree extensions are checked. The default is the working folder. */
  cwd?: string;
  /** Top-level modules, such as those in a traceback, whose packages are listed beside the training stack. */
  modules?: readonly string[];
  /** How long nvidia-smi or a compiler may take to answer. */
  timeoutMs?: number;
}

export interface EnvironmentReport {
  schemaVersion: 1;
  findings: Finding[];
  environment: Environment;
}

/** Without persistence mode, nvidia-smi wakes each idle GPU first, and that takes seconds. */
const TIMEOUT_MS = 8000;

function readSoftware(installation: Installation, modules: readonly string[]): Omit<Environment, "source"> {
  const frameworks = readFrameworks(installation);
  const torch = frameworks.find(({ facts }) => facts.name === "PyTorch");
  return {
    python: installation.python,
    frameworks: frameworks.map(({ facts }) => facts),
    extensions: torch ? readExtensions(installation, torch.folder) : [],
    ...readPackages(installation, modules),
    libraryCopies: readLibraryCopies(installation, frameworks),
  };
}

/**
 * Reads this machine's GPUs, driver, toolkit and Python packages, and checks that they fit together. No package is
 * imported, so it works where `import torch` crashes. Throws an InputError when the Python cannot be run.
 */
export async function inspectEnvironment(options: InspectOptions = {}): Promise<EnvironmentReport> {
  const { env = process.env, cwd = ".", timeoutMs = TIMEOUT_MS } = options;
  const shell = { env, cwd: resolve(cwd), timeoutMs };
  const [hardware, toolkits, interpreter] = await Promise.all([
    readGpus(shell),
    readToolkits(shell),
    readInterpreter(options.python, shell),
  ]);
  const environment: Environment = {
    source: "machine",
    ...hardware,
    visibleDevices: env.CUDA_VISIBLE_DEVICES,
    deviceOrder: env.CUDA_DEVICE_ORDER,
    ...toolkits,
    ...(interpreter
      ? readSoftware(installationOf(interpreter, shell), options.modules ?? [])
      : { frameworks: [], extensions: [], packages: {} }),
    limits: readLimits(shell),
  };
  return withoutOwnSecrets({ schemaVersion: 1, findings: checkEnvironment(environment), environment });
}
