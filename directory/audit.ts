import { and, desc, eq, lt, sql } from "drizzle-orm";
import type { AuditEntry } from "../protocol/access.ts";
import type { Input } from "../protocol/operations.ts";
import { numberInCursor, toPage } from "../protocol/paging.ts";
import { iso } from "../protocol/time.ts";
import type { DirectoryContext } from "./context.ts";
import { auditLog } from "./schema.ts";

export function stageAudit({ db, stage }: DirectoryContext, entry: AuditEntry): void {
  stage(
    db
      .insert(auditLog)
      .values({ ...entry, at: Date.parse(entry.at) })
      .onConflictDoNothing(),
  );
}

export async function recordAudit(ctx: DirectoryContext, entry: AuditEntry) {
  stageAudit(ctx, entry);
  return null;
}

export async function listAudit({ db }: DirectoryContext, input: Input<"listAudit">) {
  const { actor, board, operation, cursor, limit } = input;
  const rows = await db
    .select()
    .from(auditLog)
    .where(
      and(
        actor ? sql`${auditLog.actor} ->> 'name' = ${actor} collate nocase` : undefined,
        operation ? sql`${auditLog.operation} = ${operation} collate nocase` : undefined,
        board ? eq(auditLog.board, board) : undefined,
        cursor === undefined ? undefined : lt(auditLog.seq, numberInCursor(cursor)),
      ),
    )
    .orderBy(desc(auditLog.seq))
    .limit(limit + 1);
  return toPage(
    rows,
    input,
    (row) => row.seq,
    ({ seq: _, at, ...entry }) => ({ ...entry, at: iso(at) }),
  );
}
