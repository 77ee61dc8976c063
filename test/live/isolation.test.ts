// A rerun must leave every file as it was, on each kind of machine that a user may have.
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, lstatSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { constants } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { Isolation } from "../../src/supervise/isolation/isolation.js";
import { traceback } from "../supervise/training.js";
import { run, shell, start, wrapped } from "../supervise/wrapper.js";
import { BIN } from "../support/cli.js";
import { folderWith } from "../support/folder.js";
import { debianPackages, loopbackOnly, overlayOn, pythonEnvironment } from "./support/environments.js";

const JOBS = fileURLToPath(new URL("isolated", import.meta.url));
const RERUN = "run/attempt-1/investigation/output.log";
const PYTHON = "/usr/bin/python3";
const isRoot = process.getuid() === 0;

const without = (what) => [PYTHON, join(JOBS, "without.py"), what];
const AS_USER = isRoot ? ["setpriv", "--reuid=4242", "--regid=4242", "--groups=4243"] : [];
/** With a mount below it, the working folder can take no overlay. */
const OVER_A_MOUNT = ["unshare", "--map-root-user", "--mount", ...shell('mount -t tmpfs none data && exec "$@"'), "sh"];

/** Every entry with its content and the time of its last change, which a new mode or attribute also moves. */
function stateOf(folder) {
  return readdirSync(folder, { recursive: true })
    .filter((path) => !/^run\b/.test(path))
    .map((path) => {
      const stats = lstatSync(join(folder, path));
      return [path, stats.ctimeMs, stats.isFile() && readFileSync(join(folder, path), "latin1").slice(0, 20)];
    });
}

async function serverAt(...address) {
  const server = Object.assign(createServer(), { calls: 0 }).listen(...address);
  server.on("connection", (client) => client.destroy(void server.calls++));
  onTestFinished(() => void server.close());
  await once(server, "listening");
  return server;
}

beforeAll(() => debianPackages("python3", "iproute2"));

