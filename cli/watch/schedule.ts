import { DAY, HOUR, SECOND } from "../../protocol/time.ts";
import { CommandFailure } from "../failure.ts";
import { machineTimeZone } from "../installation.ts";
import { parseSeconds } from "../seconds.ts";

export interface ScheduleFlags {
  period?: string;
  cron?: string;
  timeZone?: string;
  grace?: string;
}

export const defaultSchedule = { periodSeconds: DAY / SECOND, graceSeconds: HOUR / SECOND };

/** The fields of a heartbeat that the flags set. */
export function scheduleIn(flags: ScheduleFlags) {
  const { period, cron, grace, timeZone = machineTimeZone() } = flags;
  if (period !== undefined && cron !== undefined) throw new CommandFailure("Give --period or --cron, not both.");
  return {
    ...(period !== undefined && { periodSeconds: parseSeconds(period, "--period"), cron: null }),
    ...(cron !== undefined && { cron: cron.trim(), timeZone, periodSeconds: null }),
    ...(grace !== undefined && { graceSeconds: parseSeconds(grace, "--grace") }),
  };
}
