import { setTimeout as sleep } from "node:timers/promises";
import type { Diagnosis } from "../diagnose/result.js";
import { reasonFor } from "../errors.js";
import { renderDiagnosis } from "../render/diagnosis.js";
import type { Style } from "../render/style.js";
import { sharedStep } from "../runs/slurm-step.js";
import { counted, shellWord } from "../text/words.js";
import { Attempt, type Outcome } from "./attempt.js";
import { investigate, leavesCausesOpen } from "./investigate.js";
import { Signals, statusAfter } from "./job/signals.js";
import type { RunOptions } from "./options.js";
import { Recorder } from "./recorder.js";
import { type Failure, isStuck, pauseBefore, reasonItRecurs, wasEndedOnPurpose } from "./restart-policy.js";
import type { Command } from "./resume/arguments.js";
import { isSameSave } from "./resume/checkpoints.js";
import { timeOf } from "./resume/places.js";
import { type Past, planResume, type Start } from "./resume/plan.js";
import { pastOfRequeuedJob } from "./resume/requeue.js";
import { SafetyCopy } from "./resume/safety-copy.js";
import type { Supervision } from "./supervision.js";
import { diagnoseAttempt, recordEnvironment } from "./verdict.js";
import { Voice } from "./voice.js";
import { Course } from "./watch/course.js";
import { ResumeWatch } from "./watch/resume-watch.js";

const CHECKS_FAILED = 1;
/** File times come from a clock that ticks coarsely. */
const CLOCK_SLACK_MS = 20;

/** Runs attempts until one succeeds or another would not help. */
class Supervisor {
  private readonly past: Past;
  private readonly unloadable = new Set<string>();
  private firstCourse: Course | undefined;
  private previous: Failure | undefined;
  private hasInvestigated = false;
  private restarts = 0;

  constructor(private readonly run: Supervision) {
    const since = Date.now() - CLOCK_SLACK_MS;
    this.past = { command: run.command, output: "", since, saidItSaves: false, unloadable: this.unloadable };
  }

  async supervise(): Promise<number> {
    const { signals, voice } = this.run;
    let start: Start | null = await this.firstStart();
    let status = 0;
    while (start) {
      await signals.settled();
      const [signal] = signals.received;
      if (signal) return statusAfter(signal);
      const { outcome, wasIgnored } = await this.attempt(start);
      status = outcome.record.ending.status;
      start = await this.afterwards(outcome, start, wasIgnored).catch((error) => {
        voice.say(`not restarting, as firstfault itself has failed: ${reasonFor(error)}`);
        return null;
      });
    }
    return status;
  }

  private async firstStart(): Promise<Start> {
    const { command, options, recorder, voice } = this.run;
    const requeued = options.restarts > 0 || options.resumeWith ? pastOfRequeuedJob(recorder.folder) : null;
    if (!requeued) return { command, saved: null };
    const plan = await planResume(Object.assign(this.past, requeued), options);
    if ("refusal" in plan || !plan.saved) return { command, saved: null };
    this.firstCourse = new Course();
    this.firstCourse.read(Buffer.from(requeued.output));
    voice.say(`the job was requeued, and resumes from ${plan.saved.path}`, plan.rejected);
    return plan;
  }

  private async attempt(start: Start): Promise<{ outcome: Outcome; wasIgnored: boolean }> {
    const { recorder, options, voice } = this.run;
    const place = await recorder.nextAttempt();
    const resume = start.saved && this.firstCourse ? new ResumeWatch(this.firstCourse, start.saved) : undefined;
    const copy = resume && place ? SafetyCopy.of(resume.saved, place.folder) : undefined;
    const outcome = await new Attempt(this.run, {
      ...start,
      place,
      resume,
      guard: options.guard,
      isShown: true,
    }).perform();
    const wasIgnored = resume?.wasIgnored === true;
    if (wasIgnored && !outcome.record.ending.stopped) {
      voice.say(`the script ignored the resume from ${resume.saved.path}, and ended before it could be stopped`);
    }
    if (wasIgnored && copy && timeOf(resume.saved.path) !== resume.saved.time)
      voice.say(`${resume.saved.path} as it was before is kept as ${copy.path}`);
    else copy?.discard();
    if (!this.firstCourse?.series.size && !start.saved) this.firstCourse = outcome.course;
    if (!start.saved) this.past.output = outcome.head;
    this.past.saidItSaves ||= outcome.course.saidItSaves;
    return { outcome, wasIgnored };
  }

