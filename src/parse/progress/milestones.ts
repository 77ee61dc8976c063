import type { Phase } from "../../causes/evidence.js";

interface Milestone {
  keywords: string[];
  pattern?: RegExp;
}

/** Lines that announce a phase. "teardown" is the end of training. */
const PHASES: [Phase, Milestone][] = [
  [
    "teardown",
    {
      keywords: ["raining complete", "raining Complete", "raining finished", "raining Finished", "raining done"],
      pattern: /\btraining (?:complete|finished|done)(?! (?:for|in) epoch)/i,
    },
  ],
  [
    "teardown",
    { keywords: ["inished training", "inished Training"], pattern: /training\b(?! (?:for )?(?:epoch|step))/i },
  ],
  ["teardown", { keywords: ["'train_runtime'", "`Trainer.fit` stopped", "epochs completed in", "training is done"] }],
  [
    "teardown",
    { keywords: ["Total training time", "done training in", "Training time "], pattern: /(?:time:?|in) \d/ },
  ],
  ["teardown", { keywords: ["Pod completed", "Local processes completed", "exits successfully"] }],
  [
    "teardown",
    {
      keywords: ["Done", "done", "inished"],
      pattern: /^\W{0,3}(?:rank \d+\W{1,3})?(?:all )?(?:done|finished)\W{0,3}$/i,
    },
  ],
  ["checkpoint", { keywords: ["aving checkpoint", "aving model", "aving a checkpoint"] }],
  [
    "validation",
    {
      keywords: [
        "Running Evaluation",
        "Start evaluating",
        "Start inference on",
        "Validating",
        "Evaluating",
        "alidation",
      ],
      pattern:
        /Running Evaluation|Start (?:evaluating|inference)|^\W{0,3}(?:Validating|Evaluating)|(?:start|runn|beginn)\w{0,3} validation/i,
    },
  ],
];

const PLANNED_EPOCHS = /\bmax: (\d+) epochs|\bmax_epochs=(\d+)/;
const SAVED_EPOCH = /Saving checkpoint at (\d+) epochs/;

export const MILESTONE_KEYWORDS = PHASES.flatMap(([, { keywords }]) => keywords);

const ANY_MILESTONE = new RegExp(MILESTONE_KEYWORDS.join("|"));

export function announcedPhase(text: string): Phase | null {
  if (!ANY_MILESTONE.test(text)) return null;
  const fits = ({ keywords, pattern }: Milestone): boolean =>
    keywords.some((keyword) => text.includes(keyword)) && (pattern?.test(text) ?? true);
  return PHASES.find(([, milestone]) => fits(milestone))?.[0] ?? null;
}

/** OpenMMLab's metric lines leave out the number of epochs, which it prints once at the start. */
export function plannedEpochs(text: string): number | null {
  const found = PLANNED_EPOCHS.exec(text);
  return found ? Number(found[1] ?? found[2]) : null;
}

export function savedEpoch(text: string): number | null {
  const found = SAVED_EPOCH.exec(text);
  return found ? Number(found[1]) : null;
}
