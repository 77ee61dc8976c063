// Source: NVIDIA CUDA Toolkit 13.1 release notes, tables 2 and 3; for later toolkits, the banner of each branch's
// nvidia-smi. The Linux figures; those for Windows are a little higher.
import { isOlder, majorOf, releaseOf } from "../versions.js";

/** From CUDA 11 on, every minor release runs on the first driver of its major. */
const FLOORS: Record<string, string> = {
  "8.0": "367.48",
  "9.0": "384.81",
  "9.1": "390.46",
  "9.2": "396.26",
  "10.0": "410.48",
  "10.1": "418.39",
  "10.2": "440.33",
  "11": "450.80.02",
  "12": "525.60.13",
  "13": "580",
};

/** The driver branch that came with each toolkit. It is needed only to compile that toolkit's PTX. */
const BRANCHES: Record<string, string> = {
  "11.0": "450",
  "11.1": "455",
  "11.2": "460",
  "11.3": "465",
  "11.4": "470",
  "11.5": "495",
  "11.6": "510",
  "11.7": "515",
  "11.8": "520",
  "12.0": "525",
  "12.1": "530",
  "12.2": "535",
  "12.3": "545",
  "12.4": "550",
  "12.5": "555",
  "12.6": "560",
  "12.8": "570",
  "12.9": "575",
  "13.0": "580",
  "13.1": "590",
  "13.2": "595",
  "13.3": "610",
  "13.4": "615",
  "13.5": "620",
};

/** The part of a CUDA version within which libraries and drivers can be exchanged: "10.2", but "11". */
export function cudaFamily(cuda: string): string {
  return majorOf(cuda) >= 11 ? String(majorOf(cuda)) : releaseOf(cuda);
}

export function minimumDriver(cuda: string): string | undefined {
  // The floor of 11.x is that of minor-version compatibility; 11.0 itself came with an earlier driver of the branch.
  return releaseOf(cuda) === "11.0" ? BRANCHES["11.0"] : FLOORS[cudaFamily(cuda)];
}

export function driverForPtx(cuda: string): string | undefined {
  return BRANCHES[releaseOf(cuda)];
}

export function newestCudaFamily(driver: string): string | undefined {
  return Object.keys(FLOORS)
    .sort((a, b) => Number(b) - Number(a))
    .find((family) => !isOlder(driver, FLOORS[family] ?? ""));
}
