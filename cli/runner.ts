import { resolve } from "node:path";
import { findRepository } from "../runner/git/repository.ts";
import { startRunner } from "../runner/runner.ts";
import { type Attachment, attachmentsFolder, defaultStateFolder, resolveAttachment } from "./attachment.ts";
import { defaultDataFolder } from "./installation.ts";
import { createLog, type Log } from "./log.ts";
import { untilAskedToStop } from "./terminal.ts";

export interface RunnerFlags {
  claude: string;
  state?: string;
  name?: string;
  slots?: number;
}

/** Where this machine keeps Signalbox's tokens. */
export const ownSecrets = (dataFolder = defaultDataFolder()) => [
  ...new Set([attachmentsFolder(), defaultDataFolder(), dataFolder]),
];

export function startAttachedRunner(attachment: Attachment, flags: RunnerFlags, log: Log) {
  const { url, token, board, repository, dataFolder } = attachment;
  return startRunner({
    url,
    token,
    board,
    repoDir: repository,
    stateDir: resolve(flags.state ?? defaultStateFolder(attachment)),
    claudePath: flags.claude,
    name: flags.name,
    slots: flags.slots,
    hiddenPaths: ownSecrets(dataFolder),
    env: process.env,
    log,
  });
}

export async function runner(flags: RunnerFlags & { repo: string; board?: string }): Promise<void> {
  const { root } = await findRepository(flags.repo, process.env);
  const attachment = await resolveAttachment(root, flags.board);
  const log = createLog();
  log.info(`Starting a runner for ${root}, on the board ${attachment.board} at ${attachment.url}`);

  const askedToStop = untilAskedToStop();
  const running = startAttachedRunner(attachment, flags, log);
  await Promise.race([running.done, askedToStop]);
  await running.stop();
}
