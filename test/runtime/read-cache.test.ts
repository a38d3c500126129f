import { readdirSync, readFileSync } from "node:fs";
import { DatabaseSync } from "node:sqlite";
import { and, asc, count, desc, eq, inArray, isNull, sql } from "drizzle-orm";
import { drizzle } from "drizzle-orm/durable-sqlite";
import * as fc from "fast-check";
import { expect, test } from "vitest";
import { columns, comments, tickets } from "../../durable-objects/board/tickets/schema.ts";
import { drizzleOn } from "../../durable-objects/runtime/dialect.ts";
import { given } from "../../durable-objects/runtime/prepared.ts";
import { cacheReads } from "../../durable-objects/runtime/read-cache.ts";

const folder = new URL("../../migrations/board/", import.meta.url);
const files = readdirSync(folder).filter((name) => name.endsWith(".sql"));
const migrations = Object.fromEntries(files.sort().map((name) => [name, readFileSync(new URL(name, folder), "utf8")]));

/** A board's tables, as an object sees them and as plain drizzle does. */
function openBoard() {
  const database = new DatabaseSync(":memory:", { returnArrays: true });
  database.exec(Object.values(migrations).join("\n"));
  const executed: string[] = [];
  function exec(statement, ...values) {
    executed.push(statement);
    const rows = database.prepare(statement).all(...values);
    return { raw: () => rows.values() };
  }
  function transactionSync(work) {
    database.exec("savepoint work");
    try {
      return work();
    } catch (error) {
      database.exec("rollback to work");
      throw error;
    } finally {
      database.exec("release work");
    }
  }
  const storage = { sql: { exec }, transactionSync };
  const db = drizzleOn(cacheReads(storage, { migrations }));
  db.insert(columns)
    .values([1, 2].map((id) => ({ id, name: `Column ${id}`, color: "gray", position: id })))
    .run();
  return { db, storage, executed, plain: drizzle({ sql: { exec } }, { casing: "snake_case" }) };
}

const author = { kind: "person", name: "owner" };
const ticket = { title: "apple", description: "", columnId: 1, position: 1, priority: "normal", labels: ["bug"] };
const made = { createdBy: author, createdAt: 0, updatedAt: 0, revision: 1 };
const comment = { body: "", author, mentions: [], note: false, createdAt: 0 };

const reads = [
  (db) => db.select().from(columns).orderBy(asc(columns.position)),
  (db) =>
    db
      .select()
      .from(tickets)
      .where(inArray(tickets.id, [1, 2]))
      .orderBy(desc(tickets.id))
      .limit(1),
  (db) =>
    db
      .select()
      .from(tickets)
      .where(and(eq(tickets.id, 3), isNull(tickets.assignee)))
      .limit(-1),
  (db) => db.select({ total: count() }).from(comments),
  (db) => db.select().from(tickets).innerJoin(columns, eq(columns.id, tickets.columnId)).limit(2).offset(1),
  (db) => db.select({ id: sql`rowid` }).from(sql`ticket_search`).where(sql`ticket_search match ${"pear"}`),
];

const writes = {
  add: ({ db }, id) =>
    db
      .insert(tickets)
      .values({ id, ...ticket, ...made })
      .onConflictDoNothing()
      .run(),
  move: ({ db }, id) => db.update(tickets).set({ columnId: 2 }).where(eq(tickets.id, id)).run(),
  reword: ({ db }, id) => db.update(tickets).set({ title: "pear" }).where(eq(tickets.id, id)).run(),
  remove: ({ db }, id) => db.delete(tickets).where(eq(tickets.id, id)).run(),
  comment(board, id) {
    writes.add(board, id);
    board.db
      .insert(comments)
      .values({ ticketId: id, ...comment })
      .run();
  },
  bypass: ({ storage }, id) => storage.sql.exec("UPDATE tickets SET assignee = 'owner' WHERE id = ?", id),
  rollBack(board, id) {
    function work() {
      writes.comment(board, id);
      for (const read of reads) read(board.db).all();
      throw new Error("Refused");
    }
    expect(() => board.db.transaction(work)).toThrow("Refused");
  },
};

test("a read gives what plain drizzle does, through triggers, cascades, rollbacks and writes that bypass drizzle", async () => {
  const step = fc.tuple(fc.constantFrom(...Object.keys(writes)), fc.integer({ min: 1, max: 3 }));
  const property = fc.property(fc.array(step, { minLength: 30, maxLength: 40 }), (steps) => {
    const board = openBoard();
    for (const [name, id] of steps) {
      writes[name](board, id);
      for (const read of reads) expect(read(board.db).all()).toEqual(read(board.plain).all());
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

test("a repeated read asks SQLite once, until its own table is written, and its readers share no object", () => {
  const board = openBoard();
  writes.add(board, 1);
  const byId = board.db
    .select()
    .from(tickets)
    .where(eq(tickets.id, given("id")))
    .prepare();
  const timesAsked = () => board.executed.filter((statement) => statement.startsWith("select")).length;

  byId.get({ id: 1 }).labels.push("mine");
  board.db
    .insert(comments)
    .values({ ticketId: 1, ...comment })
    .run();
  expect(byId.get({ id: 1 }).labels).toEqual(["bug"]);
  expect(timesAsked()).toBe(1);

  writes.move(board, 1);
  expect(byId.get({ id: 1 }).columnId).toBe(2);
  expect(timesAsked()).toBe(2);
});
