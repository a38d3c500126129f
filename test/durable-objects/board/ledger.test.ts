import { evictDurableObject } from "cloudflare:test";
import { describe, expect, test } from "vitest";
import { admin, inSeconds, listen, newBoard, passSeconds, refusalOf } from "../../support/workerd.ts";

const waitOf = async (board, ticket) => (await board.jobsOf(ticket)).at(-1).waitingFor;

describe("a job's life", () => {
  test("a ticket in Todo is leased, moves when its run starts, and lands in Review with its summary and cost", async () => {
    const board = await newBoard();
    const ticket = await board.createTicket({ title: "Add a footer", assignee: "programmer" });
    expect(await board.take()).toBeNull();

    await board.moveTicket({ id: ticket.id, status: "Todo" });
    expect(await board.statusOf(ticket)).toBe("Todo");
    const lease = await board.take();
    expect(lease).toMatchObject({
      fence: 1,
      leaseSeconds: 60,
      expiresAt: inSeconds(60),
      budgetUsd: 5,
      job: { kind: "agent", ticketId: ticket.id, agent: "programmer", attempt: 1 },
      brief: { ticket: { title: "Add a footer" }, branch: { name: `signalbox/${ticket.id}`, head: null } },
    });
    expect(await board.statusOf(ticket)).toBe("InProgress");

    const report = { outcome: "done", summary: "Added it.", followUps: [{ title: "Style the footer" }] };
    const { jobState, run } = await board.finish(lease, "succeeded", { report, costUsd: 0.42 });
    expect([jobState, run.costUsd]).toEqual(["succeeded", 0.42]);
    expect(await board.statusOf(ticket)).toBe("Review");
    expect(await board.commentsOn(ticket)).toMatchObject([
      { body: "Added it.", author: { kind: "agent", name: "programmer" } },
    ]);
    expect((await board.listTickets({ status: "Backlog" })).items).toMatchObject([
      { title: "Style the footer", assignee: null },
    ]);
    expect(await board.take()).toBeNull();
  });

  test("a blocked report succeeds and sends the ticket to Blocked", async () => {
    const board = await newBoard();
    const ticket = await board.todo();
    const { jobState } = await board.finish(await board.take(), "succeeded", {
      report: { outcome: "blocked", summary: "Which key?" },
    });
    expect([jobState, await board.statusOf(ticket), await board.problems()]).toEqual(["succeeded", "Blocked", []]);
  });

  test("higher priority goes first, then board order, and both follow later edits", async () => {
    const board = await newBoard({ maxConcurrentRuns: 9 });
    const [low, first, second, third, raised] = [
      await board.todo({ priority: "low" }),
      await board.todo(),
      await board.todo(),
      await board.todo(),
      await board.todo(),
    ];
    await board.moveTicket({ id: third.id, status: "Todo", beforeId: first.id });
    await board.updateTicket({ id: raised.id, priority: "critical" });

    const order = [];
    for (let lease = await board.take(); lease; lease = await board.take()) order.push(lease.job.ticketId);
    expect(order).toEqual([raised.id, third.id, first.id, second.id, low.id]);
  });

  test("a runner gets only the kinds of job that it asks for", async () => {
    const board = await newBoard();
    await board.todo();
    expect(await board.claim({ runner: "laptop", kinds: ["merge"] })).toBeNull();
    expect(await board.claim({ runner: "laptop", kinds: ["merge", "agent"] })).not.toBeNull();
  });

  test("stopping a job ends its lease, drops what waited behind it, and a retry starts afresh", async () => {
    const board = await newBoard();
    const ticket = await board.todo();
    const lease = await board.take();
    await board.createComment({ id: ticket.id, body: "Also this" });
    expect(await refusalOf(board.retryTicket({ id: ticket.id }))).toMatchObject({ status: 409 });

    await board.stopJob({ id: lease.job.id });
    expect(await refusalOf(board.renew(lease))).toMatchObject({
      reason: "cancelled",
      detail: expect.stringContaining("Stopped by owner"),
    });
    expect((await board.jobsOf(ticket)).map((job) => job.state)).toEqual(["cancelled", "cancelled"]);
    expect([await board.statusOf(ticket), await board.take()]).toEqual(["Blocked", null]);

    await board.retryTicket({ id: ticket.id });
    expect(await board.take()).toMatchObject({ job: { attempt: 1 }, brief: { cause: { kind: "retry", by: "owner" } } });
  });
});

