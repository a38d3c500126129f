/** The job comes first: it starts at once, and whatever goes wrong with the pings costs it only a warning. */
import { randomUUID } from "node:crypto";
import { setTimeout as delay } from "node:timers/promises";
import { limits } from "../../protocol/limits.ts";
import { messageOf } from "../../runner/failure.ts";
import { describeOutage } from "../../runner/lease/connection.ts";
import { createSecrets } from "../../runner/secrets.ts";
import { CommandFailure } from "../failure.ts";
import { wantsJson } from "../output.ts";
import { asJson, oneLine, printable } from "../terminal.ts";
import { findPingUrl, type HeartbeatFlags } from "./heartbeat.ts";
import { endAs, runJob } from "./job.ts";

/** The longest that the job's caller is kept waiting for the pings. */
const PATIENCE_MS = 4000;
const REQUEST_LIMIT_MS = 30_000;
const RETRY_MS = 500;

export async function watch(name: string, file: string, args: string[], flags: HeartbeatFlags & { output: boolean }) {
  // Held back, so that none lands in the middle of a line of the job's.
  const warnings = new Set<string>();
  const warn = (message: string) => void warnings.add(oneLine(message));
  const running = runJob(file, args, flags.output, warn);

  const rid = randomUUID();
  let pingUrl: string | undefined;
  async function ping(what: "start" | number, body?: Uint8Array): Promise<void> {
    pingUrl ??= await findPingUrl(name, flags, warn);
    await send(`${pingUrl}/${what}?create=1&rid=${rid}`, body);
  }
  const started = ping("start").then(
    () => undefined,
    (error) => `The start of ${name} was not reported. ${messageOf(error)}`,
  );

  const ending = await running;
  const end = () => ping(ending.status, tailOf(ending.output));
  // Only after the start, since a start that arrived later would look like a run that never ends.
  const reported = started.then(() => end().catch(() => delay(RETRY_MS).then(end))).then(() => started);
  const tooLate = delay(PATIENCE_MS).then(() => {
    throw new CommandFailure(`Signalbox did not answer within ${PATIENCE_MS / 1000} seconds.`);
  });
  const trouble = await Promise.race([reported, tooLate]).catch(
    (error) => `The result of ${name} was not reported. ${messageOf(error)}`,
  );
  if (trouble) warn(trouble);

  const lines = wantsJson()
    ? `${asJson({ name, exitCode: ending.status, warnings: [...warnings] }, 0)}\n`
    : [...warnings].map((warning) => `signalbox watch: ${warning}\n`).join("");
  if (lines) {
    // When stderr is closed too, there is nobody left to tell.
    await new Promise((done) => process.stderr.on("error", done).write(lines, done));
  }
  endAs(ending);
}

/** The control plane would keep the start of a long body, and what went wrong is at the end. */
function tailOf(output: string): Uint8Array {
  const bytes = Buffer.from(createSecrets(process.env).mask(printable(output))).subarray(-limits.pingBodyBytes);
  const startsCharacter = (byte: number) => byte >> 6 !== 0b10;
  return bytes.subarray(bytes.findIndex(startsCharacter));
}

/** Its messages leave the path out, which holds the key. */
async function send(url: string, body?: Uint8Array): Promise<void> {
  const { origin } = new URL(url);
  const signal = AbortSignal.timeout(REQUEST_LIMIT_MS);
  const response = await fetch(url, { method: "POST", body, signal }).catch((error) => {
    throw new CommandFailure(`${origin} does not answer (${describeOutage(error)}).`);
  });
  const answer = await response.text();
  if (response.ok && /^(OK|Created)/.test(answer)) return;
  throw new CommandFailure(`${origin} answered the ping with ${response.status}: ${answer.slice(0, 100)}`);
}
