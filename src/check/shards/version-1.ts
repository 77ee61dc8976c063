// Version 1 named a framework in each spec of masks. Later ones say what its loader does.
import type { DatasetSpec } from "../../dataset/spec.js";
import type { Plan } from "../plan.js";

function upgradedSpec({ framework, ...spec }: DatasetSpec & { framework?: string }): DatasetSpec {
  if (spec.kind !== "masks") return spec;
  if (framework === "mmseg") return { ...spec, castsToByte: true, resizesBoth: spec.role === "train" };
  return { ...spec, reduceZeroLabel: spec.reduceZeroLabel || undefined };
}

export function upgradedPlan(plan: Plan): Plan {
  return { ...plan, specs: plan.specs.map(upgradedSpec) };
}
