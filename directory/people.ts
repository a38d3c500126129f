import { eq, gt } from "drizzle-orm";
import type { Person } from "../protocol/access.ts";
import { OWNER } from "../protocol/actors.ts";
import type { Input } from "../protocol/operations.ts";
import { toPage } from "../protocol/paging.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";
import { iso } from "../protocol/time.ts";
import type { DirectoryContext } from "./context.ts";
import { people, sessions } from "./schema.ts";

const show = (row: typeof people.$inferSelect): Person => ({ ...row, createdAt: iso(row.createdAt) });

export const findPerson = ({ db }: DirectoryContext, name: string) =>
  db.select().from(people).where(eq(people.name, name)).get();

async function requirePerson(ctx: DirectoryContext, name: string) {
  const person = await findPerson(ctx, name);
  if (!person) throw refuse("not-found", `There is no person "${name}".`);
  return person;
}

export async function listPeople({ db }: DirectoryContext, input: Input<"listPeople">) {
  const rows = await db
    .select()
    .from(people)
    .where(gt(people.name, input.cursor ?? ""))
    .orderBy(people.name)
    .limit(input.limit + 1);
  return toPage(rows, input, (person) => person.name, show);
}

export async function createPerson(ctx: DirectoryContext, { name, displayName, role }: Input<"createPerson">) {
  if (await findPerson(ctx, name)) throw refuse("conflict", `There is already a person called ${name}.`);
  const person = { name, displayName: displayName ?? name, role, createdAt: ctx.now };
  ctx.stage(ctx.db.insert(people).values(person));
  return show(person);
}

export async function updatePerson(ctx: DirectoryContext, { name, ...changes }: Input<"updatePerson">) {
  const person = { ...(await requirePerson(ctx, name)), ...changes };
  if (name === OWNER && person.role !== "admin") throw refuseField("role", "The owner is always an admin");
  ctx.stage(ctx.db.update(people).set(person).where(eq(people.name, name)));
  return show(person);
}

export async function deletePerson(ctx: DirectoryContext, { name }: Input<"deletePerson">) {
  await requirePerson(ctx, name);
  if (name === OWNER) throw refuse("conflict", "The owner cannot be removed.");
  const theirs = await ctx.db.select({ id: sessions.id }).from(sessions).where(eq(sessions.person, name));
  ctx.revoked.push(...theirs.map(({ id }) => id));
  ctx.stage(ctx.db.delete(people).where(eq(people.name, name)));
  return null;
}
