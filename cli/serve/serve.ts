import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { styleText } from "node:util";
import { CONFIG_PATH } from "../../runner/agents/config.ts";
import { checkClaude } from "../../runner/claude/version.ts";
import { findRepository, type Repository } from "../../runner/git/repository.ts";
import {
  createAttachment,
  findWorkingAttachment,
  isSameControlPlane,
  readAttachment,
  saveAttachment,
} from "../attachment.ts";
import { createBoardFor, findBoardFor, readBoards } from "../boards.ts";
import { type Connection, connect, nullIf, parseToken, parseUrl } from "../connection.ts";
import { explain } from "../explain.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine, defaultDataFolder } from "../installation.ts";
import { createLog } from "../log.ts";
import { showNext } from "../output.ts";
import { startAttachedRunner } from "../runner.ts";
import { linkTerms, makeSignInLink } from "../sign-in.ts";
import { untilAskedToStop } from "../terminal.ts";
import { serveLocally } from "./control-plane.ts";

interface ServeFlags {
  port: number;
  data?: string;
  repo?: string[];
  publicUrl?: string;
  claude: string;
}

type LocalAdmin = Connection & { dataFolder: string };

export async function serve(flags: ServeFlags): Promise<void> {
  const repositories = await Promise.all((flags.repo ?? []).map((folder) => findRepository(folder, process.env)));
  if (repositories.length > 0) await checkClaude(flags.claude, process.env);
  const { SIGNALBOX_ADMIN_TOKEN: secret } = process.env;
  const adminToken = secret ? parseToken(secret, "SIGNALBOX_ADMIN_TOKEN") : undefined;
  const dataFolder = resolve(flags.data ?? defaultDataFolder());
  const publicUrl = flags.publicUrl === undefined ? undefined : parsePublicUrl(flags.publicUrl);

  const askedToStop = untilAskedToStop();
  const server = await serveLocally({ dataFolder, port: flags.port, adminToken, publicUrl });
  const admin = { url: server.url, token: server.adminToken, dataFolder };
  const runnerStops: (() => Promise<void>)[] = [];
  try {
    const signInUrl = await makeSignInLink(admin);
    showNext(
      { url: admin.url, publicUrl, dataFolder, signInUrl },
      welcome(admin, signInUrl, repositories.length > 0, publicUrl),
    );
    for (const repository of repositories) runnerStops.push(await attachRunner(repository, admin, flags.claude));
    const crashed = await Promise.race([server.ended.then(() => true), askedToStop]);
    if (crashed) throw new CommandFailure("The control plane's process ended. Its state is kept: start it again.");
  } finally {
    // Runners first: they hand their live runs back to the control plane.
    await Promise.all(runnerStops.map((stop) => stop())).finally(server.stop);
  }
}

function parsePublicUrl(typed: string): string {
  const origin = parseUrl(typed, "--public-url");
  if (new URL(typed).pathname === "/") return origin;
  throw new CommandFailure(`Signalbox cannot be served under a path. Give it a host of its own, such as ${origin}.`);
}

function welcome({ url, dataFolder }: LocalAdmin, link: string, hasRunner: boolean, publicUrl?: string): string {
  const data = dataFolder === defaultDataFolder() ? [] : ["--data", dataFolder];
  const command = (...args: string[]) => `    ${styleText("cyan", commandLine(...args))}`;
  return `
${styleText("bold", `Signalbox is running at ${url}`)}${publicUrl ? ` behind ${publicUrl}` : ""}
Its data is in ${dataFolder}. Ctrl-C stops it.

  Sign in (the link ${linkTerms}):
    ${styleText("cyan", link)}

  For a new link:
${command("sign-in", ...data)}

  To attach ${hasRunner ? "another" : "a"} repository, run these in its folder:
${command("init", ...data)}
${command("runner")}
`;
}

/** Starts a runner on the repository's board, which is made if need be. Resolves with the way to stop it. */
async function attachRunner(repository: Repository, admin: LocalAdmin, claude: string): Promise<() => Promise<void>> {
  const { root } = repository;
  const api = connect(admin);
  const saved = readAttachment(root);
  const boards = await readBoards(api);
  const board = findBoardFor(repository, boards, saved?.board) ?? (await createBoardFor(repository, api, boards));

  let attachment = await findWorkingAttachment(root, admin, board.slug);
  let temporaryTokenId: string | undefined;
  if (!attachment) {
    const created = await createAttachment(root, admin, board.slug);
    attachment = created.attachment;
    // Trying a local server must not cost the repository its attachment to a deployed one.
    if (saved && !isSameControlPlane(saved, admin)) temporaryTokenId = created.tokenId;
    else saveAttachment(attachment);
  }

  const log = createLog(board.slug);
  log.info(`Starting a runner for ${root}`);
  if (!existsSync(join(root, CONFIG_PATH))) {
    log.warn(`With no ${CONFIG_PATH}, agents get no setup and no checks. \`signalbox init\` proposes them.`);
  }
  const runner = startAttachedRunner(attachment, { claude }, log);
  // The boards stay up for the other runners, and for the person who comes to see what is wrong.
  runner.done.catch((error: unknown) => {
    log.error(`The runner has ended. ${explain(error)}`);
    process.exitCode = 1;
  });
  return async () => {
    await runner.stop();
    if (temporaryTokenId) await api.revokeToken({ id: temporaryTokenId }).catch(nullIf("not-found"));
  };
}
