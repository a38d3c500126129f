import { and, eq, gt, lte, sql } from "drizzle-orm";
import type { BatchItem } from "drizzle-orm/batch";
import type { Actor } from "../protocol/actors.ts";
import { auditEntry, IDEMPOTENCY_MS, type Idempotency, replay } from "../protocol/calls.ts";
import { type Input, type NameInStore, operations, type StoredReply } from "../protocol/operations.ts";
import { Refusal, type Result } from "../protocol/refusal.ts";
import { listAudit, recordAudit, stageAudit } from "./audit.ts";
import { createBoard, deleteBoard, listBoards, recordBoardName } from "./boards.ts";
import { markBriefingItems, unmarkBriefingItems } from "./briefing-marks.ts";
import { type DirectoryContext, newId, openDatabase, type Surroundings } from "./context.ts";
import { getDailyBriefing, setDailyBriefing, stopDailyBriefing } from "./daily-briefings.ts";
import { listDevices, signOutDevice, signOutOtherDevices } from "./devices.ts";
import { signInByEmail } from "./email-sign-in.ts";
import { createInvitation, listInvitations, renewInvitation, revokeInvitation } from "./invitations.ts";
import { collectLogin, decideLogin, getLogin, startLogin } from "./logins.ts";
import { createPerson, deletePerson, listPeople, updatePerson } from "./people.ts";
import { recordPingAddress } from "./pings.ts";
import { idempotencyRecords as records } from "./schema.ts";
import { createSignInLink, showMe, signIn, signOut } from "./sessions.ts";
import { createToken, listTokens, revokeToken } from "./tokens.ts";

type Name = NameInStore<"directory">;

const handlers: { [N in Name]: (ctx: DirectoryContext, input: Input<N>) => Promise<StoredReply<N>> } = {
  listBoards,
  createBoard,
  deleteBoard,
  recordBoardName,
  recordPingAddress,
  getMe: async ({ actor }) => showMe(actor),
  createSignInLink,
  signIn,
  signInByEmail,
  signOut,
  startLogin,
  getLogin,
  decideLogin,
  collectLogin,
  listPeople,
  createPerson,
  updatePerson,
  deletePerson,
  listInvitations,
  createInvitation,
  renewInvitation,
  revokeInvitation,
  listDevices,
  signOutDevice,
  signOutOtherDevices,
  listTokens,
  createToken,
  revokeToken,
  markBriefingItems,
  unmarkBriefingItems,
  getDailyBriefing,
  setDailyBriefing,
  stopDailyBriefing,
  listAudit,
  recordAudit,
};

interface Call {
  name: Name;
  input: object;
  actor: Actor;
  idempotency?: Idempotency | undefined;
}

export async function callDirectory(surroundings: Surroundings, call: Call): Promise<Result<unknown>> {
  try {
    // Handlers check and then write, so a request can lose a race in between. A unique key then fails its batch, and
    // the second try sees what the winner wrote: its idempotency record, the taken name, the used link.
    const value = await attempt(surroundings, call).catch((error: unknown) => {
      if (error instanceof Error && error.message.includes("UNIQUE constraint")) return attempt(surroundings, call);
      throw error;
    });
    return { ok: true, value };
  } catch (error) {
    if (error instanceof Refusal) return { ok: false, problem: error.problem };
    throw error;
  }
}

async function attempt({ database, ...surroundings }: Surroundings, { name, input, actor, idempotency }: Call) {
  const db = openDatabase(database);
  const now = Date.now();
  const writes: BatchItem<"sqlite">[] = [];
  const ctx: DirectoryContext = {
    ...surroundings,
    db,
    now,
    actor,
    revoked: [],
    forAudit: {},
    stage: (...more) => writes.push(...more),
  };

  if (idempotency) {
    const unexpired = and(eq(records.key, idempotency.key), gt(records.expiresAt, now));
    const record = await db.select().from(records).where(unexpired).get();
    if (record) return replay(record, idempotency);
  }

  const handler = handlers[name] as (ctx: DirectoryContext, input: object) => Promise<unknown>;
  const reply = await handler(ctx, input);

  if (operations[name].audited) stageAudit(ctx, auditEntry(newId(), now, actor, name, { ...input, ...ctx.forAudit }));
  if (idempotency) {
    ctx.stage(
      db.delete(records).where(and(eq(records.key, idempotency.key), lte(records.expiresAt, now))),
      db.insert(records).values({ ...idempotency, reply: reply ?? sql`'null'`, expiresAt: now + IDEMPOTENCY_MS }),
    );
  }
  const [first, ...rest] = writes;
  if (first) await db.batch([first, ...rest]);
  if (ctx.revoked.length > 0) await ctx.call("spreadRevocation", { credentialIds: ctx.revoked });
  return reply;
}
