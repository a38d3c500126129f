/** Which board a command works on, and as whom. */
import type { Me } from "../protocol/access.ts";
import type { Role } from "../protocol/actors.ts";
import type { Client } from "../protocol/client.ts";
import { readEveryPage } from "../protocol/paging.ts";
import { gitEnvironment, runGit } from "../runner/git/git.ts";
import { findRepository } from "../runner/git/repository.ts";
import { readAttachment } from "./attachment.ts";
import { findBoardFor, readBoards, requireSameRepository } from "./boards.ts";
import { type Connection, connect } from "./connection.ts";
import { findCredentials, type Place } from "./credentials.ts";
import { CommandFailure } from "./failure.ts";
import { commandLine } from "./installation.ts";
import type { Reference } from "./reference.ts";

export interface Target {
  connection: Connection;
  api: Client;
  slug: string;
  role: Role;
}

export const thisRepository = () => findRepository(process.cwd(), process.env);

export async function findTarget(place: Place, credentials = findCredentials(place)): Promise<Target> {
  const { board, ...connection } = credentials;
  const api = connect(connection);
  const me = await api.getMe({});
  const slug =
    place.board ?? ((await isInRepository()) ? await boardOfRepository(api, me, board) : await onlyBoard(api, me));
  return { connection, api, role: me.role, slug };
}

/** For `shop/12` as for `12 --board shop`. */
export async function findTargetOf({ board, id }: Reference, place: Place): Promise<Target & { id: number }> {
  if (board && place.board && board !== place.board) {
    throw new CommandFailure(`${board}/${id} and --board ${place.board} name two boards. Leave one out.`);
  }
  return { ...(await findTarget({ ...place, board: board ?? place.board })), id };
}

const isInRepository = async () =>
  !(await runGit({ cwd: process.cwd(), env: gitEnvironment(process.env) }, ["rev-parse", "--show-toplevel"])).failure;

async function onlyBoard(api: Client, me: Me): Promise<string> {
  if (!me.board && me.role === "ingest") throw new CommandFailure("Name a board with --board.");
  const slugs = me.board ? [me.board] : (await readEveryPage(api.listBoards)).map(({ slug }) => slug);
  const [only, other] = slugs;
  if (only && !other) return only;
  throw new CommandFailure(
    only
      ? `This is not a git repository, so name a board with --board: ${slugs.join(", ")}.`
      : `You have no board yet. \`${commandLine("init")}\` makes one for a repository.`,
  );
}

/** A credential may be for some other repository's board, which must not be changed by accident. */
async function boardOfRepository(api: Client, me: Me, attached: string | undefined): Promise<string> {
  if (me.role === "ingest") return onlyBoard(api, me);
  const suggested = me.board ?? attached;
  const repository = await thisRepository();
  const board = suggested
    ? await api.getBoard({ slug: suggested })
    : findBoardFor(repository, await readBoards(api), readAttachment(repository.root)?.board);
  if (!board) {
    throw new CommandFailure(
      `${repository.root} has no board. Run \`${commandLine("init")}\`, or name one with --board.`,
    );
  }
  requireSameRepository(board, repository);
  return board.slug;
}

export function requireAdmin({ role }: Pick<Target, "role">, why: string): void {
  if (role === "admin") return;
  throw new CommandFailure(
    `${why}, and this token's role is ${role}. Log in as an admin, set SIGNALBOX_TOKEN to an admin's, or name the folder of a running serve with --data.`,
  );
}
