/**
 * The sandbox that Claude gives an agent's commands, for commands that the runner starts on an agent's code. It leaves
 * all of the working folder writable, `.git` included, as installers expect. So that folder must be thrown away
 * afterwards, and no program run in it outside the sandbox.
 */
import { mkdir, mkdtemp, realpath, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { remove } from "../state.ts";
import type { Environment } from "./environment.ts";

export interface Sandbox {
  /** Besides the working folder and a temporary one. */
  writablePaths: string[];
  hiddenPaths: string[];
  allowedDomains: string[];
}

/** How to start a shell script. */
export interface Invocation {
  argv: string[];
  cwd: string;
  env: Environment;
  cleanUp?(): Promise<void>;
}

const literal = (path: string) => ({ path, literal: true });
const quote = (word: string) => `'${word.replaceAll("'", "'\\''")}'`;

export const unconfined = (script: string, cwd: string): Invocation => ({
  argv: ["/bin/sh", "-c", script],
  cwd,
  env: {},
});

/** In a process of its own, since the library keeps one policy and one proxy for each process. */
export async function confined(script: string, cwd: string, sandbox: Sandbox): Promise<Invocation> {
  const dir = await realpath(await mkdtemp(join(tmpdir(), "signalbox-")));
  const [settingsFile, scratch] = [join(dir, "settings.json"), join(dir, "tmp")];
  const settings = {
    filesystem: {
      denyRead: sandbox.hiddenPaths.map(literal),
      allowWrite: [cwd, scratch, ...sandbox.writablePaths].map(literal),
      denyWrite: [],
    },
    network: { allowedDomains: sandbox.allowedDomains, deniedDomains: [] },
    // It would only search `dir` for dotfiles to protect, and there are none.
    ripgrep: { command: "true" },
  };
  await mkdir(scratch);
  await writeFile(settingsFile, JSON.stringify(settings));
  const srt = createRequire(import.meta.url).resolve("@anthropic-ai/sandbox-runtime/dist/cli.js");
  // It reports death by either signal as success, so a shell that outlives them passes the status on.
  const inside = `trap : INT TERM; cd ${quote(cwd)} && /bin/sh -c ${quote(script)}; exit $?`;
  return {
    argv: [process.execPath, srt, "--settings", settingsFile, "-c", inside],
    // Started in the working folder, it would put placeholders there that linters and `git status` trip over.
    cwd: dir,
    env: { TMPDIR: dir, CLAUDE_CODE_TMPDIR: scratch },
    cleanUp: () => remove(dir),
  };
}
