import { runInDurableObject } from "cloudflare:test";
import { expect, test } from "vitest";
import { version } from "../../package.json";
import { OLDEST_RUNNER } from "../../protocol/versions.ts";
import { admin, newBoard, refusalOf, send } from "../support/workerd.ts";

const details = { platform: "linux-x64", claudeVersion: "2.1.358", slots: 2, sandbox: { on: true, detail: "" } };
const checkIn = (board, version) =>
  board.checkIn({ name: "laptop", repository: "github.com/ada/shop", details: { ...details, version } });

/** Spelt out without the client, which changes along with the Worker. These requests must work in every release. */
async function firstReleaseRunner({ slug }) {
  const { token } = await admin.createToken({ name: "old", role: "runner", board: slug });
  return async (path, body, method = "POST") => {
    const response = await send(method, `/boards/${slug}${path}`, { token, body });
    return { status: response.status, ...(response.status !== 204 && (await response.json())) };
  };
}

test("a runner that knows only claim, renew and complete finishes a job", async () => {
  const board = await newBoard();
  const post = await firstReleaseRunner(board);
  expect(await post("/claim", { runner: "old" })).toEqual({ status: 204 });

  const ticket = await board.todo();
  const lease = await post("/claim", { runner: "old" });
  const terms = { leaseSeconds: 60, expiresAt: expect.any(String) };
  expect(lease).toMatchObject({ status: 201, fence: 1, token: expect.any(String), ...terms });
  expect(lease.job).toMatchObject({ kind: "agent", ticketId: ticket.id, agent: "programmer", attempt: 1 });

  expect(await post(`/runs/${lease.id}/renew`, { fence: 1 })).toMatchObject({ status: 200, messages: [], ...terms });
  expect(await post(`/runs/${lease.id}/complete`, { fence: 1, outcome: "succeeded" })).toMatchObject({ status: 200 });
  expect(await board.statusOf(ticket)).toBe("Review");
  expect(await post(`/runs/${lease.id}/renew`, { fence: 1 })).toMatchObject({ status: 409 });

  const oldest = { repository: "github.com/ada/shop", details: { ...details, version: OLDEST_RUNNER } };
  expect(await post("/runners/old", oldest, "PUT")).toMatchObject({ status: 200, state: "online" });
});

test("a runner is given no kind of job that it did not name", async () => {
  const board = await newBoard();
  const post = await firstReleaseRunner(board);
  const trigger = { type: "ticketInColumn", columns: ["Todo"] };
  const automations = [{ id: "notify", name: "Notify", trigger, actions: [{ type: "runCommand", command: "notify" }] }];
  expect((await send("PUT", `/boards/${board.slug}/automations`, { body: { automations } })).status).toBe(200);
  await board.todo();

  expect(await post("/claim", { runner: "old" })).toEqual({ status: 204 });
  const lease = await post("/claim", { runner: "newer", kinds: ["command", "from-the-future"], alsoNew: true });
  expect(lease.job).toMatchObject({ kind: "command", attempt: 1 });
});

test("a runner that is too old is told so, raises one problem, and works again once updated", async () => {
  const board = await newBoard();
  const ticket = await board.todo();

  const refusal = await refusalOf(checkIn(board, "0.0.9"));
  expect(refusal).toMatchObject({ name: "runner-too-old", status: 409 });
  expect(refusal.detail).toMatch(new RegExp(`0.0.9.*needs ${OLDEST_RUNNER} or later. Update Signalbox`));
  for (const again of [() => checkIn(board, "0.0.9"), board.take, () => board.resumeRunner({ name: "laptop" })]) {
    expect((await refusalOf(again())).name).toBe("runner-too-old");
  }
  expect((await board.listRunners()).items).toMatchObject([{ state: "out-of-service", update: "required" }]);
  expect(await board.problems()).toMatchObject([{ title: "Runner laptop is too old" }]);
  expect(await board.eventsOfType("problem.raised")).toHaveLength(1);
  expect(await board.jobsOf(ticket)).toMatchObject([{ attempts: 0, waitingFor: { kind: "no-runner" } }]);

  expect(await checkIn(board, version)).toMatchObject({ state: "online", update: null });
  expect(await board.problems()).toEqual([]);
  expect((await board.take()).job.ticketId).toBe(ticket.id);
});

test("a runner that an upgrade leaves behind can still report its live run", async () => {
  const board = await newBoard();
  await checkIn(board, version);
  await board.todo();
  const lease = await board.take();
  await runInDurableObject(board.object(), (_, { storage }) => {
    storage.sql.exec("UPDATE runners SET details = json_set(details, '$.version', '0.0.9')");
  });

  expect((await refusalOf(board.take())).name).toBe("runner-too-old");
  expect(await board.problems()).toMatchObject([{ title: "Runner laptop is too old" }]);
  expect(await board.finish(lease)).toMatchObject({ jobState: "succeeded" });

  await board.forgetRunner({ name: "laptop" });
  expect(await board.problems()).toEqual([]);
});
