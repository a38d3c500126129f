/** What must hold after every step. These read the tables directly, and share no code with what they judge. */
import assert from "node:assert/strict";

const none = (world, promise, sql, ...values) => assert.deepEqual(world.query(sql, ...values), [], promise);

export function checkLedger(world) {
  none(
    world,
    "a job is running exactly when it has one live run, which has its fence",
    `select jobs.id from jobs left join runs on runs.job_id = jobs.id and runs.state = 'running' and runs.ended_at is null
     where jobs.ended_at is null or runs.id is not null
     group by jobs.id having count(runs.id) <> (jobs.state = 'running') or max(runs.fence <> jobs.fence)`,
  );
  none(
    world,
    "a ticket has at most one live run",
    "select ticket_id from runs where ended_at is null and ticket_id not null group by ticket_id having count(*) > 1",
  );
  none(
    world,
    "a job spends no more attempts than the cap, and a ready one has one left",
    "select id from jobs where attempts < 0 or attempts + (state = 'ready') > ?",
    world.policy.maxAttempts,
  );
  none(
    world,
    "every failed job has exactly one escalation",
    `select 1 where (select count(*) from jobs where state = 'failed' and ticket_id not null)
       <> (select count(*) from events where type = 'comment.added' and actor ->> 'kind' = 'system')
          - (select count(*) from events where type = 'problem.raised' and data ->> 'title' like '% repairs')`,
  );
  none(
    world,
    "a day's spend is that of its runs, reservations included, and within the budget",
    `select day from days where spent_usd > ? + 1e-6 or abs(spent_usd -
       (select sum(coalesce(cost_usd, budget_usd)) from runs where started_at / 86400000 = day)) > 1e-6`,
    world.policy.dailyBudgetUsd,
  );

  const [{ live }] = world.query("select count(*) as live from runs where ended_at is null and agent not null");
  assert.ok(live <= world.policy.maxConcurrentRuns, "no more runs are live than the policy allows");

  const [{ open, leaseEnds }] = world.query(`select
    (select count(*) from jobs where ended_at is null) as open,
    (select min(expires_at) from runs where ended_at is null) as leaseEnds`);
  const deadline = Math.min(leaseEnds ?? Number.POSITIVE_INFINITY, world.now + 3_600_000);
  assert.ok(open === 0 || (world.alarmAt() ?? Number.POSITIVE_INFINITY) <= deadline, "every open job has a deadline");
}

export function checkAutomations(world) {
  none(
    world,
    "an open firing waits for an open job, a pending approval, or a brake that a person has been told of",
    `select id from firings where wait_key not null and wait_key not in (
       select 'job:' || id from jobs where ended_at is null
       union all select 'approval:' || key from approvals where ended_at is null
     ) and not (state = 'held' and exists (select 1 from problems where key = 'brake:depth'))`,
  );
  none(
    world,
    "an agent that must ask runs only after a yes",
    `select id from runs where ended_at is null and agent = 'reviewer' and 'approved' is not
       (select state from approvals where kind = 'run' and key = cast(job_id as text) order by id desc limit 1)`,
  );
  none(
    world,
    "no job is deeper than the brake allows",
    "select id from jobs where ended_at is null and cause ->> 'depth' > ?",
    world.policy.chainDepth,
  );
}

export function checkChanges(world) {
  none(
    world,
    "one merge at a time",
    "select 1 from changes where state = 'merging' group by state having count(*) > 1",
  );
  none(
    world,
    "a change that is being merged or reverted has a job that does it",
    `select id from changes where state in ('merging', 'reverting') and id not in
       (select input ->> '$.about.changeId' from jobs where ended_at is null and kind = 'merge')`,
  );
  none(
    world,
    "nothing is merged without an approval of its commit, or a person's reason",
    `select id from changes where state = 'merging' and request ->> 'reason' is null
       and not (review ->> 'verdict' is 'approve' and review ->> 'commit' is head and evidence ->> 'commit' is head)`,
  );
  none(
    world,
    "a change in Review has a job or a deadline, or waits in line, or a person has been told of it",
    `select changes.id from changes join tickets on tickets.id = ticket_id join columns on columns.id = column_id
     where state = 'open' and role = 'review' and due_at is null and not is_handed_over
       and ticket_id not in (select ticket_id from jobs where ended_at is null and ticket_id not null)
       and not exists (select 1 from changes where state in ('merging', 'reverting') or due_at not null)
       and not exists (select 1 from jobs where ended_at is null and kind = 'check')`,
  );
}

/** After the alarm: whatever has waited for more than a day has been put to a person. */
export function checkNothingWaitsUnseen(world) {
  const [{ waiting }] = world.query(
    "select count(*) as waiting from jobs where state = 'ready' and ready_since < ?",
    world.now - 86_400_000,
  );
  const [{ told }] = world.query(
    "select count(*) as told from problems where key like 'waiting:%' or key like 'brake:%'",
  );
  assert.ok(waiting === 0 || told > 0, "a person is told of work that waits too long");
}

/** Whether a request speaks for a run that holds its lease. Undefined when it speaks for no run. */
export function holdsLease(world, { name, input, actor }) {
  const lease = actor.run ?? (["renewRun", "completeRun"].includes(name) ? input : undefined);
  if (!lease) return undefined;
  const held = "select 1 from runs where id = ? and fence = ? and state = 'running' and expires_at > ?";
  return world.query(held, lease.id, lease.fence, world.now).length === 1;
}

/** All that a stale write must leave alone. A late report of sleep may rightly refund an attempt. */
export const decisions = (world) =>
  JSON.stringify([
    world.query("select id, column_id, revision from tickets"),
    world.query("select count(*) from comments"),
    world.query("select id, state, attempts from jobs"),
    world.query("select id, state, expires_at from runs"),
  ]);
