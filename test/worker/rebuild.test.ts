import { runDurableObjectAlarm } from "cloudflare:test";
import { env } from "cloudflare:workers";
import { expect, test } from "vitest";
import { admin, eventually, fetchWorker, newBoard } from "../support/workerd.ts";

const rowsOf = async (table) => (await env.DB.prepare(`select * from ${table} order by 1`).all()).results;

test("D1's read models are made again from the objects", async () => {
  const [lost, misnamed] = [await newBoard(), await newBoard()];
  const heartbeat = { kind: "heartbeat", name: "Nightly", periodSeconds: 86_400, graceSeconds: 60 };
  const monitors = [await lost.createMonitor(heartbeat), await misnamed.createMonitor(heartbeat)];
  await lost.setPingKey();
  for (const { slug } of [lost, misnamed]) await runDurableObjectAlarm(env.MONITORS.getByName(slug));
  await eventually(async () => expect(await rowsOf("ping_addresses")).toHaveLength(3));
  const addresses = await rowsOf("ping_addresses");
  const names = async () => (await admin.listBoards({})).items.map(({ slug, name }) => ({ slug, name }));
  const boards = await names();

  for (const damage of [
    `delete from boards where slug = '${lost.slug}'`,
    "update boards set name = 'Wrong'",
    `delete from ping_addresses where board = '${lost.slug}'`,
    "update ping_addresses set board = 'another'",
    "insert into ping_addresses values ('left over', 'another')",
  ]) {
    await env.DB.exec(damage);
  }
  const ping = () => Promise.all(monitors.map(async ({ pingUrl }) => (await fetchWorker(pingUrl)).status));
  expect(await ping()).toEqual([404, 404]);

  expect(await admin.rebuildDirectory({})).toEqual({ boards: 2, pingAddresses: 3, corrected: 6, emptyBoards: [] });
  expect([await names(), await rowsOf("ping_addresses"), await ping()]).toEqual([boards, addresses, [200, 200]]);

  await env.DB.exec("insert into boards values ('hollow', 'Hollow', 0)");
  expect(await admin.rebuildDirectory({})).toMatchObject({ boards: 2, corrected: 0, emptyBoards: ["hollow"] });
});
