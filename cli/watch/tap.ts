/**
 * Listens in on a job's output on its way to ours. The job gets a real pipe: the sockets that Node gives a child
 * cannot be opened by name, so a script's `echo > /dev/stderr` would fail.
 */
import { execFileSync, spawn } from "node:child_process";
import { constants, mkdtempSync, openSync, rmSync } from "node:fs";
import { Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import { hasCode } from "../failure.ts";

/** How long after the job's end its pipe may stay open before a background process is taken to hold it. */
const LINGER_MS = 500;

export type Output = typeof process.stdout | typeof process.stderr;

export interface Tap {
  /** For the job to write to. The caller closes it once the job has started. */
  fd: number;
  /** Call when the job has ended. Resolves when this process may end without losing any output. */
  release(): Promise<void>;
}

export function openTap(output: Output, onBytes: (bytes: Buffer) => void, onFailure: (error: Error) => void): Tap {
  const { readFd, writeFd } = openPipe();
  let writing: Promise<unknown> = Promise.resolve();
  let isReleased = false;

  // One chunk at a time and none held back, so that the job feels a slow reader and `cat` can take over at any point.
  const onread = {
    buffer: Buffer.alloc(65_536),
    callback(length: number, buffer: Uint8Array) {
      const bytes = Buffer.from(buffer.subarray(0, length));
      onBytes(bytes);
      writing = new Promise((written) => output.write(bytes, written)).then(() => isReleased || source.resume());
      return false;
    },
  };
  const source: Socket = new Socket({ fd: readFd, writable: false, onread });
  const closed = new Promise((resolve) => source.on("error", onFailure).once("close", resolve));
  // With nobody reading, the job gets SIGPIPE as it would have without us.
  output.on("error", (error) => (hasCode(error, "EPIPE") ? source.destroy() : onFailure(error)));

  return {
    fd: writeFd,
    async release() {
      await Promise.race([closed, delay(LINGER_MS)]);
      isReleased = true;
      source.pause();
      await writing;
      if (source.destroyed) return;
      // A daemon that the job started must not die of SIGPIPE because we have gone.
      spawn("/bin/cat", { stdio: [source, output.fd, "ignore"], detached: true }).on("error", onFailure);
    },
  };
}

function openPipe() {
  const folder = mkdtempSync(join(tmpdir(), "signalbox-watch-"));
  try {
    const path = join(folder, "pipe");
    execFileSync("mkfifo", [path], { env: { PATH: `/usr/bin:/bin:${process.env.PATH}` }, stdio: "ignore" });
    return {
      readFd: openSync(path, constants.O_RDONLY | constants.O_NONBLOCK),
      writeFd: openSync(path, constants.O_WRONLY),
    };
  } finally {
    rmSync(folder, { recursive: true });
  }
}
