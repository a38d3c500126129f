/** Comments and activity go straight into their tables, under their own authors and times, so that nothing reacts to them. */
import { sql } from "drizzle-orm";
import type { EventData } from "../../../protocol/events.ts";
import type { EntryRecord } from "../../../protocol/imports.ts";
import { lastIdUsed } from "../../runtime/sql.ts";
import type { BoardContext } from "../context.ts";
import { events } from "../events/schema.ts";
import { comments } from "../tickets/schema.ts";

/** `ticketId` is the number here. */
export type Entry = EntryRecord & { isNote: boolean };

type Imported<Type extends keyof EventData> = { type: Type; data: EventData[Type] };

export function writeHistory({ db }: BoardContext, entries: Entry[]): void {
  let commentId = lastIdUsed(db, comments);
  const rows = entries.map(({ kind, ticketId, author, createdAt, text, isNote }) => {
    const event: Imported<"comment.imported"> | Imported<"activity.imported"> =
      kind === "comment"
        ? { type: "comment.imported", data: { commentId: ++commentId } }
        : { type: "activity.imported", data: { text } };
    return { ...event, ticketId, author, at: Date.parse(createdAt), ...(kind === "comment" && { text, isNote }) };
  });

  // One statement each: the search index is written once for each statement, and there may be only 100 parameters.
  const each = sql`json_each(${JSON.stringify(rows)})`;
  db.run(sql`insert into ${comments} (id, ticket_id, body, author, mentions, note, created_at)
    select value ->> '$.data.commentId', value ->> 'ticketId', value ->> 'text', value -> 'author', '[]',
      value ->> 'isNote', value ->> 'at'
    from ${each} where value ->> 'type' = 'comment.imported'`);
  db.run(sql`insert into ${events} (type, at, actor, ticket_id, data)
    select value ->> 'type', value ->> 'at', value -> 'author', value ->> 'ticketId', value -> 'data' from ${each}`);
}
