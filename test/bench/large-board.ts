import { type Figure, interleave, percentile, rounded, timed } from "./figure.ts";
import { startFloor } from "./floor.ts";
import { productOn, runnerOn, type Side, ticket } from "./side.ts";
import { startWrapped } from "./wrapped.ts";

/** Copies the first ticket, with its events, into Backlog, Todo and Done by turns. Each one in Todo gets its waiting job. */
const multiply = (count: number) => `
  with recursive n(i) as (select 1 union all select i + 1 from n where i < ${count - 1})
  insert into tickets (title, description, column_id, position, priority, assignee, labels, created_by, created_at, updated_at, revision)
  select 'Ticket ' || i, description, (select id from columns where role = case i % 3 when 0 then 'todo' when 1 then 'backlog' else 'done' end),
    position + i, priority, assignee, labels, created_by, created_at, updated_at, 1
  from n, tickets where id = 1;
  insert into events (type, at, actor, ticket_id, data)
  select type, at, actor, tickets.id, data from tickets, events where ticket_id = 1 and tickets.id > 1;
  insert into jobs (kind, ticket_id, agent, state, cause_key, cause, premise, rank, position, ready_since, next_attempt_at, created_at)
  select kind, tickets.id, agent, state, tickets.id, cause, premise, rank, tickets.position, ready_since, next_attempt_at, jobs.created_at
  from tickets, jobs where jobs.id = 1 and tickets.id > 1 and column_id = (select id from columns where role = 'todo')`;

type CountRows = (slug: string, script?: string) => Promise<number>;

async function openBoard(side: Side, size: number, countRows: CountRows) {
  const slug = `of-${size}`;
  const { claim, complete } = await runnerOn(side, slug);
  await side.api.createTicket({ slug, ...ticket, status: "Todo" });
  await countRows(slug, multiply(size));

  async function cost<Value>(request: () => Promise<Value>) {
    await countRows(slug);
    return { ...(await timed(request)), rows: await countRows(slug) };
  }
  return async function sample(round: number) {
    const claimed = await cost(claim);
    await complete(claimed.value);
    return {
      claim: claimed,
      "board page": await cost(() => side.api.getKanban({ slug })),
      "ticket edit": await cost(() => side.api.updateTicket({ slug, id: 900, title: `Edit ${round}` })),
    };
  };
}

export const largeBoard: Figure = {
  target: "among 100,000 tickets, a request takes at most 1.5 times as long as among 1,000, and reads no more rows",
  start: () => startWrapped("workers/counting.js"),

  async measure(plane) {
    await using floor = await startFloor();
    const product = await productOn(plane);
    const countRows: CountRows = (slug, body) =>
      fetch(`${plane.url}/api/rows-read/${slug}`, { method: "POST", body }).then((response) => response.json());
    const samples = await interleave(
      { warmUp: 60, rounds: 100 },
      {
        few: await openBoard(product, 1000, countRows),
        many: await openBoard(product, 100_000, countRows),
        floor: await openBoard(floor, 1, async () => 0),
      },
    );

    const rows = {};
    let holds = true;
    for (const request of Object.keys(samples.few[0])) {
      const median = (side: keyof typeof samples, unit: "ms" | "rows") =>
        percentile(
          samples[side].map((sample) => sample[request][unit]),
          0.5,
        );
      const ratio = median("many", "ms") / median("few", "ms");
      holds &&= ratio <= 1.5 && median("many", "rows") <= median("few", "rows");
      rows[request] = {
        "1,000, ms": rounded(median("few", "ms")),
        "100,000, ms": rounded(median("many", "ms")),
        "×": rounded(ratio),
        "floor, ms": rounded(median("floor", "ms")),
        "1,000, rows read": median("few", "rows"),
        "100,000, rows read": median("many", "rows"),
      };
    }
    return { rows, holds };
  },
};
