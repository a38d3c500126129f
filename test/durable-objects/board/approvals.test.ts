import { expect, test } from "vitest";
import { newChannel, wait } from "../../support/alerting.ts";
import { boardWith, move, rule, say } from "../../support/automations.ts";
import { admin, passSeconds, refusalOf } from "../../support/workerd.ts";

const pending = async (board) => (await board.listApprovals({ state: "pending" })).items;
const answer = (board, { id, digest }, decision, note) => board.decideApproval({ id, digest, decision, note });

async function askingBoard() {
  const board = await boardWith();
  await board.updateMember({ name: "programmer", profile: { autonomy: "ask" } });
  return board;
}

test("an agent that must ask runs only after a yes to the ticket as it stands", async () => {
  const board = await askingBoard();
  const ticket = await board.todo({ description: "Rename a file" });
  const [first] = await pending(board);
  expect(first).toMatchObject({
    title: "Run programmer on #1: A task",
    content: "Rename a file",
    askedBy: { name: "programmer" },
  });
  expect([await board.take(), await board.waitOf(ticket)]).toMatchObject([
    null,
    { kind: "approval", approvalId: first.id },
  ]);
  expect((await refusalOf(answer(board, { ...first, digest: "other" }, "approved"))).status).toBe(409);

  await answer(board, first, "approved");
  await board.updateTicket({ id: ticket.id, description: "Delete every file" });
  const [second] = await pending(board);
  expect([await board.take(), second.content]).toEqual([null, "Delete every file"]);
  await board.updateTicket({ id: ticket.id, description: "Delete one file" });
  expect((await refusalOf(answer(board, second, "approved"))).detail).toBe(
    `Approval ${second.id} is already withdrawn.`,
  );

  await answer(board, (await pending(board))[0], "approved");
  await board.finish(await board.take(), "retryable");
  passSeconds(60);
  expect((await board.take()).job.attempt).toBe(2);
});

test("a no, a week of silence, and a ticket that moves on each end the question", async () => {
  const board = await askingBoard();
  const [refused, ignored, moved] = [await board.todo(), await board.todo(), await board.todo()];
  await answer(board, (await pending(board)).at(-1), "rejected", "Not this week");
  await board.moveTicket({ id: moved.id, status: "Backlog" });
  passSeconds(7 * 86_400);

  expect((await board.listApprovals()).items.map(({ state }) => state)).toEqual(["withdrawn", "expired", "rejected"]);
  expect((await board.jobsOf(refused))[0].endReason).toBe("Rejected by owner: Not this week");
  expect([await board.statusOf(refused), await board.statusOf(ignored), await board.take()]).toEqual([
    "Blocked",
    "Blocked",
    null,
  ]);
});

test("a change of autonomy applies to the jobs that wait", async () => {
  const board = await boardWith();
  await board.todo();
  await board.updateMember({ name: "programmer", profile: { autonomy: "ask" } });
  expect([await board.take(), (await pending(board)).length]).toEqual([null, 1]);
  await board.updateMember({ name: "programmer", profile: { autonomy: "report" } });
  expect([await pending(board), await board.work()]).toEqual([[], ["programmer"]]);
});

test("a chain goes on after a yes, and ends at a no", async () => {
  const question = { type: "askApproval", title: "Close {ticketTitle}?" };
  const board = await boardWith([
    rule(
      "close",
      { type: "statusChange", to: "Review" },
      question,
      move("Done"),
      say("Closed", { needsSuccess: false }),
    ),
  ]);
  const add = (title) => board.createTicket({ title, status: "Review" });
  const [yes, no, gone] = [await add("Yes"), await add("No"), await add("Gone")];
  await board.updateTicket({ id: yes.id, title: "Yes indeed" });
  await board.deleteTicket(gone);

  const [reworded, other, ...rest] = await pending(board);
  expect([reworded.title, other.title, rest]).toEqual(["Close Yes indeed?", "Close No?", []]);
  await answer(board, reworded, "approved");
  await answer(board, other, "rejected");
  expect([await board.statusOf(yes), await board.statusOf(no), await board.said(no)]).toEqual(["Done", "Review", []]);
  expect((await board.firingsOf("close")).map(({ state }) => state)).toEqual(["succeeded", "cancelled", "cancelled"]);
});

test("a chain whose question nobody answers says so", async () => {
  const board = await boardWith([
    rule("ask", { type: "statusChange" }, { type: "askApproval", title: "Well?", expiresHours: 1 }),
  ]);
  await board.createTicket({ title: "Ignored" });
  passSeconds(3600);
  expect(await board.problems()).toMatchObject([
    { key: "automation-failed:ask", detail: "Nobody answered the approval in time" },
  ]);
});

test("approvals wait in one inbox, reach the phone of whoever asked for that, and only editors answer them", async () => {
  const [phone, pager] = [await newChannel({ ticketUpdates: true }), await newChannel()];
  const [one, other] = [await askingBoard(), await askingBoard()];
  await other.todo();
  passSeconds(1);
  await one.todo();
  expect((await admin.listPendingApprovals({})).items.map(({ board }) => board)).toEqual([other.slug, one.slug]);
  await wait(0, one);
  expect([phone.heard[0].url, pager.heard]).toEqual([expect.stringContaining(`/boards/${one.slug}/approvals/1`), []]);

  const { token } = await admin.createToken({ name: "laptop", role: "runner", board: one.slug });
  expect((await refusalOf(answer(one.as(token), (await pending(one))[0], "approved"))).status).toBe(403);
});

test("a quiet agent's report is a note that reaches no phone, unless it is blocked", async () => {
  const phone = await newChannel({ ticketUpdates: true });
  const board = await boardWith();
  await board.updateMember({ name: "programmer", profile: { autonomy: "quiet" } });
  const ticket = await board.todo();
  await board.work(async () => ({ summary: "Done" }));
  await wait(60, board);
  expect([(await board.commentsOn(ticket))[0].note, phone.heard]).toEqual([true, []]);
  await board.todo();
  await board.work(async () => ({ report: { outcome: "blocked", summary: "Which one?" } }));
  await wait(60, board);
  expect(phone.titles()).toEqual([expect.stringContaining("#2 needs an answer")]);
});
