/** Runs the watched command as if nothing stood between it and its caller. */
import { spawn } from "node:child_process";
import { closeSync, fstatSync } from "node:fs";
import { constants } from "node:os";
import { isatty } from "node:tty";
import { limits } from "../../protocol/limits.ts";
import { messageOf } from "../../runner/failure.ts";
import { hasCode } from "../failure.ts";
import { type Output, openTap, type Tap } from "./tap.ts";

/** More than is sent, so that a secret on the edge of what is sent is still whole when it is masked. */
const KEPT_BYTES = 2 * limits.pingBodyBytes;
const passedOn = ["SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2"] as const;
/** A terminal sends these to the job itself, and many programs take a second one as an order to drop everything. */
const fromKeyboard: string[] = ["SIGINT", "SIGQUIT"];

export interface Ending {
  /** As a shell gives it. */
  status: number;
  signal: NodeJS.Signals | null;
  /** The end of what it printed. */
  output: string;
}

export async function runJob(file: string, args: string[], keepOutput: boolean, warn: (message: string) => void) {
  let kept = Buffer.alloc(0);
  function keep(bytes: Buffer) {
    kept = Buffer.concat([kept, bytes.subarray(-KEPT_BYTES)]).subarray(-KEPT_BYTES);
  }

  /** A terminal is left to the job, which would print differently to a pipe. */
  function tap(output: Output): Tap | undefined {
    if (!keepOutput || output.isTTY) return undefined;
    try {
      return openTap(output, keep, (error) => warn(`The job's output could not be passed on: ${error.message}`));
    } catch (error) {
      warn(`The job's output is not reported: ${messageOf(error)}`);
      return undefined;
    }
  }

  const out = tap(process.stdout);
  // After `2>&1`, one pipe keeps the order of the lines.
  const err = isSameFile(1, 2) ? out : tap(process.stderr);
  const taps = [...new Set([out, err])].filter((each) => each !== undefined);

  const ended = new Promise<Omit<Ending, "output">>((resolve, reject) => {
    const hasTerminal = [0, 1, 2].some(isatty);
    for (const signal of passedOn) {
      process.on(signal, () => (hasTerminal && fromKeyboard.includes(signal)) || child.kill(signal));
    }
    const child = spawn(file, args, { stdio: [0, out?.fd ?? 1, err?.fd ?? 2] });
    child.on("error", (error) =>
      child.pid ? warn(`The job could not be signalled: ${error.message}`) : reject(error),
    );
    child.once("exit", (code, signal) =>
      resolve({ status: code ?? 128 + constants.signals[signal ?? "SIGKILL"], signal }),
    );
  }).catch((error) => {
    const isMissing = hasCode(error, "ENOENT");
    const message = `${file} cannot be run: ${isMissing ? "there is no such command" : messageOf(error)}`;
    warn(message);
    keep(Buffer.from(message));
    return { status: isMissing ? 127 : 126, signal: null };
  });
  for (const { fd } of taps) closeSync(fd);

  const ending = await ended;
  await Promise.all(taps.map(({ release }) => release()));
  return { ...ending, output: kept.toString() } satisfies Ending;
}

function isSameFile(fd: number, otherFd: number): boolean {
  const [one, other] = [fstatSync(fd), fstatSync(otherFd)];
  return one.dev === other.dev && one.ino === other.ino;
}

/** A shell leaves its loop only when a command dies of Ctrl-C. Signals that dump core are left to the status. */
export function endAs({ status, signal }: Ending): never {
  if (signal && ["SIGHUP", "SIGINT", "SIGTERM", "SIGKILL"].includes(signal)) {
    process.removeAllListeners(signal).kill(process.pid, signal);
  }
  process.exit(status);
}
