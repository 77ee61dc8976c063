import { ConfigError, placeOf } from "../../../config/config.js";
import { layered, toText } from "../../../config/values.js";
import { DELETE_KEY } from "../../../python/containers.js";
import { Dict, isScalar, List, type Scalar, type Slot, settled, Unknown } from "../../../python/values.js";
import { clipped } from "../../../text/words.js";

function withoutDeleteKey(dict: Dict): Dict {
  const entries = new Map([...dict.entries].filter(([key]) => key !== DELETE_KEY));
  return Object.assign(new Dict(entries, true), { open: dict.open });
}

function mergedSlot(key: Scalar, slot: Slot, base: Slot | undefined, open: Unknown | undefined): Slot {
  const change = settled(slot.value);
  if (!(change instanceof Dict) || (!base && !open)) return layered(slot, base);
  const deletes = change.entries.get(DELETE_KEY)?.value ?? false;
  const into = base ? settled(base.value) : open;
  const merge = (): Dict => {
    if (!isScalar(deletes) || deletes) return withoutDeleteKey(change);
    if (into instanceof Dict) return mergeConfigs(withoutDeleteKey(change), into);
    if (into instanceof Unknown) return mergeConfigs(change, Object.assign(new Dict(), { open: into }));
    const kind = into instanceof List ? "a list" : clipped(toText(into ?? null, 40), 40);
    throw new ConfigError(
      slot.origin,
      `${key} is a dict here but ${kind} in ${placeOf(base?.origin ?? slot.origin)}, and the two cannot be merged`,
      `add _delete_=True to ${key}`,
    );
  };
  return layered({ ...slot, value: merge() }, base);
}

/** A config over its bases: dicts merge key by key unless they say `_delete_=True`, and all else replaces. */
export function mergeConfigs(child: Dict, base: Dict): Dict {
  const result = Object.assign(new Dict(new Map(base.entries), true), { open: base.open ?? child.open });
  for (const [key, slot] of child.entries) {
    result.entries.set(key, mergedSlot(key, slot, base.entries.get(key), base.open));
  }
  return result;
}
