// Who needs which version, by the installed packages' Requires-Dist.
import { type Distribution, requirementsOf } from "../../environment/machine/distributions.js";
import type { Frame } from "../../parse/stacks/frame.js";
import type { Machine } from "./machine.js";
import { allows } from "./pins.js";

export interface Demand {
  by: Distribution;
  name: string;
  range: string;
  /** The extra that asks for it, if it is optional. */
  extra?: string;
}

/** Those under any other condition than an extra are left out. */
export function demandsOf(by: Distribution): Demand[] {
  return requirementsOf(by).flatMap(({ name, range, marker }) => {
    const extra = /^extra ?== ?["']([\w.-]+)["']$/.exec(marker)?.[1];
    return marker && !extra ? [] : { by, name, range, extra };
  });
}

/** Innermost first. */
export function distributionsIn(machine: Machine, frames: readonly Frame[]): Distribution[] {
  const modules = new Set(frames.flatMap((frame) => frame.package ?? []).reverse());
  return [...modules].flatMap((module) => machine.distributionOf(module) ?? []);
}

/** What the packages of a traceback ask of `names`, and do not get. */
export function unmetDemands(machine: Machine, frames: readonly Frame[], names: readonly string[]): Demand[] {
  return distributionsIn(machine, frames)
    .flatMap(demandsOf)
    .filter(({ name, range, extra }) => {
      const version = machine.installation.distributions.get(name)?.version;
      return !extra && names.includes(name) && version !== undefined && !allows(range, version);
    });
}

/** The demands that no version among `versions` meets. */
export function demandsAgainst(machine: Machine, name: string, versions: readonly string[]): Demand[] {
  return [...machine.installation.distributions.values()]
    .flatMap(demandsOf)
    .filter((demand) => demand.name === name && !demand.extra && !versions.some((each) => allows(demand.range, each)));
}

export const worded = ({ by, name, range }: Demand): string => `${by.name} ${by.version} needs ${name}${range}`;