  /** Diagnoses an attempt, and returns the next one to make, if any. */
  private async afterwards(outcome: Outcome, start: Start, wasIgnored: boolean): Promise<Start | null> {
    const { voice, options } = this.run;
    const { status, text } = outcome.record.ending;
    const isOnPurpose = wasEndedOnPurpose(outcome);
    if (status !== 0 && outcome.hasStarted && !isOnPurpose) await recordEnvironment(this.run, outcome);
    let diagnosis = await diagnoseAttempt(this.run, outcome);
    if (!outcome.hasStarted) voice.say(text);
    if (!outcome.hasStarted || outcome.signal === "SIGPIPE" || (status === 0 && diagnosis?.outcome !== "failed"))
      return null;
    const isCrash = status !== 0 && !isOnPurpose && !outcome.record.ending.stopped;
    if (options.investigate && isCrash && diagnosis && leavesCausesOpen(diagnosis) && !this.hasInvestigated) {
      this.hasInvestigated = true;
      if (await investigate(this.run, this.past, outcome, diagnosis))
        diagnosis = await diagnoseAttempt(this.run, outcome);
    }
    this.show(outcome, diagnosis);
    if (status === 0 || options.restarts === 0 || this.run.recorder.step) return null;
    const next = wasIgnored ? "it would start over again" : await this.nextStart({ outcome, diagnosis }, start);
    if (typeof next !== "string") return this.paused(next);
    voice.say(`not restarting: ${next}`);
    return null;
  }

  private show({ record, isStored }: Outcome, diagnosis: Diagnosis | null): void {
    const { voice, recorder } = this.run;
    const { received, stopped, hang, text } = record.ending;
    const what = stopped ? `stopped the job${hang ? "" : `: ${stopped.text}`}` : text;
    const after = received.length > 0 ? ` after ${received.at(-1)}` : "";
    voice.say(`${what}${after}${isStored && recorder.folder ? `; recorded in ${shellWord(recorder.folder)}` : ""}`);
    // Whoever interrupted the job knows why it ended.
    if (!diagnosis || (received.length > 0 && diagnosis.causes[0]?.id.startsWith("scheduler."))) return;
    voice.print([
      "",
      ...renderDiagnosis({ ...diagnosis, files: { read: diagnosis.files.read.slice(-1), skipped: [] } }, voice.style),
      "",
    ]);
  }

  /** What to run next, or the reason not to. */
  private async nextStart(failure: Failure, { saved }: Start): Promise<Start | string> {
    const { options, voice, signals } = this.run;
    const { previous } = this;
    this.previous = failure;
    if (wasEndedOnPurpose(failure.outcome) || signals.interrupted.aborted)
      return "the job was told to stop by a signal";
    const couldNotLoad = saved !== null && failure.diagnosis?.causes[0]?.id === "checkpoint.corrupt";
    if (couldNotLoad) this.unloadable.add(saved.path);
    const recurs = couldNotLoad ? null : reasonItRecurs(failure);
    if (recurs) return recurs;
    if (this.restarts === options.restarts) return `the limit of ${counted(options.restarts, "restart")} is reached`;
    const plan = await planResume(this.past, options);
    for (const problem of plan.rejected) voice.say(`passing over a checkpoint: ${problem}`);
    if ("refusal" in plan) return plan.refusal;
    const hasSavedSince = plan.saved !== null && !isSameSave(plan.saved, saved);
    if (isStuck(failure, previous, hasSavedSince)) return "the same fault returned with no progress";
    if (failure.diagnosis?.retry === "useless" && !couldNotLoad)
      voice.say("that cause is only a guess, so a restart is worth trying");
    return plan;
  }

  private async paused(start: Start): Promise<Start> {
    const { options, voice, signals } = this.run;
    const seconds = pauseBefore(++this.restarts);
    const from = start.saved ? `from ${start.saved.path}` : "as it was started, since it has saved no checkpoint";
    voice.say(`restart ${this.restarts} of ${options.restarts} in ${seconds} s, ${from}`);
    await sleep(seconds * 1000, null, { signal: signals.interrupted }).catch(() => {});
    return start;
  }
}

/** Runs a command under watch, and returns the status to exit with. */
export async function supervise(command: Command, options: RunOptions, style: Style): Promise<number> {
  const voice = new Voice(style, command);
  // With nowhere left to report to, the job still goes on.
  process.stderr.on("error", () => {});
  if (options.check !== undefined) {
    const { passesChecks } = await import("./preflight.js");
    if (!(await passesChecks(options.check, command, voice))) return CHECKS_FAILED;
  }
  const step = sharedStep(process.env);
  if (step && options.restarts > 0) {
    voice.say(
      "no restart will be made here: this is one of several tasks of an srun, which can only start again together. Requeue the job instead",
    );
  }
  const recorder = new Recorder(options.dir, step, voice);
  const signals = new Signals();
  process.on("uncaughtException", (error) =>
    voice.say(`internal error, which leaves the job alone: ${reasonFor(error)}`),
  );
  return new Supervisor({ command, options, voice, recorder, signals }).supervise().finally(() => signals.close());
}