describe("failure", () => {
  test("a failed run is retried without anyone moving the ticket", async () => {
    const board = await newBoard();
    const ticket = await board.todo();
    const first = await board.take();
    await board.finish(first, "retryable", { reason: "overloaded" });
    passSeconds(29);
    expect(await board.take()).toBeNull();

    passSeconds(9);
    const second = await board.take();
    expect(second).toMatchObject({ fence: 2, job: { id: first.job.id, attempt: 2 } });
    await board.finish(second);
    expect(await board.statusOf(ticket)).toBe("Review");
  });

  test("a job that keeps failing stops at the cap with one explanation", async () => {
    const board = await newBoard();
    const ticket = await board.todo();
    const delays = [];
    let runs = 0;
    for (let poll = 0; poll < 70; poll++, passSeconds(80)) {
      const lease = await board.take();
      if (!lease) continue;
      runs++;
      await board.finish(lease, "retryable", { reason: "overloaded", summary: "API Error: 529 ```Overloaded" });
      const wait = await waitOf(board, ticket);
      if (wait) delays.push((Date.parse(wait.until) - Date.now()) / 1000);
    }

    expect(runs).toBe(3);
    expect(delays).toEqual([
      expect.toSatisfy((s) => s >= 30 && s <= 37.5),
      expect.toSatisfy((s) => s >= 60 && s <= 75),
    ]);
    expect(await board.statusOf(ticket)).toBe("Blocked");
    const comments = await board.commentsOn(ticket);
    expect(comments).toHaveLength(1);
    expect(comments[0].body).toContain("is blocked after 3 failed runs: the Claude API is overloaded.");
    expect(comments[0].body).toContain("````\nAPI Error: 529 ```Overloaded\n````");
    expect(await board.problems()).toMatchObject([{ ticketId: ticket.id, severity: "warning" }]);

    await board.retryTicket({ id: ticket.id });
    expect(await board.problems()).toEqual([]);
  });

  test("a permanent failure is not retried", async () => {
    const board = await newBoard({ backoffSeconds: 0 });
    const ticket = await board.todo();
    const { jobState } = await board.finish(await board.take(), "permanent", { reason: "a-reason-of-a-newer-runner" });
    expect([jobState, await board.statusOf(ticket), await board.take()]).toEqual(["failed", "Blocked", null]);
  });

  test("waiting and polling spend no attempts", async () => {
    const board = await newBoard();
    await board.haltBoard({ reason: "Overnight" });
    const ticket = await board.todo();
    for (let poll = 0; poll < 20; poll++, passSeconds(600)) expect(await board.take()).toBeNull();
    await board.resumeBoard();
    await board.finish(await board.take(), "deferred", { retryAt: inSeconds(100) });

    expect(await board.jobsOf(ticket)).toMatchObject([
      { attempts: 0, waitingFor: { kind: "deferred", until: inSeconds(100) } },
    ]);
    passSeconds(100);
    expect((await board.take()).job.attempt).toBe(1);
  });

  test("a usage limit pauses work until it resets", async () => {
    for (const resetSeconds of [60, 7 * 86_400]) {
      const board = await newBoard();
      const [one, two, three] = [await board.todo(), await board.todo(), await board.todo()];
      const limit = { reason: "usage-limit", retryAt: inSeconds(resetSeconds) };
      for (const lease of [await board.take(), await board.take()]) await board.finish(lease, "deferred", limit);

      expect(await waitOf(board, three)).toMatchObject({ kind: "halt", until: limit.retryAt });
      expect(await board.eventsOfType("problem.raised")).toMatchObject([{ data: { key: "halt:usage-limit" } }]);
      passSeconds(resetSeconds - 1);
      expect(await board.take()).toBeNull();
      expect(await board.eventsOfType("problem.raised")).toHaveLength(1);

      passSeconds(1);
      const lease = await board.take();
      expect(lease.job).toMatchObject({ ticketId: one.id, attempt: 1 });
      expect(await board.problems()).toEqual([]);

      await board.finish(lease, "deferred", { reason: "usage-limit", retryAt: inSeconds(resetSeconds) });
      await board.retryTicket({ id: two.id });
      expect((await board.take()).job.attempt).toBe(1);
    }
  });

  test("a runner at fault is taken out of service, and another gets its job with no attempt spent", async () => {
    const board = await newBoard();
    const ticket = await board.todo();
    await board.finish(await board.take("broken"), "deferred", { reason: "bad-login", summary: "Invalid API key" });

    expect(await board.take("broken")).toBeNull();
    expect(await waitOf(board, ticket)).toEqual({ kind: "no-runner", message: "Runner broken is out of service" });
    expect(await board.problems()).toMatchObject([{ detail: expect.stringContaining("Invalid API key") }]);
    expect((await board.take("sound")).job.attempt).toBe(1);

    await board.todo();
    await board.resumeRunner({ name: "broken" });
    expect([await board.problems(), (await board.take("broken")).fence]).toEqual([[], 1]);
  });

  test("a retry is kept for a connected runner for ten seconds", async () => {
    const board = await newBoard({ backoffSeconds: 0 });
    await board.todo();
    await listen(board.slug, { runner: "first" });
    await board.finish(await board.take("first"), "retryable");
    expect(await board.take("second")).toBeNull();
    await board.finish(await board.take("first"), "retryable");
    passSeconds(10);
    expect((await board.take("second")).job.attempt).toBe(3);
  });
});

