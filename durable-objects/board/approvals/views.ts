import { and, desc, eq, lt } from "drizzle-orm";
import type { Approval } from "../../../protocol/approvals.ts";
import { openQuestionsIn } from "../../../protocol/open-questions.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { numberInCursor, toPage } from "../../../protocol/paging.ts";
import { iso, isoOrNull } from "../../../protocol/time.ts";
import { countRows } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { readSettings } from "../settings/settings.ts";
import { isPending } from "./approvals.ts";
import { type ApprovalRow, approvals } from "./schema.ts";

export function showApproval(ctx: BoardContext, approval: ApprovalRow): Approval {
  const { kind, key, createdAt, expiresAt, endedAt, ...fields } = approval;
  const times = { createdAt: iso(createdAt), expiresAt: iso(expiresAt), endedAt: isoOrNull(endedAt) };
  const document = approval.document && { ...approval.document, openQuestions: openQuestionsIn(approval.content) };
  return { ...fields, board: readSettings(ctx).slug, subject: { kind, key }, document, ...times };
}

export function listApprovals(ctx: BoardContext, input: Input<"listApprovals">): Reply<"listApprovals"> {
  const { state, ticketId, cursor, limit } = input;
  const rows = ctx.db
    .select()
    .from(approvals)
    .where(
      and(
        state && (state === "pending" ? isPending : eq(approvals.state, state)),
        ticketId ? eq(approvals.ticketId, ticketId) : undefined,
        cursor === undefined ? undefined : lt(approvals.id, numberInCursor(cursor)),
      ),
    )
    .orderBy(desc(approvals.id))
    .limit(limit + 1)
    .all();
  return toPage(
    rows,
    input,
    (row) => row.id,
    (row) => showApproval(ctx, row),
  );
}

export const countPending = ({ db }: BoardContext) => countRows(db, approvals, isPending);
