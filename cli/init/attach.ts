import type { Board } from "../../protocol/boards.ts";
import type { Client } from "../../protocol/client.ts";
import type { Repository } from "../../runner/git/repository.ts";
import {
  attachmentPath,
  createAttachment,
  findWorkingAttachment,
  isSameControlPlane,
  readAttachment,
  saveAttachment,
} from "../attachment.ts";
import { createBoardFor, findBoardFor, readBoards, requireSameRepository, suggestBoardName } from "../boards.ts";
import {
  type Connection,
  connect,
  connectionFromEnvironment,
  findAdminConnection,
  isAccepted,
  nullIf,
  parseToken,
  parseUrl,
} from "../connection.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { findLogin } from "../saved-logins.ts";
import { log } from "../steps.ts";
import { printable } from "../terminal.ts";
import type { Questions } from "./questions.ts";

export type Access = Connection & { role: "admin" | "runner"; board: string | null };

/** An admin can make the board and its token. A runner's token will do where somebody else has made both. */
export async function findAccess(root: string | undefined, data: string | undefined, ask: Questions): Promise<Access> {
  const known = await findKnownConnection(root, data);
  const url = known.url ?? (await askForUrl(ask));
  const token = known.token ?? (await askForToken(url, ask));

  const { role, board } = await connect({ url, token }).getMe({});
  if (role !== "admin" && role !== "runner") {
    throw new CommandFailure(
      `Your role at ${url} is ${role}. Log in as an admin, or set SIGNALBOX_TOKEN to an admin's token or a runner's for the board.`,
    );
  }
  log.success(`Signalbox at ${url}`);
  return { url, token, dataFolder: known.dataFolder, role, board };
}

/** A repository stays with its control plane unless the user names another. */
async function findKnownConnection(root: string | undefined, data: string | undefined): Promise<Partial<Connection>> {
  const given = connectionFromEnvironment();
  const saved = root && !data && !given.url ? readAttachment(root) : undefined;
  const login = data || given.token ? undefined : findLogin(saved ?? (given.url ? { url: given.url } : undefined));
  if (!saved) return login ?? findAdminConnection(data);
  sayHowToMove(saved);
  if (saved.dataFolder) return findAdminConnection(saved.dataFolder);
  if (login && (await isAdmin(login))) return login;
  return { url: saved.url, token: given.token ?? ((await isAccepted(saved)) ? saved.token : login?.token) };
}

const isAdmin = async (login: Connection) =>
  (await connect(login).getMe({}).catch(nullIf("unauthenticated")))?.role === "admin";

/** Whoever has tried `serve` and then deployed expects this repository to follow. */
function sayHowToMove(saved: Connection): void {
  const latest = findLogin();
  if (!latest || isSameControlPlane(latest, saved)) return;
  log.warn(
    `This repository is attached to ${saved.url}, and you last logged in to ${latest.url}. ` +
      `To move it there, without its tickets:\n  SIGNALBOX_URL=${latest.url} ${commandLine("init")}`,
  );
}

async function askForUrl(ask: Questions): Promise<string> {
  const typed = await ask.text("No Signalbox is running on this machine. The address of a deployed one, if any", "");
  if (typed) return parseUrl(typed, "The address");
  throw new CommandFailure(
    `Found no Signalbox. Start \`${commandLine("serve")}\` in another terminal, or set SIGNALBOX_URL and SIGNALBOX_TOKEN.`,
  );
}

async function askForToken(url: string, ask: Questions): Promise<string> {
  const typed = await ask.secret(`An admin's token for ${url} (used once, not saved)`);
  if (typed) return parseToken(typed, "The token");
  throw new CommandFailure(
    `An admin's token for ${url} is needed. Log in as one with \`${commandLine("login", url)}\`, or set SIGNALBOX_TOKEN.`,
  );
}

/** Picks or makes the repository's board, and saves a runner's token for it. */
export async function attach(repository: Repository, access: Access, slug: string | undefined, ask: Questions) {
  const { root } = repository;
  const { url, dataFolder, token } = access;
  if (access.board && slug && access.board !== slug) {
    throw new CommandFailure(
      `The token is for the board ${access.board}. For ${slug}, log in as an admin, or set SIGNALBOX_TOKEN to an admin's token.`,
    );
  }
  const board = await chooseBoard(repository, connect(access), access.board ?? slug, ask);
  requireSameRepository(board, repository);

  const attachment =
    access.role === "runner"
      ? { repository: root, url, dataFolder, board: board.slug, token }
      : ((await findWorkingAttachment(root, access, board.slug)) ??
        (await createAttachment(root, access, board.slug)).attachment);
  saveAttachment(attachment);
  log.success(`Board: ${board.name} (${board.slug})\nIts runner's token is in ${attachmentPath(root)}`);
  return board;
}

async function chooseBoard(
  repository: Repository,
  api: Client,
  slug: string | undefined,
  ask: Questions,
): Promise<Board> {
  if (slug) {
    const named = await api.getBoard({ slug }).catch(nullIf("not-found"));
    return named ?? api.createBoard({ name: slug, slug, repository: repository.identity });
  }
  const boards = await readBoards(api);
  const own = findBoardFor(repository, boards, readAttachment(repository.root)?.board);
  if (own) return own;

  const unused = boards.filter((board) => board.repository === null);
  const choices = unused.map((board) => ({ value: board.slug, label: printable(board.name) }));
  const picked =
    unused.length > 0 && (await ask.select("Which board?", [{ value: "", label: "A new one" }, ...choices]));
  return (
    unused.find((board) => board.slug === picked) ??
    createBoardFor(
      repository,
      api,
      boards,
      (await ask.text("The new board's name", suggestBoardName(repository))) || undefined,
    )
  );
}
