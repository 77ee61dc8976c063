import { cpSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { runScenario } from "../lab/run.js";
import { FINISHED } from "../lab/scenario.js";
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
