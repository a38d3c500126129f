import { HeartbeatFields, pingSlugOf } from "../../../protocol/monitors.ts";
import type { Input } from "../../../protocol/operations.ts";
import { refuseField } from "../../../protocol/refusal.ts";
import { validate } from "../../../protocol/validate.ts";
import type { Context } from "../../runtime/context.ts";
import { type CronSchedule, faultInCron } from "../../runtime/cron.ts";
import type { HeartbeatWatch } from "../schema.ts";
import { findHeartbeat, listAddress, randomUuid } from "./addresses.ts";

export function checkCron(ctx: Context, schedule: CronSchedule): void {
  const fault = faultInCron(schedule, ctx.now);
  if (fault) throw refuseField("cron", fault);
}

/** Giving one kind of schedule drops the other. */
export function changeHeartbeat(ctx: Context, watch: HeartbeatWatch, changes: Partial<HeartbeatFields>) {
  if (changes.cron && changes.periodSeconds) throw refuseField("cron", "Give this or periodSeconds, not both");
  const dropped = { ...(changes.cron && { periodSeconds: null }), ...(changes.periodSeconds && { cron: null }) };
  const fields = validate(HeartbeatFields, { ...watch, ...changes, ...dropped });

  const { cron, timeZone, periodSeconds, pingSlug } = fields;
  if (cron !== null) checkCron(ctx, { cron, timeZone });
  else if (periodSeconds === null) throw refuseField("periodSeconds", "Give this or cron");

  const namesake = findHeartbeat(ctx, "pingSlug", pingSlug);
  if (namesake && namesake.watch.uuid !== watch.uuid) throw refuseField("pingSlug", `${namesake.name} has it already`);
  return { ...watch, ...fields };
}

export function newHeartbeat(ctx: Context, input: Input<"createMonitor">): HeartbeatWatch {
  const uuid = input.uuid?.toLowerCase() ?? randomUuid(ctx);
  const owner = findHeartbeat(ctx, "uuid", uuid);
  if (owner) throw refuseField("uuid", `${owner.name} has it already`);
  listAddress(ctx, uuid, true);

  const defaults = { periodSeconds: null, cron: null, timeZone: "UTC", graceSeconds: 3600 };
  const fresh = { uuid, pingSlug: freeSlug(ctx, input.name), countsFrom: ctx.now, run: null, isSelfTest: false };
  return changeHeartbeat(ctx, { kind: "heartbeat", ...defaults, ...fresh }, input);
}

function freeSlug(ctx: Context, name: string): string {
  const stem = pingSlugOf(name) || "heartbeat";
  let slug = stem;
  for (let number = 2; findHeartbeat(ctx, "pingSlug", slug); number++) slug = `${stem}-${number}`;
  return slug;
}