describe("leases", () => {
  test("two runners never hold the same job", async () => {
    const board = await newBoard({ maxConcurrentRuns: 100, dailyBudgetUsd: null });
    const tickets = [await board.todo(), await board.todo(), await board.todo()];
    const claimAtOnce = async () =>
      (await Promise.all(Array.from({ length: 50 }, (_, n) => board.take(`runner-${n}`)))).filter(Boolean);

    expect((await claimAtOnce()).map((lease) => lease.job.ticketId).sort()).toEqual(tickets.map(({ id }) => id));
    await board.createComment({ id: tickets[0].id, body: "This makes a second job on a busy ticket" });
    expect(await claimAtOnce()).toEqual([]);
    expect((await waitOf(board, tickets[0])).kind).toBe("ticket-busy");
  });

  test("a report from an expired lease changes nothing", async () => {
    const board = await newBoard({ backoffSeconds: 0 });
    const ticket = await board.todo();
    const stale = await board.take("sleeper");
    const agent = board.as(stale.token);
    passSeconds(59);
    await agent.createComment({ id: ticket.id, body: "In time" });

    passSeconds(1);
    const change = { branch: "signalbox/1", commit: "a".repeat(40), commits: 1, files: 1, additions: 1, deletions: 0 };
    for (const late of [
      () => agent.createComment({ id: ticket.id, body: "Too late" }),
      () => agent.moveTicket({ id: ticket.id, status: "Review" }),
      () => board.renew(stale),
      () => board.finish(stale, "succeeded", { summary: "All done", change }),
    ]) {
      expect(await refusalOf(late())).toMatchObject({ status: 409, name: "lease-lost", reason: "expired" });
    }
    expect(await board.statusOf(ticket)).toBe("InProgress");
    expect((await board.commentsOn(ticket)).map(({ body }) => body)).toEqual(["In time"]);

    const fresh = await board.take("other");
    expect(fresh.brief).toMatchObject({ previousRun: { lateResult: "succeeded: All done" }, branch: { head: null } });
    expect(await refusalOf(board.finish({ ...fresh, fence: stale.fence }))).toMatchObject({ reason: "stale-fence" });
    expect((await board.finish(fresh)).jobState).toBe("succeeded");
  });

  test("a renewed lease lasts", async () => {
    const board = await newBoard();
    await board.todo();
    const lease = await board.take();
    for (let renewal = 0; renewal < 5; renewal++) {
      passSeconds(50);
      expect(await board.renew(lease)).toEqual({ leaseSeconds: 60, expiresAt: inSeconds(60), messages: [] });
      await board.fireAlarm();
    }
    expect((await board.finish(lease)).jobState).toBe("succeeded");
  });

  test("a dead runner loses its job when the lease ends", async () => {
    const board = await newBoard({ backoffSeconds: 0 });
    await board.todo();
    const checkpoint = { ref: "refs/signalbox/runs/one", commit: "c".repeat(40) };
    await board.renew(await board.take("dead"), { checkpoint, sessionId: crypto.randomUUID() });
    const watcher = await listen(board.slug);
    passSeconds(60);

    expect(await board.fireAlarm()).toBe(true);
    expect(watcher.messages.flatMap(({ events }) => events)).toMatchObject([
      { type: "run.ended", data: { state: "unknown" } },
    ]);
    expect(await board.take("alive")).toMatchObject({
      job: { attempt: 2 },
      brief: { previousRun: { state: "unknown", reason: "lease-expired" }, conversation: null, branch: { checkpoint } },
    });
  });

  test("sleep is refunded three times, also when it cost the last attempt", async () => {
    const board = await newBoard({ maxAttempts: 1 });
    const ticket = await board.todo();
    const statuses = [];
    for (let lease = await board.take(); lease; lease = await board.take()) {
      expect(lease.job.attempt).toBe(1);
      statuses.push(await board.statusOf(ticket));
      passSeconds(3600);
      await refusalOf(board.finish(lease, "retryable", { reason: "slept" }));
    }
    expect([...statuses, await board.statusOf(ticket)]).toEqual([...Array(4).fill("InProgress"), "Blocked"]);
  });

  test("a repeated request has one effect", async () => {
    const board = await newBoard({ backoffSeconds: 0 });
    const twice = async (call, input) => {
      const options = { idempotencyKey: "the-same-key" };
      const [first, second] = await Promise.all([call(input, options), call(input, options)]);
      expect(second).toEqual(first);
      return first;
    };
    const ticket = await twice(board.createTicket, { title: "Once", status: "Todo", assignee: "programmer" });
    await board.todo();
    const lease = await twice(board.claim, { runner: "laptop" });
    const result = { id: lease.id, fence: lease.fence, outcome: "succeeded", summary: "Done", costUsd: 1 };
    await twice(board.completeRun, result);
    await board.completeRun(result);

    expect((await board.listTickets()).items).toHaveLength(2);
    expect((await board.listRuns()).items).toHaveLength(1);
    expect(await board.commentsOn(ticket)).toHaveLength(1);
    expect((await board.getBoard()).today).toEqual({ runs: 1, spentUsd: 1 });
    expect(await refusalOf(board.finish(lease, "permanent"))).toMatchObject({ reason: "completed" });
  });
});

