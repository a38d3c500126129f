import { eq } from "drizzle-orm";
import { authorOf } from "../../../protocol/calls.ts";
import type { Notebook } from "../../../protocol/documents.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { iso } from "../../../protocol/time.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { requireMember } from "../tickets/members.ts";
import { notebooks } from "./schema.ts";

export function notebookOf({ db }: BoardContext, agent: string): Notebook {
  const row = db.select().from(notebooks).where(eq(notebooks.agent, agent)).get();
  if (!row) return { body: "", revision: 0, author: null, updatedAt: null };
  return { body: row.body, revision: row.revision, author: row.author, updatedAt: iso(row.updatedAt) };
}

export function getNotebook(ctx: BoardContext, { name }: Input<"getNotebook">): Notebook {
  if (requireMember(ctx, name).kind !== "agent") throw refuse("not-found", `${name} is a person, and has no notebook.`);
  if (ctx.actor.role === "agent" && ctx.actor.name !== name) {
    throw refuse("forbidden", `That notebook is not yours. You are ${ctx.actor.name}.`);
  }
  return notebookOf(ctx, name);
}

/** A notebook has no history, and two runs of one agent may overlap. So every write must name the text that it replaces. */
export function putNotebook(ctx: BoardContext, input: Input<"putNotebook">): Notebook {
  const { name, body, ifRevision } = input;
  const before = getNotebook(ctx, input);
  if (before.body === body) return before;
  if (ifRevision !== before.revision) {
    throw refuse("stale-revision", `The notebook is at revision ${before.revision}. Read it again, and add to that.`);
  }

  const written = { body, revision: before.revision + 1, author: authorOf(ctx.actor), updatedAt: ctx.now };
  ctx.db
    .insert(notebooks)
    .values({ agent: name, ...written })
    .onConflictDoUpdate({ target: notebooks.agent, set: written })
    .run();
  appendEvent(ctx, "notebook.written", null, { agent: name, revision: written.revision });
  return notebookOf(ctx, name);
}
