import type { Token } from "../../protocol/access.ts";
import type { TokenRole } from "../../protocol/actors.ts";
import { readEveryPage } from "../../protocol/paging.ts";
import { listAttachments } from "../attachment.ts";
import { findCredentials, type Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { show } from "../output.ts";
import { table } from "../table.ts";
import { oneLine } from "../terminal.ts";
import { connectAsAdmin, idOf } from "./admin.ts";

const savedWith = ({ id }: Token) =>
  listAttachments().flatMap(({ token, repository }) => (idOf(token) === id ? [repository] : []));

export async function list(flags: Place): Promise<void> {
  const api = await connectAsAdmin(findCredentials(flags));
  const tokens = await readEveryPage(api.listTokens);
  const items = tokens
    .filter(({ board }) => board === (flags.board ?? board))
    .sort((one, other) => one.createdAt.localeCompare(other.createdAt))
    .map((token) => ({ ...token, savedFor: savedWith(token) }));
  const rows = table(items, {
    id: ({ id }) => id,
    name: ({ name }) => name,
    role: ({ role }) => role,
    board: ({ board }) => board ?? "all",
    "made by": ({ createdBy, orphanedAt }) => (orphanedAt ? `${createdBy}, a former admin: replace it` : createdBy),
    "last used": ({ lastUsedAt }) => lastUsedAt?.slice(0, 10) ?? "never",
    "saved here for": ({ savedFor }) => savedFor.join(", "),
  });
  show({ items }, items.length > 0 ? rows : `There are no tokens. \`${commandLine("token", "create")}\` makes one.`);
}

export async function create(name: string, flags: Place & { role: TokenRole }): Promise<void> {
  const api = await connectAsAdmin(findCredentials(flags));
  const made = await api.createToken({ name, role: flags.role, board: flags.board });
  console.error(`Made the ${made.role} token ${made.id}. It cannot be shown again.`);
  show(made, made.token);
}

export async function revoke(which: string, flags: Place): Promise<void> {
  const api = await connectAsAdmin(findCredentials(flags));
  const token = pick(await readEveryPage(api.listTokens), which);
  const stranded = savedWith(token).map(
    (repository) =>
      `\nThe runner for ${oneLine(repository)} used it. \`${commandLine("token", "rotate", "--repo", repository)}\` gives it a new one.`,
  );
  await api.revokeToken({ id: token.id });
  show(token, `Revoked ${token.id} (${oneLine(token.name)}).${stranded.join("")}`);
}

function pick(tokens: Token[], which: string): Token {
  // Whoever has found a leaked token has the whole of it, and it must not be echoed.
  const wanted = which.trim().startsWith("sbt_") ? idOf(which) : which.trim();
  const byId = tokens.filter(({ id }) => id === wanted);
  const [token, ...others] = byId.length > 0 ? byId : tokens.filter(({ name }) => name === wanted);
  if (!token)
    throw new CommandFailure(`There is no token "${wanted}". \`${commandLine("token", "list")}\` shows them.`);
  if (others.length === 0) return token;
  const ids = [token, ...others].map(({ id }) => id).join(", ");
  throw new CommandFailure(`Several tokens are called "${wanted}". Give the id of one: ${ids}.`);
}
