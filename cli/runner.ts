import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { createClient } from "../protocol/client.ts";
import { routes } from "../protocol/operations.ts";
import { findRepository } from "../runner/git/repository.ts";
import { untilAnswered } from "../runner/lease/connection.ts";
import { startRunner } from "../runner/runner.ts";
import {
  type Attachment,
  attachmentFiles,
  attachmentPath,
  attachmentsFolder,
  defaultStateFolder,
  isSameControlPlane,
  resolveAttachment,
  tryToRead,
} from "./attachment.ts";
import { CommandFailure } from "./failure.ts";
import { commandLine, defaultDataFolder, deploymentsFolder, runnersFolder, serviceFolder } from "./installation.ts";
import { createLog, type Log } from "./log.ts";
import { loginsFolder } from "./saved-logins.ts";
import { supervise } from "./supervisor.ts";
import { untilAskedToStop } from "./terminal.ts";

export interface RunnerFlags {
  claude: string;
  state?: string;
  name?: string;
  slots?: number;
}

/** Where this machine keeps Signalbox's tokens, and other repositories' worktrees. A runner's own are spared. */
export const ownSecrets = (dataFolder = defaultDataFolder()) => [
  ...new Set([
    attachmentsFolder(),
    deploymentsFolder(),
    loginsFolder(),
    serviceFolder(),
    runnersFolder(),
    defaultDataFolder(),
    dataFolder,
  ]),
];

export function startAttachedRunner(attachment: Attachment, flags: RunnerFlags, log: Log) {
  const { url, token, board, repository, dataFolder } = attachment;
  return startRunner({
    url,
    token,
    latestToken: followSavedToken(attachment),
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

/** Follows the saved token, if that is the one in use. A token from SIGNALBOX_TOKEN alone stays as it is. */
function followSavedToken(attachment: Attachment): (() => string | undefined) | undefined {
  const read = () => {
    const saved = tryToRead(attachmentPath(attachment.repository));
    const isSame =
      !(saved instanceof Error) && saved.board === attachment.board && isSameControlPlane(saved, attachment);
    return isSame ? saved.token : undefined;
  };
  return read() === attachment.token ? read : undefined;
}

interface CommandFlags extends RunnerFlags {
  repo?: string[];
  all?: boolean;
  board?: string;
}

export function runner(flags: CommandFlags): Promise<void> {
  const [folder = ".", ...others] = flags.repo ?? [];
  return flags.all || others.length > 0 ? serveSeveral(flags) : serveOne(folder, flags);
}

async function serveOne(folder: string, flags: CommandFlags): Promise<void> {
  const { root } = await findRepository(folder, process.env);
  const log = createLog();
  // An outage at the start is waited out like any other. With nothing yet to hand back, a signal simply ends the process.
  const attachment = await resolveAttachment(root, flags.board, ({ url, token }) =>
    untilAnswered({ url, log, stopping: new AbortController().signal }, (signal) =>
      createClient(routes, { url, token }).getMe({}, { signal }),
    ),
  );
  log.info(`Starting a runner for ${root}, on the board ${attachment.board} at ${attachment.url}`);

  const askedToStop = untilAskedToStop();
  const running = startAttachedRunner(attachment, flags, log);
  await Promise.race([running.done, askedToStop]);
  await running.stop();
}

async function serveSeveral(flags: CommandFlags): Promise<void> {
  const { SIGNALBOX_URL, SIGNALBOX_TOKEN } = process.env;
  const forOne = { "--board": flags.board, "--state": flags.state, SIGNALBOX_URL, SIGNALBOX_TOKEN };
  const given = Object.entries(forOne).find(([, value]) => value)?.[0];
  if (given) {
    throw new CommandFailure(
      `${given} is for a runner of one repository. Leave it out, and each repository uses what \`init\` saved for it.`,
    );
  }

  const named = flags.repo && (await attachmentFilesOf(flags.repo));
  const files = () => attachmentFiles().filter((file) => named?.includes(file) ?? true);
  if (files().length === 0) {
    if (named) throw new CommandFailure("None of these repositories is attached to a board.");
    createLog().info(`No repository is attached yet. Each is picked up after \`${commandLine("init")}\`.`);
  }

  const stopping = new AbortController();
  void untilAskedToStop().then(() => stopping.abort());
  await supervise({
    files,
    start: (attachment, log) => startAttachedRunner(attachment, flags, log),
    stopping: stopping.signal,
  });
}

/** A folder that is missing or not attached is told of, and holds up no other. */
function attachmentFilesOf(folders: string[]): Promise<string[]> {
  return Promise.all(
    folders.map(async (folder) => {
      const { root } = await findRepository(folder, process.env).catch(() => ({ root: resolve(folder) }));
      const file = attachmentPath(root);
      if (!existsSync(file))
        createLog().error(`${root} is attached to no board. It is picked up after \`${commandLine("init")}\` there.`);
      return file;
    }),
  );
}
