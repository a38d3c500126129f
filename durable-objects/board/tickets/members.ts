import { eq } from "drizzle-orm";
import { OWNER, requireAccess } from "../../../protocol/actors.ts";
import { crew } from "../../../protocol/crew.ts";
import { limits } from "../../../protocol/limits.ts";
import { defaultProfile, type Member, type Profile } from "../../../protocol/members.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuse, refuseField } from "../../../protocol/refusal.ts";
import { rowsBy } from "../../runtime/prepared.ts";
import type { BoardContext } from "../context.ts";
import { appendEvent } from "../events/events.ts";
import { members } from "./schema.ts";

function show(row: typeof members.$inferSelect): Member {
  return { ...row, profile: row.kind === "agent" ? { ...defaultProfile, ...row.profile } : null };
}

export function createDefaultMembers({ db }: BoardContext): void {
  const agents = Object.entries(crew).map(([name, agent]) => ({ name, kind: "agent" as const, ...agent }));
  db.insert(members)
    .values([{ name: OWNER, displayName: "Owner", kind: "person" }, ...agents])
    .run();
}

export const allMembers = ({ db }: BoardContext) => db.select().from(members).orderBy(members.name).all().map(show);

const byName = rowsBy(members, members.name);

export function findMember(ctx: BoardContext, name: string): Member | undefined {
  const [row] = byName(ctx, name);
  return row && show(row);
}

export const isAgent = (ctx: BoardContext, name: string | null): name is string =>
  name !== null && findMember(ctx, name)?.kind === "agent";

export const profileOf = (ctx: BoardContext, agent: string | null): Profile =>
  findMember(ctx, agent ?? "")?.profile ?? defaultProfile;

export const noSuchMember = (all: Member[], name: string) =>
  `There is no member "${name}". Use one of ${all.map((member) => member.name).join(", ")}`;

export function requireMember(ctx: BoardContext, name: string): Member {
  const member = findMember(ctx, name);
  if (!member) throw refuse("not-found", `${noSuchMember(allMembers(ctx), name)}.`);
  return member;
}

export function createMember(
  ctx: BoardContext,
  { name, displayName, kind, profile }: Omit<Input<"createMember">, "slug">,
): Member {
  if (findMember(ctx, name)) throw refuse("conflict", `This board already has a member called ${name}.`);
  if (allMembers(ctx).length >= limits.membersPerBoard) {
    throw refuseField("name", `A board has at most ${limits.membersPerBoard} members. Remove one first`);
  }
  const row = { name, displayName: displayName ?? name, kind, profile: kind === "agent" ? defaultProfile : null };
  ctx.db.insert(members).values(row).run();
  return change(ctx, show(row), { profile });
}

export const updateMember = (ctx: BoardContext, input: Input<"updateMember">) =>
  change(ctx, requireMember(ctx, input.name), input);

function change(ctx: BoardContext, member: Member, changes: Omit<Input<"updateMember">, "slug" | "name">): Member {
  if (changes.profile && !member.profile) throw refuseField("profile", "Only an agent has a profile");
  const granted = changes.profile?.boards?.filter((slug) => !member.profile?.boards.includes(slug));
  for (const slug of granted ?? []) requireAccess(ctx.actor, slug);
  const changed = {
    displayName: changes.displayName ?? member.displayName,
    profile: member.profile && { ...member.profile, ...changes.profile },
  };
  ctx.db.update(members).set(changed).where(eq(members.name, member.name)).run();
  appendEvent(ctx, "board.changed", null, { what: "members" });
  return { ...member, ...changed };
}

export function forgetOtherBoard(ctx: BoardContext, { other }: Input<"forgetOtherBoard">): null {
  for (const member of allMembers(ctx)) {
    const boards = member.profile?.boards ?? [];
    if (boards.includes(other)) change(ctx, member, { profile: { boards: boards.filter((slug) => slug !== other) } });
  }
  return null;
}

export function dropMember(ctx: BoardContext, name: string): void {
  requireMember(ctx, name);
  if (name === OWNER) throw refuse("conflict", "The owner belongs to every board.");
  ctx.db.delete(members).where(eq(members.name, name)).run();
  appendEvent(ctx, "member.removed", null, { name });
  appendEvent(ctx, "board.changed", null, { what: "members" });
}
