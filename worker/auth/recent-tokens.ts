/**
 * Spares a busy runner or script a trip to D1 for each request. The price is that a revoked token may work for a few
 * seconds more, in isolates other than the one that revoked it.
 */
import { openDatabase } from "../../directory/context.ts";
import { findTokenActor } from "../../directory/tokens.ts";
import type { Actor } from "../../protocol/actors.ts";
import { SECOND } from "../../protocol/time.ts";

const TRUSTED_MS = 3 * SECOND;

const startAfresh = () => ({ since: Date.now(), actors: new Map<string, Actor>() });
let recent = startAfresh();

export function forgetTokens(): void {
  recent = startAfresh();
}

export async function findRecentToken(database: D1Database, token: string): Promise<Actor | undefined> {
  if (Math.abs(Date.now() - recent.since) >= TRUSTED_MS) forgetTokens();
  // Taken before the wait, so that an answer from before a revocation is forgotten with the rest.
  const { actors } = recent;
  const actor = actors.get(token) ?? (await findTokenActor(openDatabase(database), token, Date.now()));
  // An admin could use the time to make another token.
  if (actor && actor.role !== "admin") actors.set(token, actor);
  return actor;
}
