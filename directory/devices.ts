/** Sessions as their people know them: by the browser or terminal that holds each. */
import { and, desc, eq, gt, ne } from "drizzle-orm";
import type { Input, Reply } from "../protocol/operations.ts";
import { shortPage } from "../protocol/paging.ts";
import { refuse } from "../protocol/refusal.ts";
import { iso } from "../protocol/time.ts";
import type { DirectoryContext } from "./context.ts";
import { managesPeople, personInQuestion } from "./people.ts";
import { loginAnswers, sessions, signInLinks } from "./schema.ts";

/** The one used last comes first. */
export const sessionsOf = ({ db, now }: DirectoryContext, person: string) =>
  db
    .select()
    .from(sessions)
    .where(and(eq(sessions.person, person), gt(sessions.expiresAt, now)))
    .orderBy(desc(sessions.lastUsedAt));

export function endSession({ db, stage, revoked }: DirectoryContext, id: string): void {
  stage(db.delete(sessions).where(eq(sessions.id, id)));
  revoked.push(id);
}

export async function listDevices(ctx: DirectoryContext, input: Input<"listDevices">): Promise<Reply<"listDevices">> {
  const theirs = await sessionsOf(ctx, await personInQuestion(ctx, input.person));
  return shortPage(
    theirs.map(({ id, person, device, createdAt, lastUsedAt, expiresAt }) => ({
      ...{ id, person, name: device, isCurrent: id === ctx.actor.credentialId },
      ...{ createdAt: iso(createdAt), lastUsedAt: iso(lastUsedAt), expiresAt: iso(expiresAt) },
    })),
    input,
  );
}

export async function signOutDevice(ctx: DirectoryContext, { id }: Input<"signOutDevice">) {
  const session = await ctx.db.select().from(sessions).where(eq(sessions.id, id)).get();
  if (!session || (session.person !== ctx.actor.person && !managesPeople(ctx.actor))) {
    throw refuse("not-found", `There is no device ${id}.`);
  }
  endSession(ctx, id);
  Object.assign(ctx.forAudit, { person: session.person, device: session.device });
  return null;
}

export async function signOutOtherDevices(ctx: DirectoryContext, input: Input<"signOutOtherDevices">) {
  const { db, actor } = ctx;
  const person = await personInQuestion(ctx, input.person);
  ctx.revoked.push(...(await sessionsOf(ctx, person)).map(({ id }) => id).filter((id) => id !== actor.credentialId));
  ctx.stage(
    db.delete(sessions).where(and(eq(sessions.person, person), ne(sessions.id, actor.credentialId))),
    // A lost device could have made itself a way back in.
    db.delete(signInLinks).where(eq(signInLinks.person, person)),
    db
      .update(loginAnswers)
      .set({ state: "denied" })
      .where(and(eq(loginAnswers.person, person), eq(loginAnswers.state, "approved"))),
  );
  ctx.forAudit.person = person;
  return null;
}
