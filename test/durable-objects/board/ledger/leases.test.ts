import { describe, expect, test } from "vitest";
import { inSeconds, listen, newBoard, passSeconds, refusalOf } from "../../../support/workerd.ts";

describe("leases", () => {
  test("two runners never hold the same job", async () => {
    const board = await newBoard({ maxConcurrentRuns: 100, dailyBudgetUsd: null });
    const tickets = [await board.todo(), await board.todo(), await board.todo()];
    const claimAtOnce = async () =>
      (await Promise.all(Array.from({ length: 50 }, (_, n) => board.take(`runner-${n}`)))).filter(Boolean);

    expect((await claimAtOnce()).map((lease) => lease.job.ticketId).sort()).toEqual(tickets.map(({ id }) => id));
    await board.createComment({ id: tickets[0].id, body: "This makes a second job on a busy ticket" });
    expect(await claimAtOnce()).toEqual([]);
    expect((await board.waitOf(tickets[0])).kind).toBe("ticket-busy");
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

test("a run that has reported is told what it reported", async () => {
  const board = await newBoard();
  await board.todo();
  const lease = await board.take();
  await board.finish(lease, "deferred");
  expect((await refusalOf(board.finish(lease, "succeeded"))).detail).toContain('the outcome "deferred"');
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

describe("a runner that sends only the core fields", () => {
  test("is sent each comment once, and a follow-up makes sure that none is lost", async () => {
    const board = await newBoard();
    const ticket = await board.todo();
    const lease = await board.take();
    for (let number = 1; number <= 12; number++) await board.createComment({ id: ticket.id, body: `${number}` });

    const counts = [];
    for (let renewal = 0; renewal < 3; renewal++) counts.push((await board.renew(lease)).messages.length);
    expect(counts).toEqual([10, 2, 0]);
    expect((await board.renew(lease, { heardCommentId: 0 })).messages).toHaveLength(10);

    await board.finish(lease, "succeeded", { summary: null, report: null, retryAt: null });
    expect((await board.jobsOf(ticket)).map(({ state }) => state)).toEqual(["succeeded", "ready"]);
  });

  test("does not make a lost run free by reporting late", async () => {
    const board = await newBoard();
    await board.todo();
    const lease = await board.take();
    passSeconds(61);
    await refusalOf(board.finish(lease));
    expect((await board.getBoard()).today.spentUsd).toBe(5);
  });
});
