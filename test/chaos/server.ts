import { spawn } from "node:child_process";
import { once } from "node:events";
import { openSync } from "node:fs";
import { join } from "node:path";
import { programFile } from "../../cli/installation.ts";
import { readAddress, readAdminToken } from "../../cli/serve/data-folder.ts";
import { descendantsOf, listProcesses } from "../support/processes.ts";
import { until } from "../support/until.ts";

/** `signalbox serve`, which has to get over the death of its workerd by itself. */
export async function startServer(folder: string) {
  const data = join(folder, "data");
  const log = openSync(join(folder, "serve.log"), "a");
  const serve = spawn(programFile, ["serve", "--port=0", `--data=${data}`], {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, TMPDIR: folder },
    stdio: ["ignore", log, log],
  });
  const ended = once(serve, "exit");
  const url = await until("signalbox serve listens", () => readAddress(data));
  const findWorkerd = () =>
    descendantsOf(Number(serve.pid), listProcesses()).find(({ words }) => words[0].endsWith("/workerd"));

  return {
    url,
    token: String(readAdminToken(data)),
    async killWorkerd() {
      const answers = () =>
        fetch(`${url}/healthz`).then(
          ({ ok }) => ok && findWorkerd(),
          () => false,
        );
      const { pid } = await until("workerd answers", answers);
      process.kill(pid, "SIGKILL");
    },
    async stop() {
      serve.kill();
      await ended;
    },
  };
}
