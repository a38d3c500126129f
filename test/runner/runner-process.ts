/** A runner in a process of its own, for the tests that kill it, freeze it, skew its clock or weigh it. */
import { startRunner } from "../../runner/runner.ts";

const trueNow = Date.now;
const options = JSON.parse(process.argv[2] ?? "");
let skewMs = options.skewMs ?? 0;
Date.now = () => trueNow() + skewMs;

process.on("message", (message: { skewMs?: number }) => {
  skewMs = message.skewMs ?? skewMs;
  process.send?.({ peakBytes: process.resourceUsage().maxRSS * 1024 });
});

const runner = startRunner(options);
await runner.ready;
process.send?.("ready");
await runner.done;
