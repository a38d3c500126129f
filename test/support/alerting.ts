/** A fresh `Alerts` object for each test, and webhook receivers in place of the network. */
import { runDurableObjectAlarm, runInDurableObject } from "cloudflare:test";
import { env, exports } from "cloudflare:workers";
import { afterEach, beforeEach, vi } from "vitest";
import { admin, passSeconds } from "./workerd.ts";

const receivers = new Map();
const alertsObject = () => env.ALERTS.getByName("alerts");

beforeEach(async () => {
  for (const { slug } of (await admin.listBoards({ limit: 200 })).items) await admin.deleteBoard({ slug });
  await runInDurableObject(alertsObject(), (object) => object.erase());
  vi.spyOn(globalThis, "fetch").mockImplementation(async (input, init) => {
    const request = new Request(input, init);
    return receivers.get(new URL(request.url).hostname).receive(request);
  });
});
afterEach(() => vi.restoreAllMocks());

/** Accepts what it is sent, unless `answer` is set to a function that makes another response. */
export function newReceiver() {
  const receiver = {
    url: `https://${crypto.randomUUID()}.localhost/a-secret-path`,
    answer: undefined,
    attempts: 0,
    heard: [],
    requests: [],
    titles: () => receiver.heard.map(({ title }) => title),
    async receive(request) {
      receiver.attempts++;
      const { url, headers } = request;
      const bytes = Buffer.from(await request.arrayBuffer());
      receiver.requests.push({ url, headers, bytes });
      if (receiver.answer) return receiver.answer(request);
      if (!/octet-stream|urlencoded/.test(headers.get("Content-Type")))
        receiver.heard.push(JSON.parse(`${bytes}` || "null"));
      return new Response();
    },
  };
  receivers.set(new URL(receiver.url).hostname, receiver);
  return receiver;
}

export async function newChannel(fields = {}) {
  const receiver = newReceiver();
  const { id } = await admin.createChannel({ type: "webhook", name: "phone", url: receiver.url, ...fields });
  return Object.assign(receiver, { id });
}

/** Fires the alarms that are due, until the objects have nothing more to say to each other. */
export async function settle(...boards) {
  const objects = [
    alertsObject(),
    env.WORKSPACE.getByName("workspace"),
    ...boards.flatMap((board) => [board.object(), env.MONITORS.getByName(board.slug)]),
  ];
  for (let round = 0; round < 50; round++) {
    let isQuiet = true;
    for (const object of objects) {
      const alarmAt = await runInDurableObject(object, (_, { storage }) => storage.getAlarm());
      if (alarmAt === null || alarmAt > Date.now()) continue;
      await runDurableObjectAlarm(object);
      isQuiet = false;
    }
    if (isQuiet) return;
  }
  throw new Error("The objects keep each other busy");
}

export async function wait(seconds, ...boards) {
  await settle(...boards);
  passSeconds(seconds);
  await settle(...boards);
}

export const sweep = () => exports.default.scheduled({ cron: "*/15 * * * *" });

export async function raise(title, fields = {}) {
  const alert = await admin.raiseAlert({ title, severity: "critical", ...fields });
  await settle();
  return alert;
}

/** Oldest first, as `kind×reports`. */
export async function historyOf({ id }) {
  return (await admin.getAlert({ id })).history.reverse().map(({ kind, reports }) => `${kind}×${reports}`);
}