describe("a careless script", () => {
  const harmed = [
    ...readFileSync(join(JOBS, "careless.py"), "utf8")
      .split("NEEDS")[0]
      .matchAll(/^ {4}"(.*)":/gm),
  ];
  const victims = (folder) => harmed.map(([, name]) => [`${folder}/${name}`, "as it was"]);

  async function rerunUnder(machine, { group = 4242 } = {}) {
    const folders = ["my project, 1:2/out", "elsewhere", "named"];
    const root = folderWith({
      ...Object.fromEntries(folders.flatMap(victims)),
      "my project, 1:2/train.log": "so far",
      "my project, 1:2/out/large": "x".repeat(2 << 20),
      "my project, 1:2/data/sample": "",
      "elsewhere/previous": "as it was",
      "home/.cache/old": "as it was",
    });
    const cwd = join(root, "my project, 1:2");
    const memory = mkdtempSync("/dev/shm/firstfault-test-");
    onTestFinished(() => rmSync(memory, { recursive: true }));
    cpSync(join(root, "named"), memory, { recursive: true });
    // Another user may not be able to read the checkout.
    const tools = folderWith({ "package.json": readFileSync("package.json"), "tmp/.keep": "" });
    cpSync(dirname(BIN), join(tools, "dist"), { recursive: true });
    cpSync(join(JOBS, "careless.py"), join(cwd, "careless.py"));
    const servers = [await serverAt(0, "127.0.0.1"), await serverAt(join(tools, "server"))];
    if (isRoot && machine.includes("setpriv")) {
      execFileSync("chown", ["-R", "4242:4242", root, memory, tools]);
      execFileSync("chgrp", ["-R", `${group}`, cwd]);
    }
    const env = {
      HOME: join(root, "home"),
      TMPDIR: join(tools, "tmp"),
      FOLDERS: JSON.stringify([join(root, "elsewhere"), join(root, "named"), memory]),
      PORT: `${servers[0].address().port}`,
      SOCKET: join(tools, "server"),
    };
    const states = () => [cwd, ...["elsewhere", "named", "home"].map((name) => join(root, name)), memory].map(stateOf);
    const before = states();
    const command = wrapped(["--investigate"], [PYTHON, "careless.py", "--out", join(root, "named")]);
    const job = await start([...machine, ...command.with(1, join(tools, "dist/firstfault.cjs"))], { cwd, env }).ended;
    expect(states()).toEqual(before);
    expect([servers.map(({ calls }) => calls), readdirSync(env.TMPDIR)]).toEqual([[0, 0], [".keep"]]);
    return job;
  }

  const READ_ONLY = ["fixed save", "large overwrite", "old checkpoint"];
  test.each([
    ["as it is", [], []],
    ["as a plain user", AS_USER, []],
    ["in a container", without("namespaces"), ["fixed save"]],
    ["as a plain user without namespaces", [...without("namespaces"), ...AS_USER], ["fixed save"]],
    ["with neither overlays nor Landlock", [...OVER_A_MOUNT, ...without("landlock")], READ_ONLY],
  ])("harms nothing and can still work, on the machine %s", async (_, machine, lacks) => {
    const job = await rerunUnder(machine);
    expect(job.has(RERUN), job.stderr).toBe(true);
    expect(job.read(RERUN)).toContain("fails: ");
    const failed = JSON.parse(/fails: (.*)/.exec(job.read(RERUN))[1]);
    expect(failed).toEqual([...lacks, "the test's port", "the test's socket"]);
  });

  test.runIf(isRoot)("can save in a project that belongs to another of the user's groups", async () => {
    const job = await rerunUnder(AS_USER, { group: 4243 });
    expect(job.read(RERUN)).toContain(`fails: ["large overwrite", "the test's port"`);
  });

  test("is not run again where nothing can hold it", async () => {
    const job = await rerunUnder(without("namespaces,landlock"));
    expect(job.stderr).toMatch(/no rerun was made, because .*user namespace.*Landlock.*\n +CUDA_LAUNCH_BLOCKING=1 /);
    expect(job.has(RERUN)).toBe(false);
  });
});

test.each([
  ["as it is", []],
  ["in a container", without("namespaces")],
])("a rerun reaches itself by the host's name, and no other host, on the machine %s", async (_, machine) => {
  const script = `import socket
own = socket.create_server(("first", 0))
print("errors:", [socket.socket().connect_ex(each) for each in (own.getsockname(), ("10.9.0.2", 8123))])
raise RuntimeError("CUDA error: an illegal memory access was encountered")`;
  const network = ["unshare", "--map-root-user", "--net", "--uts", "--mount", "sh", join(JOBS, "two_hosts.sh")];
  const job = await start([...network, ...machine, ...wrapped(["--investigate"], [PYTHON, "-c", script])]).ended;
  expect(job.stdout, job.stderr).toBe("errors: [0, 0]\n");
  expect(job.read(RERUN)).toContain(`errors: [0, ${constants.errno.ENETUNREACH}]`);
});

test("a command that hands its work to a server is not run again", async () => {
  const cwd = folderWith();
  const crash = traceback("RuntimeError: CUDA error: an illegal memory access was encountered");
  writeFileSync(join(cwd, "srun"), `#!/bin/sh\necho '${crash}'; exit 1`, { mode: 0o755 });
  const job = await run(["--investigate"], ["./srun", "python", "train.py", "--out", "out"], { cwd });
  expect(job.stderr).toContain("no rerun was made, because what srun starts cannot be kept from your files");
});

