import { eq, sql } from "drizzle-orm";
import { type Actor, maySee } from "../protocol/actors.ts";
import { slugify } from "../protocol/fields.ts";
import type { Input } from "../protocol/operations.ts";
import { toPage } from "../protocol/paging.ts";
import { refuse, refuseField } from "../protocol/refusal.ts";
import { iso } from "../protocol/time.ts";
import type { Database, DirectoryContext } from "./context.ts";
import { boards, invitations, people, pingAddresses, tokens } from "./schema.ts";

export const hasBoard = async (db: Database, slug: string) =>
  (await db.select().from(boards).where(eq(boards.slug, slug)).get()) !== undefined;

export const noSuchBoard = (slug: string) => refuse("not-found", `There is no board "${slug}".`);

export const allBoards = (db: Database) => db.select().from(boards).orderBy(boards.slug).all();

export const visibleBoards = async (db: Database, actor: Actor) =>
  (await allBoards(db)).filter(({ slug }) => maySee(actor, slug));

export async function listBoards({ db, actor }: DirectoryContext, input: Input<"listBoards">) {
  const rows = (await visibleBoards(db, actor)).filter(({ slug }) => slug > (input.cursor ?? ""));
  return toPage(
    rows,
    input,
    (board) => board.slug,
    (board) => ({ ...board, createdAt: iso(board.createdAt) }),
  );
}

export async function createBoard(ctx: DirectoryContext, { name, repository, ...input }: Input<"createBoard">) {
  const slug = input.slug ?? slugify(name);
  if (slug === "") throw refuseField("slug", "The name has no Latin letter or digit to make one from, so give one");
  if (await hasBoard(ctx.db, slug)) {
    const errors = [{ field: "slug", message: `"${slug}" is taken` }];
    throw refuse("conflict", `There is already a board "${slug}". Give another slug.`, { errors });
  }
  // Recorded last: a board that is listed has its store, and has heard of the workspace's halt.
  await ctx.call("openBoard", { slug, name, repository, origin: input.origin });
  await Promise.all((["openMonitors", "joinWorkspace", "meetBoard"] as const).map((name) => ctx.call(name, { slug })));
  ctx.stage(ctx.db.insert(boards).values({ slug, name, createdAt: ctx.now }));
  return ctx.call("getBoard", { slug });
}

export async function deleteBoard(ctx: DirectoryContext, { slug }: Input<"deleteBoard">) {
  if (!(await hasBoard(ctx.db, slug))) throw noSuchBoard(slug);
  await ctx.call("leaveWorkspace", { slug });
  await ctx.eraseBoard(slug);
  await ctx.call("forgetBoard", { slug });
  ctx.stage(
    ...[people, invitations].map((table) =>
      ctx.db
        .update(table)
        .set({ boards: sql`(select json_group_array(value) from json_each(${table.boards}) where value <> ${slug})` })
        .where(sql`${slug} in (select value from json_each(${table.boards}))`),
    ),
    ctx.db.delete(tokens).where(eq(tokens.board, slug)),
    ctx.db.delete(pingAddresses).where(eq(pingAddresses.board, slug)),
    ctx.db.delete(boards).where(eq(boards.slug, slug)),
  );
  return null;
}

export async function recordBoardName({ db, stage }: DirectoryContext, { slug, name }: Input<"recordBoardName">) {
  stage(db.update(boards).set({ name }).where(eq(boards.slug, slug)));
  return null;
}
