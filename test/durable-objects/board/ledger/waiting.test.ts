import { evictDurableObject } from "cloudflare:test";
import { describe, expect, test } from "vitest";
import { admin, inSeconds, newBoard, passSeconds, refusalOf } from "../../../support/workerd.ts";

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
      expect((await board.waitOf(ticket)).message).toBe("The workspace is halted: Holiday");
    }
    await admin.resumeWorkspace({});
    for (const board of boards) expect(await board.take()).not.toBeNull();
  });

  test("every job says what it waits for", async () => {
    const board = await newBoard({ maxConcurrentRuns: 1, dailyRuns: 2 });
    const first = await board.todo();
    expect(await board.waitOf(first)).toEqual({ kind: "no-runner", message: "No runner is online" });

    const lease = await board.take();
    const [second, dependent] = [await board.todo(), await board.todo({ dependsOn: [first.id], priority: "high" })];
    await board.createComment({ id: first.id, body: "More" });
    expect((await board.waitOf(first)).kind).toBe("ticket-busy");
    expect((await board.waitOf(second)).kind).toBe("concurrency");
    expect(await board.waitOf(dependent)).toEqual({
      kind: "dependency",
      message: `Waiting for #${first.id} to be done`,
    });

    await board.finish(lease, "retryable");
    expect((await board.jobsOf(first))[0].waitingFor).toMatchObject({
      kind: "backoff",
      message: "Backing off before attempt 2 of 3",
    });
    expect(await board.waitOf(second)).toBeNull();

    await board.moveTicket({ id: first.id, status: "Done" });
    await board.finish(await board.take());
    expect(await board.statusOf(dependent)).toBe("Review");
    expect(await board.waitOf(second)).toMatchObject({ kind: "budget", until: "2041-03-05T00:00:00.000Z" });

    await board.haltBoard({ reason: "Enough" });
    expect(await board.waitOf(second)).toEqual({ kind: "halt", message: "The board is halted: Enough" });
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
