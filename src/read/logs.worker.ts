import { parentPort, workerData } from "node:worker_threads";
import { LogQueue } from "./log-queue.js";

parentPort?.postMessage(await new LogQueue(workerData).read());
