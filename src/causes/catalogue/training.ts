import type { Family } from "./cause.js";
import { LINKS } from "./links.js";

export const TRAINING = {
  "training.not-learning": {
    headline: "the run went through its steps without learning",
    meaning:
      "Nothing changed the weights: there was no gradient, or the learning rate was zero. The usual reasons are " +
      "labels that are all masked and parameters that are all frozen. No error is raised, and the checkpoints hold " +
      "the model as it started.",
    fix: [
      "print one batch as the model gets it, and check that some labels are not masked (-100)",
      "count the parameters with `requires_grad`, and check that the optimizer was given those",
      "log the learning rate, and check the scheduler's warm-up and total number of steps",
    ],
    test: "train on one batch for 50 steps: the loss must start above zero and fall towards it",
    retry: "useless",
    links: [LINKS.trainingPipeline],
  },
  "training.diverged": {
    headline: "the loss rose far above where it had been, and stayed there",
    meaning:
      "The steps were too large for the model, and it lost what it had learnt. The loss stays finite, so the run " +
      "goes on and ends as usual. Checkpoints from after the rise are worthless.",
    fix: [
      "resume from a checkpoint before the rise with a lower learning rate, a longer warm-up and gradient clipping",
      "if it rises at the same step with any learning rate, inspect the batches just before that step",
    ],
    test: "rerun with a tenth of the learning rate: if the loss keeps falling past that step, the rate was too high",
    retry: "useless",
    links: [LINKS.trainingPipeline, LINKS.debuggingPytorch],
  },
} satisfies Family;
