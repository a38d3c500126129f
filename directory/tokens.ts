import { eq, gt } from "drizzle-orm";
import type { Token } from "../protocol/access.ts";
import type { Actor, TokenRole } from "../protocol/actors.ts";
import { limits } from "../protocol/limits.ts";
import type { Input } from "../protocol/operations.ts";
import { toPage } from "../protocol/paging.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";
import { iso, isoOrNull } from "../protocol/time.ts";
import { hasBoard } from "./boards.ts";
import { type Database, type DirectoryContext, newId } from "./context.ts";
import { isWorthNoting } from "./last-use.ts";
import { tokens } from "./schema.ts";
import { deriveSecret, hash } from "./secrets.ts";

const kinds: Record<TokenRole, Actor["kind"]> = {
  admin: "person",
  editor: "person",
  viewer: "person",
  runner: "runner",
  ingest: "integration",
};

export function showToken({ hash: _, createdAt, orphanedAt, lastUsedAt, ...token }: typeof tokens.$inferSelect): Token {
  return { ...token, createdAt: iso(createdAt), orphanedAt: isoOrNull(orphanedAt), lastUsedAt: isoOrNull(lastUsedAt) };
}

/** Who answers for what the actor makes. For a token that is its maker, so a chain of tokens ends with its first link. */
export async function personBehind({ db, actor }: DirectoryContext): Promise<string> {
  if (actor.person) return actor.person;
  const token = await db.select().from(tokens).where(eq(tokens.id, actor.credentialId)).get();
  if (!token) throw refuse("unauthenticated", "The bearer token has been revoked.");
  return token.createdBy;
}

export async function findTokenActor(db: Database, secret: string, now: number): Promise<Actor | undefined> {
  const token = await db
    .select()
    .from(tokens)
    .where(eq(tokens.hash, hash(secret)))
    .get();
  if (!token) return undefined;

  const { id, name, role, board, lastUsedAt } = token;
  if (isWorthNoting(lastUsedAt, now)) await db.update(tokens).set({ lastUsedAt: now }).where(eq(tokens.id, id));
  return { kind: kinds[role], name, role, credentialId: id, board: board ?? undefined };
}

export async function listTokens({ db }: DirectoryContext, input: Input<"listTokens">) {
  const rows = await db
    .select()
    .from(tokens)
    .where(gt(tokens.id, input.cursor ?? ""))
    .orderBy(tokens.id)
    .limit(input.limit + 1);
  return toPage(rows, input, (token) => token.id, showToken);
}

export async function createToken(ctx: DirectoryContext, { name, role, board = null }: Input<"createToken">) {
  if (board === null && role === "runner") throw refuseField("board", "A runner's token is for one board, so name it");
  if (board !== null && !(await hasBoard(ctx.db, board))) throw refuseField("board", `There is no board "${board}"`);

  if ((await ctx.db.$count(tokens)) >= limits.tokens) {
    throw refuse("conflict", `There are already ${limits.tokens} tokens. Revoke one first.`);
  }

  const id = newId();
  const secret = deriveSecret(ctx.secret, "token", id);
  const history = { createdAt: ctx.now, createdBy: await personBehind(ctx), orphanedAt: null, lastUsedAt: null };
  const token = { id, hash: hash(secret), name, role, board, ...history };
  ctx.stage(ctx.db.insert(tokens).values(token));
  return showToken(token);
}

export async function revokeToken({ db, stage, revoked, forAudit }: DirectoryContext, { id }: Input<"revokeToken">) {
  const token = await db.select().from(tokens).where(eq(tokens.id, id)).get();
  if (!token) throw refuse("not-found", `There is no token ${id}.`);
  stage(db.delete(tokens).where(eq(tokens.id, id)));
  Object.assign(forAudit, { name: token.name, board: token.board });
  revoked.push(id);
  return null;
}
