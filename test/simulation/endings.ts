/** What must come about once the faults have ended. */
import { DAY, HOUR, MINUTE } from "../../protocol/time.ts";
import { clearTheWay } from "./actors/people.ts";
import type { Project } from "./actors/set-up.ts";
import { untoldTroubles } from "./judges/alerts.ts";
import { slugs, type World } from "./world.ts";

/** An alert that no channel took comes round again with its reminder, after four hours. */
const PATIENCE_MS = 6 * HOUR;

const unfinished = Object.entries({
  job: "select id from jobs where ended_at is null",
  firing: "select id from firings where wait_key not null",
  "merge of change": "select id from changes where state in ('merging', 'reverting')",
  "review of change": `
    select changes.id from changes join tickets on tickets.id = ticket_id join columns on columns.id = column_id
    where state = 'open' and role = 'review' and not is_handed_over`,
});

async function awaitNone({ fate }: World, promise: string, list: () => string[], meanwhile = async () => {}) {
  const deadline = fate.clock.now + PATIENCE_MS;
  for (let round = 0; list().length > 0 && fate.clock.now < deadline; round++) {
    if (round % 10 === 0) await meanwhile();
    await fate.clock.sleep(2 * MINUTE);
  }
  fate.require(list().length === 0, promise, list());
}

/** People and runners leave for a day. Whatever still waits by then must have been put to a person. */
export async function walkAway(world: World, projects: Project[]): Promise<void> {
  const { clock } = world.fate;
  world.areRunnersAway = true;
  await clock.sleep(10 * MINUTE);
  clock.now += DAY;

  const waitsUnseen = (slug: string) =>
    world.board(slug).query(`select 1 from jobs where ended_at is null
      and not exists (select 1 from problems where key like 'waiting:%' or key like 'brake:%')`).length > 0;
  await awaitNone(world, "a person is told of work that waits", () => [
    ...slugs.filter(waitsUnseen),
    ...untoldTroubles(world, projects),
  ]);
  world.fate.count("day with nobody there");
  world.areRunnersAway = false;
}

export async function heal(world: World, projects: Project[]): Promise<void> {
  const work = () =>
    slugs.flatMap((slug) =>
      unfinished.flatMap(([what, sql]) =>
        world
          .board(slug)
          .query(sql)
          .map(({ id }) => `${what} ${id} on ${slug}`),
      ),
    );
  const mail = () =>
    Object.entries(world.hosts).flatMap(([address, { sqlite }]) =>
      sqlite
        .query("select operation from outbox union all select operation from dead_letters")
        .map(({ operation }) => `${operation} from ${address}`),
    );
  const help = async () => void (await Promise.all(projects.map((project) => clearTheWay(world, project))));

  // Before anyone puts things right, which would end the troubles that are still to be told.
  await awaitNone(world, "no alert is lost", () => untoldTroubles(world, projects));
  await help();
  await awaitNone(world, "all work finishes once everything is healed", work, help);
  await awaitNone(world, "no alert is lost", () => [...mail(), ...untoldTroubles(world, projects)]);
}
