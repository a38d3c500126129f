import { runInDurableObject } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { newChannel, newReceiver, raise, settle, sweep, wait } from "../support/alerting.ts";
import { admin, clientFor, newBoard, passSeconds } from "../support/workerd.ts";

async function answer(client = admin) {
  const { health, findings } = await client.getStatus({});
  return [health, ...findings.map(({ message }) => message)];
}

const inBoard = (board, sql) => runInDurableObject(board.object(), (_, { storage }) => storage.sql.exec(sql).toArray());

test("with no working channel the status is not green", async () => {
  const nobody = ["attention", "Nobody would be told of a problem: no working channel would carry it"];
  const { slug } = await newBoard();
  expect(await answer()).toEqual(nobody);
  const phone = await newChannel();
  expect(await answer()).toEqual(["ok"]);

  await admin.updateAlertSettings({ routes: [{ action: "record" }] });
  expect(await answer()).toEqual(nobody);
  const off = await newChannel({ name: "off", enabled: false });
  await admin.updateAlertSettings({ routes: [{ board: slug, action: "notify", channelIds: [off.id] }] });
  expect(await answer()).toEqual(nobody);
  await admin.updateAlertSettings({ routes: [{ board: slug, action: "record" }] });
  expect(await answer()).toEqual(["ok"]);

  phone.answer = () => new Response(null, { status: 500 });
  await admin.testChannel({ id: phone.id });
  await settle();
  expect(await answer()).toEqual(nobody);
});

test("the worst finding sets the health, acknowledged or not, and a board's token sees only its board", async () => {
  const [board, other] = [await newBoard(), await newBoard()];
  await newChannel();
  await board.haltBoard({ reason: "Holiday" });
  await admin.acknowledgeAlert(await raise("Shop is down", { board: other.slug }));
  expect(await answer()).toEqual(["down", "Shop is down", "A board is halted: Holiday"]);

  const { token } = await admin.createToken({ name: "laptop", role: "runner", board: board.slug });
  expect(await answer(clientFor(token))).toEqual(["attention", "A board is halted: Holiday"]);
});

test("the headline counts the firing alerts that are too many to list", async () => {
  await newChannel();
  for (let n = 0; n < 52; n++) await raise("Disk is full", { key: `disk-${n}` });
  const { headline, findings } = await admin.getStatus({});
  expect([headline, findings.length]).toEqual(["52 problems", 50]);
});

test("a board that cannot answer is unknown, never all right", async () => {
  const board = await newBoard();
  await newChannel();
  await inBoard(board, "alter table runners rename to lost");
  expect(await answer()).toEqual(["unknown", `The store board/${board.slug} did not answer`]);
});

test("a backlog announces itself", async () => {
  const board = await newBoard();
  const phone = await newChannel();
  await settle();
  await env.DB.exec("alter table audit_log rename to audit_log_away");
  await wait(180, board);
  expect(await answer()).toEqual(["unknown", `The store board/${board.slug} cannot pass on 1 message`]);

  // As if ten thousand messages had been posted since.
  await inBoard(board, "update sqlite_sequence set seq = seq + 10000 where name = 'outbox'");
  await board.updatePolicy({});
  await env.DB.exec("alter table audit_log_away rename to audit_log");
  await sweep();
  await settle(board);
  expect((await admin.getStatus({})).backlogs).toMatchObject([
    { pending: 0, deadLetters: 1, lastError: expect.stringContaining("outbox was full") },
  ]);
  expect(phone.titles()).toEqual(["Signalbox gave up on 1 internal message"]);

  await admin.settleDeadLetters({ action: "retry" });
  await settle(board);
  expect(await answer()).toEqual(["ok"]);
  expect(
    (await admin.listAudit({ board: board.slug })).items.filter(({ operation }) => operation === "updatePolicy"),
  ).toHaveLength(2);
});

test("a status page that is stale says so: with the sweep stopped it is not green, and the alarm tells a person", async () => {
  await newBoard();
  const phone = await newChannel();
  await sweep();
  await wait(34 * 60);
  expect(await answer()).toEqual(["ok"]);
  await wait(60);
  expect([await answer(), phone.titles()]).toEqual([
    ["down", "Signalbox's cron sweep has stopped"],
    ["Signalbox's cron sweep has stopped"],
  ]);
  await sweep();
  expect(await answer()).toEqual(["ok"]);
});

test("a control plane that was switched off is unknown until it has swept, and pages nobody", async () => {
  const board = await newBoard();
  const phone = await newChannel();
  await sweep();
  await board.haltBoard({});
  await board.resumeBoard();
  passSeconds(8 * 3600);
  expect((await answer())[0]).toBe("unknown");
  await sweep();
  await settle(board);
  expect([await answer(), phone.heard]).toEqual([["ok"], []]);
});

test("the sweep reports an alarm that did not fire, and the dead-man URL is pinged only after a sound sweep", async () => {
  const board = await newBoard();
  const [phone, deadMan] = [await newChannel(), newReceiver()];
  const { deadMan: shown } = await admin.updateAlertSettings({ deadManUrl: deadMan.url });
  expect(shown).toEqual({ host: new URL(deadMan.url).host, lastPingAt: null, lastError: null });
  const pingsAfterSweep = async () => {
    await sweep();
    await settle(board);
    return deadMan.attempts;
  };
  await settle(board);
  expect(await pingsAfterSweep()).toBe(2);

  await board.todo();
  passSeconds(900);
  expect(await pingsAfterSweep()).toBe(2);
  expect(phone.heard).toMatchObject([{ severity: "critical", body: expect.stringContaining(`board/${board.slug}`) }]);

  await wait(900, board);
  expect([await pingsAfterSweep(), phone.heard[1].kind]).toEqual([3, "resolved"]);
});
