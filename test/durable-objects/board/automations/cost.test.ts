import { runInDurableObject } from "cloudflare:test";
import { expect, test } from "vitest";
import { settle } from "../../../support/alerting.ts";
import { boardWith, inColumn, move, rule, run, say } from "../../../support/automations.ts";
import { passSeconds, spyOnSql } from "../../../support/workerd.ts";

const conditions = [
  { type: "ticketCountInColumn", columns: ["Backlog"], sameAssignee: true, value: 1 },
  { type: "ticketCountInColumn", operator: "<" },
  { type: "allSubTicketsInStatus" },
  { type: "ticketAge", hours: 1000 },
  { type: "textMatches", pattern: "never" },
];
const triggers = [
  inColumn("Review"),
  { type: "statusChange" },
  { type: "subTicketStatus" },
  { type: "ticketCommentAdded" },
];
const automations = [
  ...Array.from({ length: 198 }, (_, index) => ({
    ...rule(`rule-${index}`, triggers[index % 4], say("Hello")),
    conditions: [conditions[index % 5]],
  })),
  rule(
    "file",
    { type: "statusChange", to: "Review" },
    { type: "createTicket", title: "Unique", status: "Backlog" },
    run("reviewer"),
  ),
  rule("idle", { type: "boardIdle" }),
];

/** Copies the one ticket in Todo with its waiting job, and puts as many again in Backlog. */
const multiply = (count) => `
  with recursive n(i) as (select 1 union all select i + 1 from n where i < ${count})
  insert into tickets (title, description, column_id, position, priority, assignee, labels, created_by, created_at, updated_at, revision)
  select 'Ticket ' || i, description, iif(i % 2, column_id, 1), position + i, priority, assignee, labels, created_by, created_at, updated_at, 1
  from n, tickets where id = 1;
  insert into jobs (kind, ticket_id, agent, state, cause_key, cause, premise, rank, position, ready_since, next_attempt_at, created_at)
  select kind, tickets.id, agent, state, tickets.id, cause, premise, rank, tickets.position, ready_since, next_attempt_at, jobs.created_at
  from tickets, jobs where jobs.id = 1 and tickets.id > 1 and column_id <> 1`;

async function rowsReadByAnEdit(ticketCount) {
  const board = await boardWith(automations);
  expect((await board.getAutomations()).automations.length).toBeGreaterThanOrEqual(200);
  await board.todo();
  await runInDurableObject(board.object(), (_, { storage }) => void storage.sql.exec(multiply(ticketCount)));
  passSeconds(1);
  await settle(board);

  const exec = await runInDurableObject(board.object(), (_, { storage }) => spyOnSql(storage.sql));
  await board.updateTicket({ id: 2, status: "Review", title: "Edited" });
  passSeconds(2);
  await board.getTicket({ id: 2 });
  const rows = await runInDurableObject(board.object(), () =>
    exec.mock.results.reduce((sum, { value }) => sum + value.rowsRead, 0),
  );
  exec.mockRestore();
  expect((await board.firingsOf("file")).length).toBe(1);
  return rows;
}

test("with 200 automations, an edit reads as many rows among 10,000 tickets as among 500", async () => {
  const few = await rowsReadByAnEdit(500);
  expect(few).toBeGreaterThan(100);
  expect(await rowsReadByAnEdit(10_000)).toBe(few);
});

test("a board with nothing due sets no alarm, though tickets wait for a count", async () => {
  const pull = {
    ...rule("pull", { ...inColumn("Backlog"), seconds: 30 }, move("InProgress")),
    conditions: [{ type: "ticketCountInColumn" }],
  };
  const board = await boardWith([pull, rule("commits", { type: "gitCommit", pollSeconds: 60 }, run("reviewer"))]);
  for (const title of ["First", "Second"]) await board.createTicket({ title });
  passSeconds(60);
  await settle(board);
  expect(await board.statusOf({ id: 2 })).toBe("Backlog");
  expect(await runInDurableObject(board.object(), (_, { storage }) => storage.getAlarm())).toBeNull();
});
