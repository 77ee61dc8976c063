import { existsSync } from "node:fs";
import { join } from "node:path";
import { namesIn, pathList } from "../../text/files.js";
import { clipped } from "../../text/words.js";
import type { Driver, Environment, Gpu } from "../facts.js";
import { capabilityOf } from "../tables/gpus.js";
import { textOf } from "./files.js";
import { type Answer, ask, type Shell, which } from "./tool.js";

const BASIC_FIELDS = ["index", "uuid", "name", "driver_version", "memory.total", "memory.used"];
/** One field that a version does not know fails its whole query: the 470 tool lacks compute_cap, for instance. */
const FURTHER_FIELDS = [
  "compute_cap",
  "compute_mode",
  "ecc.errors.uncorrected.volatile.total",
  "retired_pages.pending",
  "remapped_rows.pending",
  "remapped_rows.failure",
];

type Row = Record<string, string | undefined>;

function rowsOf({ stdout }: Answer, fields: readonly string[]): Row[] {
  return stdout
    .split("\n")
    .map((line) => line.split(",").map((cell) => cell.trim()))
    .filter((cells) => cells.length === fields.length && /^\d+$/.test(cells[0] ?? ""))
    .map((cells) => Object.fromEntries(fields.map((field, index) => [field, cells[index]])));
}

function query(program: string, fields: readonly string[], shell: Shell): Promise<Answer> {
  return ask(program, [`--query-gpu=${fields.join(",")}`, "--format=csv,noheader,nounits"], shell);
}

async function furtherRows(program: string, names: readonly string[], shell: Shell): Promise<Row[]> {
  const fields = ["index", ...names];
  const answer = await query(program, fields, shell);
  const rows = rowsOf(answer, fields);
  if (rows.length > 0 || answer.status === "hung" || names.length === 1) return rows;
  return (await Promise.all(names.map((name) => furtherRows(program, [name], shell)))).flat();
}

/** "[N/A]" and "[Not Supported]" are unknown, not zero. */
const count = (cell = ""): number | undefined => (/^\d+$/.test(cell) ? Number(cell) : undefined);
const isSet = (cell = ""): boolean => /^(?:yes|true|[1-9]\d*)$/i.test(cell);

function gpuOf(row: Row): Gpu {
  const { name = "", compute_cap: capability = "", compute_mode: mode = "" } = row;
  return {
    index: count(row.index),
    name,
    uuid: row.uuid,
    capability: /^\d+\.\d$/.test(capability) ? capability : capabilityOf(name),
    memoryMiB: count(row["memory.total"]),
    usedMiB: count(row["memory.used"]),
    computeMode: /^\w+$/.test(mode) ? mode : undefined,
    uncorrectedErrors: count(row["ecc.errors.uncorrected.volatile.total"]),
    repairPending: isSet(row["retired_pages.pending"]) || isSet(row["remapped_rows.pending"]) || undefined,
    repairFailed: isSet(row["remapped_rows.failure"]) || undefined,
  };
}

/** Login nodes often have the tool but no card. PCI class 03 is a display or 3D controller. */
function hasNvidiaCard(): boolean {
  const devices = "/sys/bus/pci/devices";
  const starts = (device: string, file: string, text: string): boolean =>
    textOf(join(devices, device, file))?.startsWith(text) === true;
  return namesIn(devices).some((device) => starts(device, "vendor", "0x10de") && starts(device, "class", "0x03"));
}

function troubleIn({ status, stdout, stderr }: Answer, { timeoutMs }: Shell): Driver["trouble"] {
  if (status === "hung") return { kind: "hung", text: `no answer in ${timeoutMs / 1000} s` };
  const lines = `${stdout}\n${stderr}`
    .split("\n")
    .map((line) => clipped(line.trim(), 200))
    .filter(Boolean);
  const saying = (pattern: RegExp): string | undefined => lines.find((line) => pattern.test(line));
  const lost = saying(/Unable to determine the device handle|GPU is lost/);
  if (lost) return { kind: "gpu-lost", text: lost };
  const mismatch = saying(/Driver\/library version mismatch/);
  if (mismatch) return { kind: "mismatch", text: mismatch };
  if (status === 0 || saying(/No devices were found/)) return undefined;
  const silent = saying(/couldn't communicate with the NVIDIA driver|couldn't find libnvidia-ml|Driver Not Loaded/i);
  if (silent) return hasNvidiaCard() ? { kind: "not-loaded", text: silent } : undefined;
  return { kind: "failed", text: lines[0] ?? `exit status ${status}` };
}

function compatLibrary({ env }: Shell): string | undefined {
  return pathList(env.LD_LIBRARY_PATH)
    .filter((folder) => folder.includes("compat"))
    .map((folder) => join(folder, "libcuda.so.1"))
    .find(existsSync);
}

export async function readGpus(shell: Shell): Promise<Pick<Environment, "gpus" | "driver">> {
  const program = which("nvidia-smi", shell);
  if (!program) return { gpus: [] };
  const [basic, banner] = await Promise.all([query(program, BASIC_FIELDS, shell), ask(program, [], shell)]);
  const rows = rowsOf(basic, BASIC_FIELDS);
  const trouble = troubleIn(basic, shell);
  if (rows.length === 0) {
    const isUnreadable = basic.status === 0 && !/^\s*(?:No devices were found\s*)?$/.test(basic.stdout);
    const reason =
      trouble ??
      (isUnreadable ? { kind: "failed" as const, text: "its answer is not in the documented format" } : undefined);
    return reason ? { driver: { trouble: reason } } : { gpus: [] };
  }
  const further = trouble?.kind === "hung" ? [] : await furtherRows(program, FURTHER_FIELDS, shell);
  return {
    gpus: rows.map((row) => gpuOf(Object.assign(row, ...further.filter(({ index }) => index === row.index)))),
    driver: {
      version: /^\d[\d.]*$/.exec(rows[0]?.driver_version ?? "")?.[0],
      cuda: /CUDA (?:UMD )?Version: *(\d+\.\d+)/.exec(banner.stdout)?.[1],
      compatLibrary: compatLibrary(shell),
      trouble,
    },
  };
}
