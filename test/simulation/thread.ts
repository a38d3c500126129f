import { parentPort, workerData } from "node:worker_threads";
import { simulate, type Trial } from "./simulate.ts";

parentPort?.on("message", async (trial: Trial) => parentPort?.postMessage(await simulate(trial, workerData.root)));
