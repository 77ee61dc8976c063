// The config that a run really had: the one in its log, citing the files on disk wherever the two agree.
import { Dict, List, type Slot } from "../python/values.js";
import type { Config } from "./config.js";
import { type ConfigNode, rootNode } from "./node.js";
import { OPTIONS_ORIGIN } from "./options.js";
import { toJson } from "./values.js";

export interface Difference {
  logged: ConfigNode;
  onDisk: ConfigNode;
}

// What a training script adds or rewrites on its own.
const SET_AT_START = /^(?:work_dir|gpu_ids|gpus|seed|launcher|device|resume|auto_resume|resume_from|randomness)$/;

const DATA_PATH = /(?:^|\.)(?:data_root|dataset_root|\w+_(?:dir|path|prefix|suffix)|ann_file|split)$/;

interface Overlaying {
  differences: Difference[];
  /** Take the data's paths from the disk, because the log's belong to another machine. */
  localPaths: boolean;
}

const nameOf = (node: ConfigNode): string => node.path.at(-1) ?? "";

function overlaidDict(logged: ConfigNode, onDisk: ConfigNode, state: Overlaying): Dict {
  // Half of one layout and half of another would lead nowhere, so the paths are taken as a set.
  const isLocal = (node: ConfigNode): boolean => state.localPaths && DATA_PATH.test(node.key);
  const entries = new Map<string, Slot>();
  for (const child of onDisk.children()) {
    const twin = logged.child(nameOf(child));
    if (isLocal(child) && child.slot) entries.set(nameOf(child), child.slot);
    else if (twin.isAbsent && logged.path.length > 0) state.differences.push({ logged: twin, onDisk: child });
  }
  for (const child of logged.children()) {
    if (!isLocal(child)) entries.set(nameOf(child), overlaid(child, onDisk.child(nameOf(child)), state));
  }
  return new Dict(entries);
}

function overlaid(logged: ConfigNode, onDisk: ConfigNode, state: Overlaying): Slot {
  const own = logged.slot as Slot;
  // An option on this command line is the way to say where the data lies on this machine.
  if (onDisk.slot && (logged.isUnknown || (onDisk.origin === OPTIONS_ORIGIN && !onDisk.isDict))) return onDisk.slot;
  if (logged.isDict && onDisk.isDict) return { value: overlaidDict(logged, onDisk, state), origin: onDisk.origin };
  if (logged.value instanceof List && logged.length() === onDisk.length() && logged.get("0").isDict) {
    const items = logged.children().map((child) => overlaid(child, onDisk.child(nameOf(child)), state));
    return { value: new List(items), origin: onDisk.origin };
  }
  if (onDisk.isUnknown) return own;
  if (onDisk.slot && JSON.stringify(toJson(own.value)) === JSON.stringify(toJson(onDisk.slot.value)))
    return onDisk.slot;
  state.differences.push({ logged, onDisk });
  return own;
}

export function overlay(
  logged: Config,
  onDisk: Config,
  localPaths = false,
): { config: Config; differences: Difference[] } {
  const differences: Difference[] = [];
  const dict = overlaid(logged.root, onDisk.root, { differences, localPaths }).value as Dict;
  // A dump that was cut short lacks its last sections.
  for (const section of onDisk.root.children()) {
    if (section.slot && !dict.entries.has(section.key)) dict.entries.set(section.key, section.slot);
  }
  return {
    config: { ...onDisk, root: rootNode(dict, onDisk.file) },
    differences: differences.filter((difference) => !SET_AT_START.test(difference.logged.path[0] ?? "")),
  };
}
