/** A board whose runner the test plays, one job at a time. */
import { expect } from "vitest";
import { boardWith, change } from "./automations.ts";

export const sha = (digit) => String(digit).repeat(40);
export const passing = [{ command: "npm test", exitCode: 0, output: "ok" }];
export const failing = [{ command: "npm test", exitCode: 1, output: "expected 2, got 3" }];

export async function boardForChanges(policy = {}) {
  const board = await boardWith([], { maxConcurrentRuns: 9, ...policy });
  const next = () => board.claim({ runner: "laptop", kinds: ["agent", "check", "merge"] });

  /** Takes the next job, which must be the one named, and has it succeed. */
  async function play(what, fieldsFor) {
    const lease = await next();
    expect(lease && (lease.job.agent ?? lease.brief.action ?? lease.job.kind)).toBe(what);
    await board.finish(lease, "succeeded", fieldsFor(lease.brief));
    return lease.brief;
  }

  const runner = {
    next,
    push: (digit, summary = "Done") =>
      play("programmer", ({ branch }) => ({ summary, change: { ...change(sha(digit)), branch: branch.name } })),
    check: (checks = passing, more = {}) =>
      play("check", ({ commit }) => {
        const found = { commit, base: sha(0), forkPoint: sha(0), conflicts: [], protectedPaths: [], sandboxed: true };
        return {
          result: { kind: "checked", evidence: { ...found, checks, ...more }, diff: { text: "+new", omitted: [] } },
        };
      }),
    review: (verdict = "approve", summary = "Fine") =>
      play("reviewer", () => ({ report: { verdict: verdict ?? undefined, summary } })),
    merge: (result = { kind: "merged", commit: sha("e") }) => play("merge", () => ({ result })),
    revert: (result = { kind: "merged", commit: sha("f") }) => play("revert", () => ({ result })),
  };

  const changeOn = async ({ id }) => (await board.listChanges({ ticketId: id })).items[0];
  return {
    ...board,
    runner,
    changeOn,
    unmet: async (ticket) => (await changeOn(ticket)).gate.filter(({ met }) => !met).map(({ kind }) => kind),
    async tapMerge(ticket, reason = undefined) {
      const { id, head } = await changeOn(ticket);
      return board.mergeChange({ id, commit: head, reason });
    },
    /** A new ticket, pushed, checked and approved. */
    async approved(digit = 1, evidence = {}) {
      const ticket = await board.todo();
      await runner.push(digit);
      await runner.check(passing, evidence);
      await runner.review();
      return ticket;
    },
  };
}
