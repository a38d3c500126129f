import { readdir } from "node:fs/promises";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import type { ControlPlane } from "../support/control-plane.ts";

/** Odd tickets wait in Todo with a job, and even ones are spread over Backlog, Blocked and Review. */
const copies = (count: number) => `
  with recursive n(i) as (select 2 union all select i + 1 from n where i < ${count})
  insert into tickets (title, description, column_id, position, priority, assignee, labels, created_by, created_at, updated_at, revision)
  select 'Chore ' || i || '.', description,
    (select id from columns where role = case when i % 2 then 'todo' when i % 6 = 0 then 'blocked' when i % 6 = 4 then 'review' else 'backlog' end),
    i, priority, assignee, labels, created_by, created_at, updated_at, 1
  from n, tickets where id = 1;
  insert into jobs (kind, ticket_id, agent, state, cause_key, cause, premise, rank, position, ready_since, next_attempt_at, created_at)
  select kind, tickets.id, agent, state, tickets.id, cause, premise, rank, tickets.position, ready_since, next_attempt_at, jobs.created_at
  from tickets, jobs where jobs.id = 1 and tickets.id > 1 and tickets.id % 2`;

/** Written into the board's file while the control plane is down, since so many requests would take minutes. */
export async function fillBigBoard(plane: ControlPlane, count: number): Promise<string> {
  const { slug } = await plane.api.createBoard({ name: `Big ${count}` });
  await plane.api.createTicket({ slug, title: "Chore 1.", status: "Todo", assignee: "programmer", labels: ["chore"] });
  await plane.restart(async () => {
    const files = await readdir(plane.dataFolder, { recursive: true });
    for (const file of files.filter((name) => /Board\/\w{64}\.sqlite$/.test(name))) {
      const db = new DatabaseSync(join(plane.dataFolder, file));
      const isUnfilled = db.prepare(
        "select 1 from tickets where title = 'Chore 1.' and (select count(*) from tickets) = 1",
      );
      if (isUnfilled.get()) db.exec(copies(count));
      db.close();
    }
  });
  return slug;
}
