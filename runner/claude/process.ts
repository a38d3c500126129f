import { randomUUID } from "node:crypto";
import { execa } from "execa";
import type { Environment } from "../host/environment.ts";
import { startReaper } from "../host/reaper.ts";
import { readLines } from "../text.ts";

/** Room for an image in a tool's result. A longer line is cut, and then passed over. */
const LINE_CHARS = 16_000_000;
const STDERR_CHARS = 4000;
/** Time to report its cost and save the conversation, which it usually does within 100 ms. */
const EXIT_GRACE_MS = 3000;

export interface Launch {
  claudePath: string;
  args: string[];
  cwd: string;
  env: Environment;
}

/** The CLI as a stream of lines, with every process that it starts ended when it ends. */
export function spawnClaude({ claudePath, args, cwd, env }: Launch) {
  const reaper = startReaper();
  const child = execa(claudePath, args, {
    cwd,
    env: { ...env, ...reaper.mark },
    extendEnv: false,
    buffer: false,
    // Ctrl-C is for the runner, which then ends the run in good order.
    detached: true,
    reject: false,
  });
  child.nodeChildProcess.once("exit", reaper.reap);

  let stderr = "";
  child.stderr.setEncoding("utf8").on("data", (chunk: string) => {
    stderr = (stderr + chunk).slice(-STDERR_CHARS);
  });

  let grace: NodeJS.Timeout | undefined;
  const exited = child.then(async ({ exitCode, signal, code }) => {
    clearTimeout(grace);
    await reaper.reap();
    const how = exitCode === undefined ? `was ended by ${signal ?? code}` : `exited with code ${exitCode}`;
    return `claude ${how}. ${stderr}`.trim();
  });

  const write = (message: object) => child.stdin.writable && child.stdin.write(`${JSON.stringify(message)}\n`);

  function close() {
    child.stdin.end();
    grace ??= setTimeout(() => reaper.reap().then(() => child.kill("SIGKILL")), EXIT_GRACE_MS).unref();
  }

  return {
    lines: readLines(child.stdout, LINE_CHARS),
    /** Resolves to a sentence on how it ended. */
    exited,
    /** Gives the id under which the CLI will echo the message when it takes it up. */
    say(content: string): string {
      const uuid = randomUUID();
      // `client_composed` keeps the CLI from attaching `@/paths` and running slash commands found in the text.
      write({
        type: "user",
        uuid,
        message: { role: "user", content },
        parent_tool_use_id: null,
        client_composed: true,
      });
      return uuid;
    },
    close,
    interrupt() {
      write({
        type: "control_request",
        request_id: randomUUID(),
        request: { subtype: "interrupt", cancel_queued: true },
      });
      close();
    },
  };
}
