/** The built Worker, unchanged, inside counters. The benchmark drives its clock and its cron through `/api/meter/`. */

import type { Bindings } from "../../../../durable-objects/runtime/bindings.ts";
import { ACTIVITY_HEADER } from "../usage.ts";
import { begin, charge, settle } from "./account.ts";
import { meterBindings } from "./bindings.ts";
import { moveClock } from "./clock.ts";
import * as product from "./index.js";
import { alarms, heard, meterObject } from "./object.ts";

export const Board = meterObject("BOARD", product.Board);
export const Monitors = meterObject("MONITORS", product.Monitors);
export const Alerts = meterObject("ALERTS", product.Alerts);
export const Workspace = meterObject("WORKSPACE", product.Workspace);

const controls = {
  /** Once the socket messages that were sent have been handled, rings each alarm on the way at its time. */
  async advance(env: Bindings, { to, socketMessages }: { to: number; socketMessages: number }) {
    while (heard.socketMessages < socketMessages) await scheduler.wait(1);
    for (;;) {
      const [address, at] = [...alarms].sort(([, one], [, other]) => one - other)[0] ?? ["", Infinity];
      moveClock(Math.min(at, to));
      if (at > to) return;
      const [binding, name] = address.split("/");
      alarms.delete(address);
      begin(binding === "MONITORS" ? "probes and monitors' alarms" : "other alarms");
      await env[binding].getByName(name).ring();
    }
  },

  /** As after an outage: what fell due on the way is rung once, at the next advance. */
  skip: (_: Bindings, { to }: { to: number }) => moveClock(to),

  async sweep(env: Bindings) {
    begin("the sweep");
    charge("workerRequests");
    await product.default.scheduled({}, meterBindings(env));
  },

  settle,
};

export default {
  async fetch(request, env, context) {
    const [, control] = request.url.split("/api/meter/");
    if (control) return Response.json((await controls[control](env, await request.json())) ?? null);
    begin(request.headers.get(ACTIVITY_HEADER) ?? "setting up");
    charge("workerRequests");
    return product.default.fetch(request, meterBindings(env), context);
  },
} satisfies ExportedHandler<Bindings>;