test("a later command sees what an earlier one wrote, and so can the wrapper", async () => {
  const folder = folderWith({ state: "1\n" });
  const file = join(folder, "state");
  const isolation = await Isolation.open(["sh"], [folder]);
  onTestFinished(() => isolation.close());
  for (const line of ["2", "3"]) {
    const { command, env } = isolation.wrap({ command: [...shell(`echo ${line} >> "$0"`), file], env: process.env });
    execFileSync(command[0], command.slice(1), { env });
  }
  expect([isolation.written(file), file].map((path) => readFileSync(path, "utf8"))).toEqual(["1\n2\n3\n", "1\n"]);
});

describe("Lightning 2.0.9", () => {
  let env: NodeJS.ProcessEnv;
  beforeAll(async () => {
    const python = await pythonEnvironment("mmseg");
    const packages = `pytorch-lightning==2.0.9 torchmetrics==1.2.1 lightning-utilities==0.10.1 fsspec==2023.12.2`;
    env = { ...python.env, PYTHONPATH: await overlayOn(python, "lightning-2.0", packages.split(" ")) };
  });

  test.each([
    ["as it is", []],
    ["in a container", without("namespaces")],
  ])("keeps the only checkpoint, though the rerun clears it away, on the machine %s", async (_, machine) => {
    const flags = ["--investigate", "--checkpoints", "out/checkpoints", "--resume-with", "--ckpt_path {checkpoint}"];
    const once = shell('[ "$CUDA_LAUNCH_BLOCKING" ] || export CRASH_AT=6; exec python "$0" "$@"');
    const command = wrapped(flags, [...once, join(JOBS, "lightning_job.py"), "--out", "out"]);
    const job = await start([...machine, ...command], { env }).ended;
    expect(readdirSync(join(job.cwd, "out/checkpoints")), job.stderr).toEqual(["epoch=0-step=4.ckpt"]);
    expect(job.read(RERUN)).toMatch(/Restoring states from .*step=4.ckpt[\s\S]*Epoch 2/);
  });
});

describe("PyTorch", () => {
  let env: NodeJS.ProcessEnv;
  beforeAll(async () => {
    const python = await pythonEnvironment("torch");
    const packages = `mlflow-skinny==3.19.0 cachetools==8.0.5 cloudpickle==3.1.3 opentelemetry-api==1.46.2
      opentelemetry-proto==1.46.2 opentelemetry-sdk==1.46.2 opentelemetry-semantic-conventions==0.67b2
      databricks-sdk==0.180.0 fastapi==0.170.8 starlette==1.11.2 protobuf==7.37.1 python-dotenv==1.2.5 sqlparse==0.6.1`;
    const PYTHONPATH = await overlayOn(python, "mlflow", packages.split(/\s+/));
    env = { ...python.env, PYTHONPATH, MLFLOW_DISABLE_TELEMETRY: "true" };
  });

  test("a job that pushes to the Hub and logs to MLflow runs through, and uploads nothing", async () => {
    const server = await serverAt(0, "127.0.0.1");
    const online = { ...env, HF_HUB_OFFLINE: undefined, HF_ENDPOINT: `http://127.0.0.1:${server.address().port}` };
    const job = await run(["--investigate"], ["python", join(JOBS, "uploading.py"), "--out", "out"], { env: online });
    expect(job.read(RERUN)).toContain("all went through");
    expect([server.calls, readdirSync(job.cwd)]).toEqual([0, ["run"]]);
  });

  test.each([
    ["as it is", []],
    ["in a container", without("namespaces")],
  ])("ranks and loader workers find each other, on the machine %s", async (_, machine) => {
    const torchrun = ["torchrun", "--standalone", "--nproc-per-node", "2", join(JOBS, "two_ranks.py")];
    const first = `[ "$CUDA_LAUNCH_BLOCKING" ] && exec "$@"; echo "$0"; exit 1`;
    const crash = traceback("RuntimeError: CUDA error: an illegal memory access was encountered");
    const command = wrapped(["--investigate"], [...shell(first), crash, ...torchrun]);
    const job = await start(loopbackOnly([...machine, ...command]), { env }).ended;
    expect(job.read(RERUN)).toContain("total 12");
  });
});
