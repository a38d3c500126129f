import { eq } from "drizzle-orm";
import type { Input } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { MessageRules } from "../../../protocol/senders.ts";
import type { Context } from "../../runtime/context.ts";
import { boards } from "../schema.ts";
import { messageRules } from "./schema.ts";

export type BoardRules = MessageRules & { slug: string };

const untouched: MessageRules = {
  senders: [],
  recipients: [],
  assignee: "programmer",
  status: null,
  topic: "",
  revision: 0,
};

const select = ({ db }: Context) =>
  db
    .select({ slug: boards.slug, rules: messageRules.rules })
    .from(boards)
    .leftJoin(messageRules, eq(messageRules.board, boards.slug));

export const rulesOfAllBoards = (ctx: Context): BoardRules[] =>
  select(ctx)
    .orderBy(boards.slug)
    .all()
    .map(({ slug, rules }) => ({ slug, ...(rules ?? untouched) }));

export function getMessageRules(ctx: Context, { slug }: { slug: string }): MessageRules {
  const board = select(ctx).where(eq(boards.slug, slug)).get();
  if (!board) throw refuse("not-found", `There is no board "${slug}".`);
  return board.rules ?? untouched;
}

export function updateMessageRules(ctx: Context, { slug, ifRevision, ...changes }: Input<"updateMessageRules">) {
  const before = getMessageRules(ctx, { slug });
  if (ifRevision !== undefined && ifRevision !== before.revision) {
    throw refuse("stale-revision", `The message rules are now at revision ${before.revision}. Read them again first.`);
  }
  const { senders, recipients, ...rest } = { ...before, ...changes, revision: before.revision + 1 };
  const rules = { senders: [...new Set(senders)], recipients: [...new Set(recipients)], ...rest };
  ctx.db
    .insert(messageRules)
    .values({ board: slug, rules })
    .onConflictDoUpdate({ target: messageRules.board, set: { rules } })
    .run();
  return rules;
}
