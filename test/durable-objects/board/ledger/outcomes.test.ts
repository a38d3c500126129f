import { describe, expect, test } from "vitest";
import { inSeconds, listen, newBoard, passSeconds, refusalOf } from "../../../support/workerd.ts";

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
      const wait = await board.waitOf(ticket);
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

      expect(await board.waitOf(three)).toMatchObject({ kind: "halt", until: limit.retryAt });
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
    expect(await board.waitOf(ticket)).toEqual({ kind: "no-runner", message: "Runner broken is out of service" });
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
