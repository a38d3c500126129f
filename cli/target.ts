/** Which board `automations` and `agent` work on, and as whom. */
import type { Role } from "../protocol/actors.ts";
import type { Client } from "../protocol/client.ts";
import { findRepository } from "../runner/git/repository.ts";
import { readAttachment } from "./attachment.ts";
import { findBoardFor, readBoards, requireSameRepository } from "./boards.ts";
import { type Connection, connect } from "./connection.ts";
import { findCredentials, type Place } from "./credentials.ts";
import { CommandFailure } from "./failure.ts";
import { commandLine } from "./installation.ts";

export interface Target {
  connection: Connection;
  api: Client;
  slug: string;
  role: Role;
}

export const thisRepository = () => findRepository(process.cwd(), process.env);

export async function findTarget(place: Place): Promise<Target> {
  const { board, ...connection } = findCredentials(place);
  const api = connect(connection);
  const me = await api.getMe({});
  return { connection, api, role: me.role, slug: place.board ?? (await boardOfRepository(api, me.board ?? board)) };
}

/** A credential may be for some other repository's board, which must not be changed by accident. */
async function boardOfRepository(api: Client, suggested: string | undefined): Promise<string> {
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

export function requireAdmin({ role }: Target, why: string): void {
  if (role === "admin") return;
  throw new CommandFailure(
    `${why}, and this token's role is ${role}. Set SIGNALBOX_TOKEN to an admin's, or name the folder of a running serve with --data.`,
  );
}
