// An attachment ties a repository to a board. It holds a runner's token, so it is kept outside the repository.
import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { hostname } from "node:os";
import { basename, join } from "node:path";
import { parse } from "jsonc-parser";
import * as z from "zod";
import { slugify } from "../protocol/fields.ts";
import { limits } from "../protocol/limits.ts";
import { type Connection, connect, connectionFromEnvironment, isAccepted } from "./connection.ts";
import { CommandFailure } from "./failure.ts";
import { commandLine, homeFolder, runnersFolder } from "./installation.ts";
import { writePrivately } from "./private-file.ts";
import { readAddress } from "./serve/data-folder.ts";

const Attachment = z.object({
  repository: z.string(),
  url: z.url(),
  dataFolder: z.string().optional(),
  board: z.string(),
  token: z.string(),
  /** Set while a rotation has the old token still to revoke. */
  replacedTokenId: z.string().optional(),
});
export type Attachment = z.infer<typeof Attachment>;

export const attachmentsFolder = () => join(homeFolder(), "repositories");
export const attachmentPath = (repository: string) => join(attachmentsFolder(), `${fileName(repository)}.json`);

/** Ticket numbers and unsent results mean something on one board of one control plane only. */
export const defaultStateFolder = ({ repository, dataFolder, url, board }: Attachment) =>
  join(runnersFolder(), fileName(repository, dataFolder ?? url, board));

function fileName(repository: string, ...more: string[]): string {
  const digest = createHash("sha256").update([repository, ...more].join("\0"));
  return `${slugify(basename(repository)) || "repository"}-${digest.digest("hex").slice(0, 10)}`;
}

export function readAttachment(repository: string): Attachment | undefined {
  const path = attachmentPath(repository);
  return existsSync(path) ? readAttachmentAt(path) : undefined;
}

export function attachmentFiles(): string[] {
  const names = existsSync(attachmentsFolder()) ? readdirSync(attachmentsFolder()) : [];
  return names.filter((name) => name.endsWith(".json")).map((name) => join(attachmentsFolder(), name));
}

export const listAttachments = () => attachmentFiles().map(readAttachmentAt);

/** For a running runner, which a missing or damaged file must not end. */
export function tryToRead(path: string): Attachment | Error {
  try {
    return readAttachmentAt(path);
  } catch (error) {
    if (error instanceof Error) return error;
    throw error;
  }
}

function readAttachmentAt(path: string): Attachment {
  const { data: saved } = Attachment.safeParse(parse(readFileSync(path, "utf8")));
  if (!saved) throw new CommandFailure(`${path} is damaged. Delete it, then run \`${commandLine("init")}\` again.`);
  return { ...saved, url: (saved.dataFolder && readAddress(saved.dataFolder)) || saved.url };
}

export const saveAttachment = (attachment: Attachment) =>
  writePrivately(attachmentPath(attachment.repository), attachment);

export const isSameControlPlane = (one: Omit<Connection, "token">, other: Omit<Connection, "token">) =>
  one.url === other.url || (one.dataFolder !== undefined && one.dataFolder === other.dataFolder);

/** The saved attachment, if it is to this board and its token still works. */
export async function findWorkingAttachment(repository: string, admin: Connection, board: string) {
  const saved = readAttachment(repository);
  if (!saved || saved.board !== board || !isSameControlPlane(saved, admin)) return undefined;
  return (await isAccepted(saved)) ? saved : undefined;
}

export const tokenNameFor = (repository: string) =>
  `${basename(repository)} on ${hostname()}`.slice(0, limits.nameChars).toWellFormed();

/** Makes a runner's token for the board. */
export async function createAttachment(repository: string, admin: Connection, board: string) {
  const { id, token } = await connect(admin).createToken({ name: tokenNameFor(repository), role: "runner", board });
  const attachment: Attachment = { repository, url: admin.url, dataFolder: admin.dataFolder, board, token };
  return { attachment, tokenId: id };
}

/** What `runner` and `doctor` work with: the flag, then the environment, then what `init` saved. */
export async function resolveAttachment(
  repository: string,
  boardFlag?: string,
  whoIs = (connection: Connection) => connect(connection).getMe({}),
): Promise<Attachment> {
  const given = connectionFromEnvironment();
  const saved = readAttachment(repository);
  const url = given.url ?? saved?.url;
  const token = given.token ?? saved?.token;
  if (!url || !token) {
    throw new CommandFailure(
      `${repository} is attached to no board. Run \`${commandLine("init")}\` there, or set both SIGNALBOX_URL and SIGNALBOX_TOKEN.`,
    );
  }

  const here = url === saved?.url ? saved : undefined;
  // A saved token's board is known without asking, so a runner can start while the control plane is down.
  const tokensBoard = async () => (token === saved?.token ? saved.board : (await whoIs({ url, token })).board);
  const board = boardFlag ?? (await tokensBoard()) ?? here?.board;
  if (!board) throw new CommandFailure("SIGNALBOX_TOKEN belongs to no one board. Name one with --board.");
  return { repository, url, dataFolder: here?.dataFolder, board, token };
}
