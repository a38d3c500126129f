/** What must hold of a board's tables after every step. It reads only open rows and new events, never the history. */
import { DAY, SECOND } from "../../../protocol/time.ts";
import { STUCK_SECONDS } from "../actors/set-up.ts";
import { sightingIn } from "../coverage.ts";
import type { Row } from "../platform/sqlite.ts";
import type { World } from "../world.ts";

/** While an errand is under way, the alarm may stand at the time when the errand would be given up for lost. */
const ALARM_SLACK_MS = 45 * SECOND;

/** Each finds the rows that break its promise. */
const promises = Object.entries({
  "a job is running exactly when it has one live run, which has its fence": `
    with live as materialized (select job_id, fence from runs where ended_at is null),
      running as materialized (select id, fence from jobs where ended_at is null and state = 'running')
    select * from (select * from live except select * from running) union all
    select * from (select * from running except select * from live) union all
    select job_id, null from live group by job_id having count(*) > 1`,
  "a ticket has at most one live run": `
    select ticket_id from runs indexed by live_runs where ended_at is null and ticket_id not null
    group by ticket_id having count(*) > 1`,
  "an open firing waits for an open job, a pending approval, or a brake that a person has been told of": `
    select id from firings where wait_key not null and wait_key not in (
      select 'job:' || id from jobs where ended_at is null
      union all select 'approval:' || key from approvals where ended_at is null
    ) and not (state = 'held' and exists (select 1 from problems where key = 'brake:depth'))`,
  "one merge at a time": "select 1 from changes where state = 'merging' group by state having count(*) > 1",
  "a change that is being merged or reverted has a job or a visit to GitHub that does it": `
    select id from changes where state in ('merging', 'reverting') and id not in (
      select input ->> '$.about.changeId' from jobs where ended_at is null and kind = 'merge'
      union all select change_id from github_pulls)`,
  "a change in Review has a job or a deadline, or waits in line or behind a halt, or a person has been told of it": `
    select changes.id from changes cross join tickets on tickets.id = ticket_id join columns on columns.id = column_id
    where state = 'open' and role = 'review' and due_at is null and not is_handed_over
      and ticket_id not in (select ticket_id from jobs where ended_at is null and ticket_id not null)
      and not exists (select 1 from problems where key = 'change-stuck:' || changes.id)
      and not exists (select 1 from changes where state in ('merging', 'reverting'))
      and not exists (select 1 from halts where source <> 'usage-limit')
      and not exists (select 1 from changes where due_at not null)
      and not exists (select 1 from jobs where ended_at is null and kind = 'check')`,
});

export function createBoardJudge(world: World, slug: string): () => void {
  const { fate, witness } = world;
  const host = world.hosts[`board/${slug}`];
  const { query } = host.sqlite;
  const { leases } = witness.boards[slug];
  let judgedSeq = 0;

  function judgeDeadlines(): void {
    const { now } = fate.clock;
    const [found] = query(`select
      (select count(*) from jobs where ended_at is null and state = 'ready') as waiting,
      (select due_at from queue_watch) as lookAt,
      (select min(expires_at) from runs where ended_at is null) as leaseEndsAt,
      (select count(*) from runs where ended_at is null and agent not null) as agents`);
    const { waiting, lookAt, leaseEndsAt, agents } = found;
    const isKept = (deadline: number) =>
      host.isRinging || (host.alarmAt !== null && host.alarmAt <= Math.max(deadline, now) + ALARM_SLACK_MS);
    const isWatched = lookAt !== null && lookAt <= now + STUCK_SECONDS * SECOND && isKept(lookAt);

    const about = { slug, now, alarmAt: host.alarmAt, ...found };
    fate.require(waiting === 0 || isWatched, "every waiting job has a deadline", about);
    fate.require(leaseEndsAt === null || isKept(leaseEndsAt), "every lease has an alarm for its end", about);
    fate.require(agents <= leases.policy.maxConcurrentRuns, "no more runs are live than the policy allows", about);
  }

  function judgeSpend(): void {
    const day = Math.floor(fate.clock.now / DAY);
    const [{ usd = 0 } = {}] = query("select spent_usd as usd from days where day = ?", day);
    const seenUsd = leases.spentUsdOnDay.get(day) ?? 0;
    fate.require(Math.abs(usd - seenUsd) < 1e-5, "a day's spend is what its runs reported or reserved", {
      usd,
      seenUsd,
    });
  }

  function judgeFailure(jobId: number, news: Row[]): void {
    const [job] = query(
      "select jobs.ticket_id as ticketId, start_seq as startSeq from jobs join runs on runs.id = last_run_id where jobs.id = ?",
      jobId,
    );
    const comments = news.filter(({ type, causeSeq }) => type === "comment.added" && causeSeq === job.startSeq);
    const subject = job.ticketId === null ? "%" : `job-failed:ticket-${job.ticketId}`;
    const isRaised =
      news.some(({ type }) => type === "problem.raised") ||
      query("select 1 from problems where key like ?", subject).length > 0;
    const isOnce = comments.filter(({ by }) => by === "system").length === (job.ticketId === null ? 0 : 1);
    fate.require(isRaised && isOnce, "every failed job has exactly one escalation", { slug, jobId });
  }

  function judgeNews(): void {
    const news = query(
      `select seq, type, data, cause_seq as causeSeq, actor ->> 'kind' as "by" from events where seq > ? order by seq`,
      judgedSeq,
    );
    judgedSeq = news.at(-1)?.seq ?? judgedSeq;
    for (const event of news) {
      const data = JSON.parse(event.data);
      const sighting = sightingIn(slug, event.type, data);
      if (sighting) fate.count(sighting);
      if (event.type === "job.ended" && data.state === "failed") judgeFailure(data.jobId, news);
      if (event.type !== "change.merged" && event.type !== "change.reverted") continue;

      const [{ head }] = query("select head from changes where id = ?", data.changeId);
      const done = world.repositories[slug][event.type === "change.merged" ? "merges" : "reverts"];
      fate.require(done.has(head), "what the board calls merged or reverted is so in the repository", { slug, event });
    }
  }

  /** The copy may lag, but only while word of it is on its way. */
  function judgeHalt(): void {
    const onItsWay = world.hosts.workspace.sqlite.query("select 1 from outbox where destination = ?", `board/${slug}`);
    const isHalted = query("select 1 from halts where source = 'workspace'").length > 0;
    fate.require(
      onItsWay.length > 0 || isHalted === witness.isWorkspaceHalted,
      "a board has the workspace's halt",
      slug,
    );
  }

  return () => {
    for (const [promise, sql] of promises) {
      const rows = query(sql);
      fate.require(rows.length === 0, promise, { slug, rows });
    }
    judgeDeadlines();
    judgeSpend();
    judgeNews();
    judgeHalt();
  };
}