describe("people's decisions", () => {
  test("a job whose premise is gone never starts", async () => {
    const board = await newBoard();
    const [moved, reassigned, deleted, edited] = [
      await board.todo(),
      await board.todo(),
      await board.todo(),
      await board.todo(),
    ];
    await board.updateTicket({ id: moved.id, status: "Backlog" });
    await board.updateTicket({ id: reassigned.id, assignee: "owner" });
    await board.deleteTicket({ id: deleted.id });
    await board.updateTicket({ id: edited.id, title: "A better title" });

    expect((await board.take()).brief.ticket.title).toBe("A better title");
    expect(await board.take()).toBeNull();
    expect((await board.listJobs({ state: "cancelled" })).items.map((job) => job.endReason)).toEqual([
      "The ticket was deleted",
      "The ticket was reassigned",
      "The ticket was moved to Backlog",
    ]);
  });

  test("a late result never overrides a newer decision", async () => {
    const board = await newBoard();
    const moved = await board.todo();
    const overtaken = await board.take();
    await board.moveTicket({ id: moved.id, status: "Done" });
    expect(await refusalOf(board.finish(overtaken, "succeeded", { costUsd: 0.5 }))).toMatchObject({
      reason: "cancelled",
    });
    expect([await board.statusOf(moved), (await board.getBoard()).today.spentUsd]).toEqual(["Done", 0.5]);

    const commented = await board.todo();
    const unaware = await board.take();
    for (const body of ["Use tabs", "And add a test"]) await board.createComment({ id: commented.id, body });
    await board.finish(unaware);
    const followUp = await board.take();
    expect(followUp.brief.comments.map(({ body }) => body)).toEqual(["Use tabs", "And add a test"]);
    await board.finish(followUp);
    expect(await board.take()).toBeNull();
  });

  test("a comment that the live run heard starts no second run, and a note is never steering", async () => {
    const board = await newBoard();
    const ticket = await board.todo();
    const lease = await board.take();
    await board.createComment({ id: ticket.id, body: "For the record", note: true });
    const { id } = await board.createComment({ id: ticket.id, body: "Use tabs" });

    expect((await board.renew(lease)).messages).toMatchObject([{ id, body: "Use tabs" }]);
    expect((await board.renew(lease, { heardCommentId: id })).messages).toEqual([]);
    await board.finish(lease);
    expect((await board.jobsOf(ticket)).at(-1)).toMatchObject({
      state: "cancelled",
      endReason: "An earlier run took the comment up",
    });
  });

  test("a prompt states only what happened", async () => {
    const board = await newBoard({ backoffSeconds: 0 });
    const [ticket, other] = [await board.todo(), await board.createTicket({ title: "Other", assignee: "programmer" })];
    const sessionId = crypto.randomUUID();
    const first = await board.take();
    expect(first.brief).toMatchObject({ cause: { kind: "assigned" }, previousRun: null, conversation: null });
    await board.finish(first, "retryable", { sessionId });

    const retry = await board.take();
    expect(retry.brief).toMatchObject({ cause: { kind: "assigned" }, comments: [], conversation: { sessionId } });
    await board.finish(retry, "succeeded", { sessionId });

    await board.moveTicket({ id: other.id, status: "Todo" });
    expect((await board.take()).brief).toMatchObject({ cause: { kind: "moved" }, conversation: null });

    const comment = await board.createComment({ id: ticket.id, body: "One more thing" });
    const answer = await board.take();
    expect(answer.brief).toMatchObject({
      cause: { kind: "comment", commentId: comment.id, by: "owner" },
      conversation: { sessionId },
    });
    await board.finish(answer, "succeeded", { sessionId });

    await board.updateTicket({ id: ticket.id, status: "Todo", assignee: "reviewer" });
    expect((await board.take()).brief).toMatchObject({
      previousRun: null,
      conversation: null,
      profile: { access: "read-only" },
    });
  });

  test("an agent's own moves neither stop its job nor start it again, and it can pass the ticket on", async () => {
    const board = await newBoard();
    const [ticket, other] = [await board.todo(), await board.todo()];
    const [lease] = [await board.take(), await board.take()];
    const agent = board.as(lease.token);
    await agent.moveTicket({ id: ticket.id, status: "Todo" });
    expect((await board.jobsOf(ticket)).map(({ state }) => state)).toEqual(["running"]);
    expect(await refusalOf(agent.moveTicket({ id: ticket.id, status: "Done" }))).toMatchObject({ status: 403 });
    expect(await refusalOf(agent.moveTicket({ id: other.id, status: "Backlog" }))).toMatchObject({ name: "conflict" });
    expect(await board.statusOf(other)).toBe("InProgress");

    await agent.updateTicket({ id: ticket.id, assignee: "reviewer" });
    await board.finish(lease);
    expect((await board.take()).job).toMatchObject({ ticketId: ticket.id, agent: "reviewer" });
  });
});

