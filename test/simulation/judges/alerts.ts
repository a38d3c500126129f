/** No alert is lost: not on its way to `Alerts`, not inside it, and not on its way to a person. */
import type { Project } from "../actors/set-up.ts";
import type { Row } from "../platform/sqlite.ts";
import type { World } from "../world.ts";

export function createOutboxJudge({ fate, hosts, witness, directory }: World, address: string): () => void {
  const { query } = hosts[address].sqlite;
  let before: Row[] = [];

  function hasArrived({ key, operation, destination, auditId }: Row): boolean {
    if (operation === "recordAudit") return directory.query("select 1 from audit_log where id = ?", auditId).length > 0;
    return destination === "directory" || witness.answers.get(key)?.ok === true;
  }

  return () => {
    const waiting = query("select key, operation, destination, input ->> 'id' as auditId from outbox");
    const keys = new Set(waiting.map(({ key }) => key));
    const lost = before.filter((message) => !keys.has(message.key) && !hasArrived(message));
    fate.require(lost.length === 0, "a message leaves its outbox only when its receiver has it", { address, lost });
    before = waiting;
  };
}

export function judgeAlerts({ fate, hosts, witness, channels }: World): void {
  const open = hosts.alerts.sqlite.query("select id, notified_at as notifiedAt from alerts where resolved_at is null");
  const ids = new Set(open.map(({ id }) => id));
  const dropped = [...witness.standingAlerts].filter((id) => !ids.has(id));
  fate.require(dropped.length === 0, "an alert stays open until its sender ends it", dropped);

  const unheard = open.filter(({ id, notifiedAt }) => notifiedAt !== null && !channels.hasHeardOf(id));
  fate.require(unheard.length === 0, "an alert counts as told only when a channel has it", unheard);
}

/** What is wrong now, by the word of senders, boards and silent cron jobs, and is not known to be so at any channel. */
export function untoldTroubles(world: World, projects: Project[]): string[] {
  const { hosts, witness, channels } = world;
  const isKnown = (slug: string, key: string) =>
    hosts.alerts.sqlite
      .query("select id from alerts where board = ? and key = ? and resolved_at is null", slug, key)
      .some(({ id }) => channels.isKnownToFire(id));

  const untold = [...witness.standingAlerts].filter((id) => !channels.isKnownToFire(id)).map((id) => `alert ${id}`);
  for (const { slug, heartbeat } of projects) {
    // The failures of triage share one alert.
    const problems = world.board(slug).query(`select key from problems where severity <> 'info'
      and not exists (select 1 from triages where triages.ticket_id = problems.ticket_id)`);
    const keys = [`monitor:${heartbeat.id}`, ...problems.map(({ key }) => key)];
    untold.push(...keys.filter((key) => !isKnown(slug, key)).map((key) => `${key} on ${slug}`));
  }
  return untold;
}
