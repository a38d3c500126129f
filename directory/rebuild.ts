/** The directory's rows that only repeat what an object knows: the list of boards, and their ping addresses. */

import { inBatches } from "../protocol/batches.ts";
import type { BoardEntry } from "../protocol/boards.ts";
import { allBoards } from "./boards.ts";
import { openDatabase } from "./context.ts";
import { pingAddresses } from "./schema.ts";

export type Original = BoardEntry & { pingHashes: string[] };
type Copies = Awaited<ReturnType<typeof readCopies>>;

export async function readCopies(database: D1Database) {
  const db = openDatabase(database);
  return { boards: await allBoards(db), pingAddresses: await db.select().from(pingAddresses).all() };
}

/**
 * In one transaction, and only where they differ. The copies must have been read before the originals, so that a
 * heartbeat which is made meanwhile is not taken for one that is gone.
 */
export async function correctCopies(database: D1Database, copies: Copies, originals: Original[]): Promise<number> {
  const boards = originals.map(({ slug, name, createdAt }) => ({ slug, name, createdAt: Date.parse(createdAt) }));
  const wrongBoards = without(boards, copies.boards, ({ slug, name }) => `${slug} ${name}`);
  const addresses = originals.flatMap(({ slug, pingHashes }) => pingHashes.map((hash) => ({ hash, board: slug })));
  const stale = without(copies.pingAddresses, addresses, ({ hash, board }) => `${hash} ${board}`);
  const kept = without(copies.pingAddresses, stale, ({ hash }) => hash);
  const missing = without(addresses, kept, ({ hash }) => hash);

  const withEach = (rows: object[], query: string) =>
    [...inBatches(rows)].map((batch) => database.prepare(query).bind(JSON.stringify(batch)));
  const statements = [
    ...withEach(
      wrongBoards,
      `insert into boards (slug, name, created_at) select value ->> 'slug', value ->> 'name', value ->> 'createdAt'
        from json_each(?) where true on conflict do update set name = excluded.name`,
    ),
    ...withEach(stale, "delete from ping_addresses where hash in (select value ->> 'hash' from json_each(?))"),
    ...withEach(
      missing,
      "insert or ignore into ping_addresses (hash, board) select value ->> 'hash', value ->> 'board' from json_each(?)",
    ),
  ];
  if (statements.length > 0) await database.batch(statements);
  return wrongBoards.length + new Set([...stale, ...missing].map(({ hash }) => hash)).size;
}

function without<Row>(rows: Row[], others: Row[], keyOf: (row: Row) => string): Row[] {
  const keys = new Set(others.map(keyOf));
  return rows.filter((row) => !keys.has(keyOf(row)));
}
