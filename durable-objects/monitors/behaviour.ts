import { shortPage } from "../../protocol/paging.ts";
import { iso } from "../../protocol/time.ts";
import { Allowances } from "../runtime/allowance.ts";
import type { Behaviour, Context } from "../runtime/context.ts";
import { nextTimes } from "../runtime/cron.ts";
import { readBacklog } from "../runtime/outbox.ts";
import { listPingHashes, preparePingKey, setPingKey } from "./heartbeats/addresses.ts";
import { noticeSilence } from "./heartbeats/deadline.ts";
import { ping } from "./heartbeats/ping.ts";
import { checkCron } from "./heartbeats/settings.ts";
import { addMonitor, deleteMonitor, startSelfTest, updateMonitor } from "./manage.ts";
import { findMonitors, readBoard, requireMonitor } from "./queries.ts";
import { endRollout, startWatch } from "./rollouts/rollout.ts";
import { board } from "./schema.ts";
import { reportAgain } from "./trouble.ts";
import { showMonitor, showSighting, TIMES_SHOWN } from "./views.ts";

const showAll = (ctx: Context) => findMonitors(ctx).map((monitor) => showMonitor(ctx, monitor));

export function monitorsBehaviour(): Behaviour<"monitors", Context> {
  const allowances = new Allowances();
  return {
    extend: (ctx) => ctx,
    chores: [noticeSilence, reportAgain, endRollout],

    admit(ctx, name) {
      if (name !== "openMonitors") readBoard(ctx);
    },

    handlers: {
      openMonitors({ db }, { slug }) {
        db.insert(board).values({ slug }).onConflictDoNothing().run();
        return null;
      },
      listMonitors: (ctx, input) => shortPage(showAll(ctx), input),
      inspectMonitors: (ctx) => ({ status: showAll(ctx), backlog: readBacklog(ctx) }),
      getMonitor: (ctx, { id }) => showMonitor(ctx, requireMonitor(ctx, id)),
      getMonitorHistory: (ctx, { id, ...input }) => shortPage(requireMonitor(ctx, id).history.map(showSighting), input),
      createMonitor: (ctx, input) => showMonitor(ctx, addMonitor(ctx, input)),
      updateMonitor,
      deleteMonitor,
      startSelfTest,
      startWatch,

      ping: (ctx, input) => ping(ctx, allowances, input),
      preparePingKey,
      setPingKey,
      listPingHashes,
      previewSchedule(ctx, schedule) {
        checkCron(ctx, schedule);
        return { nextTimes: nextTimes(schedule, ctx.now, TIMES_SHOWN).map(iso) };
      },
    },
  };
}
