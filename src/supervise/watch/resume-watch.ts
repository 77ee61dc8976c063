import type { Saved } from "../resume/checkpoints.js";
import type { Stop } from "../watchers.js";
import { type Course, compareMarks, type Mark, markText, type Series } from "./course.js";

const MAKE_IT_RESUME = [
  "make the script load the checkpoint that it is given and go on from its step, or correct --resume-with",
  "with Hugging Face's Trainer, call `train(resume_from_checkpoint=args.resume_from_checkpoint)`",
];

/** Whether a job that had loaded the checkpoint could not log the first step of `before` again. */
function liesBeyondStart({ first, furthest, highestStep, leftStartAt }: Series, saved: Saved): boolean {
  // A number that the log never came near counts something else, such as samples.
  const isBetween = (value: number | null, from: number, to: number): boolean =>
    value !== null && value > from && value <= 2 * to + 1;
  if (leftStartAt !== null && saved.time > leftStartAt) return true;
  if (first.epoch === null) return isBetween(saved.step ?? saved.number, first.step ?? 0, highestStep);
  const epoch = saved.epoch ?? (first.step === null ? saved.number : null);
  if (isBetween(epoch, first.epoch, furthest.epoch ?? 0)) return true;
  return first.step !== null && epoch === null && isBetween(saved.step ?? saved.number, first.step, highestStep);
}

/** Tells from the first step that a restarted job logs whether it has started over. */
export class ResumeWatch {
  wasIgnored = false;
  private hasResumed = false;

  /** `before` is the course of the first attempt. */
  constructor(
    private readonly before: Course,
    readonly saved: Saved,
  ) {}

  judgeMark(mark: Mark): Stop | null {
    if (!this.hasStartedOver(mark)) return null;
    const text = `the script ignored the resume from ${this.saved.path}: it started over, at ${markText(mark)}`;
    return {
      observation: {
        text,
        cause: "config.invalid",
        certainty: "confirmed",
        rank: null,
        stack: [],
        fix: MAKE_IT_RESUME,
      },
      signal: "SIGKILL",
      waitsForSave: false,
    };
  }

  private hasStartedOver(mark: Mark): boolean {
    const series = this.before.series.get(mark.series);
    if (this.hasResumed || !series || series.wraps) return false;
    const savedStep = this.saved.step ?? this.saved.number ?? 0;
    // A script that logs by the clock does not log the same first step twice.
    const isFarBehind = mark.epoch === null && 2 * (mark.step ?? 0) < savedStep && savedStep <= series.highestStep;
    const isAtStart = compareMarks(mark, series.first) <= 0;
    this.hasResumed = !isAtStart && !isFarBehind;
    this.wasIgnored ||= isFarBehind || (isAtStart && liesBeyondStart(series, this.saved));
    return this.wasIgnored;
  }
}
