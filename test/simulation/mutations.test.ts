/** The simulation can fail: each safeguard is taken out of the product's source in turn, and must be missed. */
import { expect, test, vi } from "vitest";
import type { Mutation } from "./bundle.ts";
import { failuresIn, runTrials, seedsFrom } from "./trials.ts";

const ledger = "durable-objects/board/ledger";

const removals: (Mutation & { without: string; breaks: string })[] = [
  {
    without: "the fence check",
    file: `${ledger}/lease.ts`,
    from: "run.fence === fence && ",
    to: "",
    breaks: "no stale write is accepted",
  },
  {
    without: "the check of an agent's lease",
    file: `${ledger}/lease.ts`,
    from: "requireLease(ctx, found, fence)",
    to: "found",
    breaks: "no stale write is accepted",
  },
  {
    without: "the attempt cap",
    file: `${ledger}/outcome.ts`,
    from: " || job.attempts >= policy.maxAttempts",
    to: "",
    breaks: "a job gets no more attempts than the cap",
  },
  {
    without: "record-last in the outbox",
    file: "durable-objects/runtime/object.ts",
    from: "dispatch(this.env, message.operation,",
    to: "recordAnswer(ctx, message, { ok: true }) ?? dispatch(this.env, message.operation,",
    breaks: "a message leaves its outbox only when its receiver has it",
  },
  {
    without: "record-last for notifications",
    file: "durable-objects/alerts/object.ts",
    from: "const attempt = await send(",
    to: "recordAttempt(ctx, delivery.id, { ok: true }); const attempt = await send(",
    breaks: "an alert counts as told only when a channel has it",
  },
  {
    without: "the day's budget",
    file: `${ledger}/budget.ts`,
    from: "return dailyBudgetUsd === null ?",
    to: "return true ?",
    breaks: "spend stays within its bound",
  },
  {
    without: "the tie of a verdict to its commit",
    file: "durable-objects/board/changes/gate.ts",
    from: "ofHead(change, change.review)",
    to: "change.review",
    breaks: "no merge without a verdict on that commit",
  },
  {
    without: "the forwarding of a board's problems",
    file: "durable-objects/board/alerting/forward.ts",
    from: "send(ctx, ticketId, { key: keyFor(ctx, ticketId, data.key), severity, title, body, skipTriage });",
    to: "",
    breaks: "no alert is lost",
  },
];

vi.setConfig({ testTimeout: 600_000 });

test.each(removals)("the simulation fails without $without", async ({ breaks, ...mutation }) => {
  const [failure] = failuresIn(await runTrials(seedsFrom(1, 20, 3000), { mutation }));
  expect(failure).toContain(`Broken: ${breaks}.`);
  expect(failure).toMatch(/^Seed (\d+), step \d+: .*\nReplay it: npm run simulate -- --seed \1 --steps 3000$/);
});

test("a mutation that no longer applies is an error", async () => {
  const mutation = { file: `${ledger}/lease.ts`, from: "no such code", to: "" };
  await expect(runTrials(seedsFrom(1, 1, 1), { mutation })).rejects.toThrow("no longer applies");
});
