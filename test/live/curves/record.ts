import { cpSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { filesUnder, runScenario } from "../lab/run.js";
import { FINISHED } from "../lab/scenario.js";
import { CACHE } from "../support/commands.js";
import { overlayOn, type PythonEnvironment, pythonEnvironment } from "../support/environments.js";

const OFFLINE = {
  WANDB_MODE: "offline",
  WANDB_ERROR_REPORTING: "false",
  WANDB_DISABLE_GIT: "true",
  MLFLOW_DISABLE_TELEMETRY: "true",
  MLFLOW_ALLOW_FILE_STORE: "true",
};

/** PyTorch with TensorBoard, W&B and MLflow over it. */
export async function loggingEnvironment(): Promise<PythonEnvironment> {
  const torch = await pythonEnvironment("torch");
  const pins = readFileSync(new URL("../support/pins/loggers.txt", import.meta.url), "utf8");
  const overlay = await overlayOn(torch, "loggers", pins.trim().split(/\r?\n/));
  return { ...torch, overlay, bareEnv: { ...torch.bareEnv, ...OFFLINE, PYTHONPATH: overlay } };
}

/** Runs train.py on a host that has only loopback. Each run leaves the folder `project`/TRAINER-KIND. */
export async function train(
  environment: PythonEnvironment,
  project: string,
  trainer: string,
  kinds: string[],
): Promise<void> {
  mkdirSync(project, { recursive: true });
  cpSync(new URL("train.py", import.meta.url), join(project, "curves.py"));
  // Ultralytics' settings are changed, so they must not be the lab's.
  const command = `HOME=$PWD YOLO_CONFIG_DIR=$PWD python curves.py ${trainer} ${kinds.join(" ")}`;
  const scenario = { name: trainer, environment: "torch", command, prints: /^/, expected: FINISHED } as const;
  const { status, output } = await runScenario(scenario, environment, project);
  if (status !== 0) throw new Error(`${trainer} failed in ${project}: ${output}`);
}

const KEPT =
  /^train\.log$|tfevents|offline-run-[^/]+\/run-[^/]+\.wandb$|checkpoint-40\/trainer_state\.json$|\.csv$|args\.yaml$|\w{32}\/(?:meta\.yaml|metrics\/(?:loss|grad_norm|learning_rate|train_loss))$/;

/** Copies a run's log and histories. Paths get stand-ins of the same length, which keeps the binary files readable. */
export function keep(project: string, name: string, recordings: string): void {
  const standIn = (path: string, start: string): string => start.padEnd(path.length, "_").slice(0, path.length);
  rmSync(join(recordings, name), { recursive: true, force: true });
  for (const file of filesUnder(join(project, name)).filter((each) => KEPT.test(each))) {
    const text = readFileSync(join(project, name, file), "latin1")
      .replaceAll(project, standIn(project, "/home/user/project"))
      .replaceAll(CACHE, standIn(CACHE, "/opt/environments"));
    mkdirSync(dirname(join(recordings, name, file)), { recursive: true });
    writeFileSync(join(recordings, name, file), text, "latin1");
  }
}
