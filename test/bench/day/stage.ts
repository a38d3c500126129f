/** The means to play on a control plane that is inside the meter, by the meter's clock. */
import { once } from "node:events";
import { WebSocket } from "ws";
import { createClient } from "../../../protocol/client.ts";
import { routes } from "../../../protocol/operations.ts";
import { type FromRunner, socketPath } from "../../../protocol/socket.ts";
import { DAY } from "../../../protocol/time.ts";
import type { ControlPlane } from "../../support/control-plane.ts";
import { readManifest } from "../wrapped.ts";
import { ACTIVITY_HEADER, type Usage } from "./usage.ts";

/** Somebody's doings. It yields how many milliseconds pass before the next. */
export type Part = AsyncGenerator<number, void>;
export type Stage = Awaited<ReturnType<typeof openStage>>;

export async function openStage({ url, api }: ControlPlane) {
  const [cron] = (await readManifest()).crons;
  let socketMessages = 0;
  let now = 0;

  async function answered(address: string, init: RequestInit): Promise<string> {
    const response = await fetch(new URL(address, url), init);
    if (!response.ok) throw new Error(`${address} answered ${response.status}: ${await response.text()}`);
    return response.text();
  }

  const control = async (name: string, input = {}) =>
    JSON.parse(await answered(`/api/meter/${name}`, { method: "POST", body: JSON.stringify(input) }));

  async function advance(to: number): Promise<void> {
    now = to;
    await control("advance", { to, socketMessages });
  }

  const labelled = (activity: string, init: RequestInit) => ({
    ...init,
    headers: { ...Object.fromEntries(new Headers(init.headers)), [ACTIVITY_HEADER]: activity },
  });

  await advance(Math.ceil(Date.now() / DAY) * DAY);
  return {
    url,
    cron,
    admin: api,
    now: () => now,
    async skip(ms: number) {
      now += ms;
      await control("skip", { to: now });
    },
    sweep: () => control("sweep"),
    request: (activity: string, address: string, init: RequestInit = {}) => answered(address, labelled(activity, init)),
    apiFor: (activity: string, token: string) =>
      createClient(routes, { url, token, fetch: (address, init) => fetch(address, labelled(activity, init)) }),

    /** Opens a runner's socket, and gives the function that sends on it. */
    async connect(slug: string, runner: string, token: string) {
      const headers = { Authorization: `Bearer ${token}` };
      const socket = new WebSocket(url.replace("http", "ws") + socketPath(slug, runner), { headers });
      await once(socket, "open");
      return async (messages: FromRunner[]) => {
        for (const message of messages) socket.send(JSON.stringify(message));
        socketMessages += messages.length;
        await advance(now);
      };
    },

    /** Plays the parts side by side, one step at a time, and gives what each activity used. */
    async play(parts: Part[], forMs: number): Promise<Record<string, Usage>> {
      await control("settle");
      const end = now + forMs;
      const agenda = parts.map((part) => ({ part, at: now }));
      for (;;) {
        const next = agenda.reduce((first, each) => (each.at < first.at ? each : first));
        if (next.at >= end) break;
        if (next.at > now) await advance(next.at);
        const step = await next.part.next();
        next.at = step.done ? Infinity : now + step.value;
      }
      await advance(end);
      return control("settle");
    },
  };
}
