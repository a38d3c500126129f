import { Allowances } from "../runtime/allowance.ts";
import type { Behaviour } from "../runtime/context.ts";
import { addBoard } from "./boards.ts";
import type { AlertsContext } from "./context.ts";
import { acknowledgeAlert, callOffAlert, forgetBoard, resolveAlert, snoozeAlert } from "./controls.ts";
import { deliverBriefing } from "./delivery/briefing.ts";
import { bundleNotices } from "./delivery/bundle.ts";
import { createChannel, deleteChannel, listChannels, testChannel, updateChannel } from "./delivery/channels.ts";
import { askRunners, hearOfCommand } from "./delivery/commands.ts";
import { getDelivery, listDeliveries } from "./delivery/deliveries.ts";
import { raiseAlert, reportAlerts } from "./intake.ts";
import { reviewDueAlerts } from "./lifecycle.ts";
import { clear } from "./report.ts";
import { getAlertSettings, preparePush, updateAlertSettings } from "./settings.ts";
import { createSilence, deleteSilence, listSilences } from "./silences.ts";
import { hearOfTriage } from "./triage.ts";
import { getAlert, inspectAlerts, listAlerts } from "./views.ts";
import { awaitFirstSweep, hearOfSweep, missSweep } from "./watcher.ts";

export function alertsBehaviour(publicUrl: string | undefined): Behaviour<"alerts", AlertsContext> {
  const allowances = new Allowances();
  return {
    extend: (ctx) => ({ ...ctx, allowances, publicUrl }),
    chores: [missSweep, reviewDueAlerts, bundleNotices, askRunners],
    handlers: {
      raiseAlert,
      reportAlerts,
      clearAlert(ctx, { board, key }) {
        clear(ctx, board, key);
        return null;
      },
      callOffAlert,
      listAlerts,
      getAlert,
      acknowledgeAlert,
      snoozeAlert,
      resolveAlert,
      hearOfTriage,

      getAlertSettings,
      updateAlertSettings,
      listSilences,
      createSilence,
      deleteSilence,

      listChannels,
      createChannel,
      updateChannel,
      deleteChannel,
      testChannel,
      listDeliveries,
      getDelivery,
      preparePush,
      hearOfCommand,
      deliverBriefing,

      meetBoard(ctx, { slug }) {
        addBoard(ctx, slug);
        awaitFirstSweep(ctx);
        return null;
      },
      forgetBoard,
      hearOfSweep,
      inspectAlerts,
    },
  };
}
