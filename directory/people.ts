import { eq, gt } from "drizzle-orm";
import { type Actor, boardsOf, credentialsOf, maySee, OWNER } from "../protocol/actors.ts";
import { limits } from "../protocol/limits.ts";
import type { Input } from "../protocol/operations.ts";
import { toPage } from "../protocol/paging.ts";
import type { Person } from "../protocol/people.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";
import { iso } from "../protocol/time.ts";
import { allBoards } from "./boards.ts";
import type { DirectoryContext } from "./context.ts";
import { noDeparture, stageDeparture } from "./departure.ts";
import { invitations, people } from "./schema.ts";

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

export const showPerson = (row: PersonRow): Person => ({ ...row, createdAt: iso(row.createdAt) });

const findPerson = ({ db }: DirectoryContext, name: string) =>
  db.select().from(people).where(eq(people.name, name)).get();

async function requirePerson(ctx: DirectoryContext, name: string) {
  const person = await findPerson(ctx, name);
  if (!person) throw refuse("not-found", `There is no person "${name}".`);
  return person;
}

/** An admin's token that is tied to a board manages that board, and no people. */
export const managesPeople = (actor: Actor) => actor.role === "admin" && boardsOf(actor) === null;

/** Whose links or devices a request is about. An admin's token, which is nobody, stands in for the owner. */
export async function personInQuestion(ctx: DirectoryContext, named: string | undefined): Promise<string> {
  const { actor } = ctx;
  const name = named ?? actor.person ?? OWNER;
  if (name !== actor.person && !managesPeople(actor)) {
    throw refuse("forbidden", "Only an admin can do this for someone else. Sign in as that person.");
  }
  if (!(await findPerson(ctx, name))) throw refuseField("person", `There is no person "${name}"`);
  return name;
}

export async function listPeople({ db, actor }: DirectoryContext, input: Input<"listPeople">) {
  const all = await db
    .select()
    .from(people)
    .where(gt(people.name, input.cursor ?? ""))
    .orderBy(people.name);
  const known = all.flatMap((person) => {
    const isSelf = person.name === actor.person;
    const boards = person.boards?.filter((slug) => maySee(actor, slug)) ?? null;
    if (boards?.length === 0 && boardsOf(actor) !== null && !isSelf) return [];
    return { ...person, boards, email: isSelf || managesPeople(actor) ? person.email : null };
  });
  return toPage(known, input, (person) => person.name, showPerson);
}

async function checkPerson({ db }: DirectoryContext, { name, email, role, boards }: PersonRow): Promise<void> {
  if (name === OWNER && role !== "admin") throw refuseField("role", "The owner is always an admin");
  if (role === "admin" && boards) {
    throw refuseField("boards", "An admin sees every board. Choose another role, or leave the boards out");
  }
  const known = new Set((await allBoards(db)).map(({ slug }) => slug));
  const unknown = boards?.find((slug) => !known.has(slug));
  if (unknown) throw refuseField("boards", `There is no board "${unknown}"`);

  for (const table of [people, invitations]) {
    const holder = email && (await db.select().from(table).where(eq(table.email, email)).get());
    if (holder && holder.name !== name) throw refuseField("email", `${holder.name} already has this address`);
  }
}

const asSet = (boards: string[] | null | undefined) => (boards ? [...new Set(boards)].sort() : null);

/** Someone who could be added now. An invitation holds its name and its address, so that accepting it cannot fail. */
export async function newcomer(ctx: DirectoryContext, input: Input<"createPerson">): Promise<PersonRow> {
  const { db, now } = ctx;
  const { name, displayName = name, email = null, role } = input;
  const taken = (message: string) => refuse("conflict", `${message}.`, { errors: [{ field: "name", message }] });
  if (await findPerson(ctx, name)) throw taken(`There is already a person called ${name}`);
  if (await db.$count(invitations, eq(invitations.name, name))) {
    throw taken(`${name} has been invited already. Resend or revoke that invitation`);
  }
  if ((await db.$count(people)) + (await db.$count(invitations)) >= limits.people) {
    throw refuse("conflict", `There are already ${limits.people} people and invitations. Remove one first.`);
  }
  const person = { name, displayName, email, role, boards: asSet(input.boards), createdAt: now };
  await checkPerson(ctx, person);
  return person;
}

export async function createPerson(ctx: DirectoryContext, input: Input<"createPerson">) {
  const person = await newcomer(ctx, input);
  ctx.stage(ctx.db.insert(people).values(person));
  return showPerson(person);
}

export async function updatePerson(ctx: DirectoryContext, input: Input<"updatePerson">) {
  const before = await requirePerson(ctx, input.name);
  const setsBoards = input.boards !== undefined || input.role === "admin";
  const changes = { ...input, ...(setsBoards && { boards: asSet(input.boards) }) };
  const after = { ...before, ...changes };
  await checkPerson(ctx, after);

  ctx.stage(ctx.db.update(people).set(changes).where(eq(people.name, before.name)));
  if (accessOf(after) !== accessOf(before)) ctx.revoked.push(credentialsOf(before.name));
  const isDemoted = before.role === "admin" && after.role !== "admin";
  return { ...showPerson(after), ...(isDemoted ? await stageDeparture(ctx, before.name) : noDeparture) };
}

const accessOf = ({ role, boards, email }: PersonRow) => JSON.stringify([role, boards, email]);

export async function deletePerson(ctx: DirectoryContext, { name }: Input<"deletePerson">) {
  await requirePerson(ctx, name);
  if (name === OWNER) throw refuse("conflict", "The owner cannot be removed.");
  ctx.stage(ctx.db.delete(people).where(eq(people.name, name)));
  ctx.revoked.push(credentialsOf(name));
  return stageDeparture(ctx, name);
}
