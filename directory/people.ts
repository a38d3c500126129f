import { eq, gt } from "drizzle-orm";
import type { Person } from "../protocol/access.ts";
import { type Actor, credentialsOf, OWNER } from "../protocol/actors.ts";
import type { Input } from "../protocol/operations.ts";
import { toPage } from "../protocol/paging.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";
import { iso } from "../protocol/time.ts";
import { allBoards } from "./boards.ts";
import type { DirectoryContext } from "./context.ts";
import { people } from "./schema.ts";

export type PersonRow = typeof people.$inferSelect;

/** A person as whoever asks, however they proved who they are. */
export const actorOf = ({ name, role, boards }: PersonRow, credentialId: string): Actor => ({
  kind: "person",
  name,
  person: name,
  role,
  boards: boards ?? undefined,
  credentialId,
});

const show = (row: PersonRow): Person => ({ ...row, createdAt: iso(row.createdAt) });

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

async function checkPerson({ db }: DirectoryContext, { name, email, role, boards }: PersonRow): Promise<void> {
  if (name === OWNER && role !== "admin") throw refuseField("role", "The owner is always an admin");
  if (role === "admin" && boards) {
    throw refuseField("boards", "An admin sees every board. Choose another role, or leave the boards out");
  }
  const known = new Set((await allBoards(db)).map(({ slug }) => slug));
  const unknown = boards?.find((slug) => !known.has(slug));
  if (unknown) throw refuseField("boards", `There is no board "${unknown}"`);

  const holder = email && (await db.select().from(people).where(eq(people.email, email)).get());
  if (holder && holder.name !== name) throw refuseField("email", `${holder.name} already has this address`);
}

const asSet = (boards: string[] | null | undefined) => (boards ? [...new Set(boards)].sort() : null);

export async function createPerson(ctx: DirectoryContext, input: Input<"createPerson">) {
  const { name, displayName = name, email = null, role } = input;
  if (await findPerson(ctx, name)) throw refuse("conflict", `There is already a person called ${name}.`);
  const person = { name, displayName, email, role, boards: asSet(input.boards), createdAt: ctx.now };
  await checkPerson(ctx, person);
  ctx.stage(ctx.db.insert(people).values(person));
  return show(person);
}

export async function updatePerson(ctx: DirectoryContext, input: Input<"updatePerson">) {
  const before = await requirePerson(ctx, input.name);
  const setsBoards = input.boards !== undefined || input.role === "admin";
  const changes = { ...input, ...(setsBoards && { boards: asSet(input.boards) }) };
  const after = { ...before, ...changes };
  await checkPerson(ctx, after);

  ctx.stage(ctx.db.update(people).set(changes).where(eq(people.name, before.name)));
  if (accessOf(after) !== accessOf(before)) ctx.revoked.push(credentialsOf(before.name));
  return show(after);
}

const accessOf = ({ role, boards, email }: PersonRow) => JSON.stringify([role, boards, email]);

export async function deletePerson(ctx: DirectoryContext, { name }: Input<"deletePerson">) {
  await requirePerson(ctx, name);
  if (name === OWNER) throw refuse("conflict", "The owner cannot be removed.");
  ctx.stage(ctx.db.delete(people).where(eq(people.name, name)));
  ctx.revoked.push(credentialsOf(name));
  return null;
}