describe("brakes", () => {
  test("concurrent runs cannot overspend the day", async () => {
    const board = await newBoard({ maxConcurrentRuns: 9, dailyBudgetUsd: 12, maxAttempts: 1 });
    for (let count = 0; count < 6; count++) await board.todo();
    const leases = (await Promise.all(Array.from({ length: 6 }, () => board.take()))).filter(Boolean);
    const [cheap, silent, unmeasured] = leases.sort((one, other) => other.budgetUsd - one.budgetUsd);
    expect(leases.map((lease) => lease.budgetUsd)).toEqual([5, 5, 2]);

    await board.finish(cheap, "succeeded", { costUsd: 1.5 });
    await board.finish(unmeasured, "succeeded", { costUsd: null });
    passSeconds(60);
    expect((await board.getBoard()).today.spentUsd).toBe(8.5);

    await refusalOf(board.finish(silent, "succeeded", { costUsd: 4 }));
    await refusalOf(board.finish(silent, "succeeded", { costUsd: 0 }));
    const last = await board.take();
    expect(last.budgetUsd).toBe(4.5);

    const { jobState } = await board.finish(last, "permanent", { reason: "run-budget", costUsd: 4.6 });
    expect([jobState, await board.take()]).toEqual(["ready", null]);
    passSeconds(15 * 3600);
    expect((await board.take()).budgetUsd).toBe(5);
  });

  test("a halt stops new runs and survives a restart", async () => {
    const board = await newBoard();
    await board.todo();
    const live = await board.take();
    const ticket = await board.todo();
    await board.haltBoard({ reason: "Moving house" });
    await board.finish(live, "deferred", { reason: "usage-limit", retryAt: inSeconds(60) });
    await evictDurableObject(board.object());

    passSeconds(3600);
    await board.retryTicket({ id: ticket.id });
    expect(await board.take()).toBeNull();
    expect((await board.getBoard()).halts).toMatchObject([
      { source: "person", reason: "Moving house", by: { name: "owner" } },
    ]);
    await board.resumeBoard();
    expect(await board.take()).not.toBeNull();
  });

  test("the workspace's halt holds every board, a new one too, and only the workspace lifts it", async () => {
    const older = await newBoard();
    await admin.haltWorkspace({ reason: "Holiday" });
    const boards = [older, await newBoard()];
    for (const board of boards) {
      const ticket = await board.todo();
      await board.resumeBoard();
      expect(await board.take()).toBeNull();
      expect((await waitOf(board, ticket)).message).toBe("The workspace is halted: Holiday");
    }
    await admin.resumeWorkspace({});
    for (const board of boards) expect(await board.take()).not.toBeNull();
  });

  test("every job says what it waits for", async () => {
    const board = await newBoard({ maxConcurrentRuns: 1, dailyRuns: 2 });
    const first = await board.todo();
    expect(await waitOf(board, first)).toEqual({ kind: "no-runner", message: "No runner is online" });

    const lease = await board.take();
    const [second, dependent] = [await board.todo(), await board.todo({ dependsOn: [first.id], priority: "high" })];
    await board.createComment({ id: first.id, body: "More" });
    expect((await waitOf(board, first)).kind).toBe("ticket-busy");
    expect((await waitOf(board, second)).kind).toBe("concurrency");
    expect(await waitOf(board, dependent)).toEqual({
      kind: "dependency",
      message: `Waiting for #${first.id} to be done`,
    });

    await board.finish(lease, "retryable");
    expect((await board.jobsOf(first))[0].waitingFor).toMatchObject({
      kind: "backoff",
      message: "Backing off before attempt 2 of 3",
    });
    expect(await waitOf(board, second)).toBeNull();

    await board.moveTicket({ id: first.id, status: "Done" });
    await board.finish(await board.take());
    expect(await board.statusOf(dependent)).toBe("Review");
    expect(await waitOf(board, second)).toMatchObject({ kind: "budget", until: "2041-03-05T00:00:00.000Z" });

    await board.haltBoard({ reason: "Enough" });
    expect(await waitOf(board, second)).toEqual({ kind: "halt", message: "The board is halted: Enough" });
  });

  test("work that nobody takes becomes one problem, which clears when it starts", async () => {
    const board = await newBoard({ stuckSeconds: 600 });
    await board.todo();
    await board.todo();
    passSeconds(1);
    await board.fireAlarm();
    passSeconds(599);
    expect(await board.problems()).toEqual([]);
    passSeconds(1);
    expect(await board.problems()).toMatchObject([{ key: "waiting:no-runner" }]);

    await board.take();
    await board.take();
    passSeconds(1);
    expect(await board.problems()).toEqual([]);
  });
});
