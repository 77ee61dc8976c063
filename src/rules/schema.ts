// The form of a pack of rules. docs/rules.md describes it.
import * as v from "valibot";
import { CAUSE_IDS } from "../causes/ids.js";
import { PHASES } from "../causes/phase.js";
import { OWNERS, ZONES } from "../parse/stacks/frame.js";
import { Id, list, Pattern, RuleLine, Text } from "./schema-parts.js";

const CauseId = v.picklist(CAUSE_IDS);
const Zones = list(v.picklist(ZONES));
const Owners = list(v.picklist(OWNERS));

const FrameTest = v.strictObject({
  zone: v.optional(Zones),
  owner: v.optional(Owners),
  package: v.optional(list(Text)),
  path: v.optional(Pattern),
  function: v.optional(Pattern),
  source: v.optional(Pattern),
  mentions: v.optional(Pattern),
});

const Conditions = v.strictObject({
  raised: v.optional(v.boolean()),
  exception: v.optional(Pattern),
  warning: v.optional(v.literal(false)),
  zone: v.optional(Zones),
  owner: v.optional(Owners),
  frame: v.optional(list(FrameTest)),
  noFrame: v.optional(list(FrameTest)),
  nearFrame: v.optional(list(FrameTest)),
  lastFrame: v.optional(list(FrameTest)),
  notLastFrame: v.optional(list(FrameTest)),
  phase: v.optional(list(v.picklist(PHASES))),
  trained: v.optional(v.boolean()),
  alongside: v.optional(list(Id)),
  without: v.optional(list(Id)),
});

const Rule = v.strictObject({
  id: Id,
  keyword: v.optional(list(Text), []),
  pattern: v.optional(Pattern),
  unless: v.optional(Pattern),
  when: v.optional(Conditions),
  role: v.picklist(["fault", "symptom", "cascade", "clue", "harmless", "hint"]),
  suggests: v.optional(v.record(CauseId, v.picklist(["confirmed", "likely", "possible"]))),
  weights: v.optional(v.record(CauseId, v.number())),
  overrides: v.optional(list(Id)),
  preventsTraining: v.optional(v.literal(true)),
  retries: v.optional(v.literal(true)),
  because: v.optional(Text),
  fix: v.optional(list(RuleLine)),
  tests: v.optional(v.record(CauseId, Text)),
  source: v.optional(Text),
  matches: v.optional(list(Text)),
  misses: v.optional(list(Text)),
});

export type Pack = v.GenericSchema<unknown, { rules: v.InferOutput<typeof Rule>[] }>;

/** A team names its rules as it likes, so the form of an id is given. */
export function packWith(id: v.GenericSchema<string> = Id): Pack {
  const ids = v.optional(list(id));
  const when = v.optional(v.strictObject({ ...Conditions.entries, alongside: ids, without: ids }));
  return v.strictObject({
    /** A place for YAML anchors that several rules share. */
    shared: v.optional(v.unknown()),
    rules: v.nullish(v.array(v.strictObject({ ...Rule.entries, id, overrides: ids, when })), []),
  });
}
