import { Cron } from "croner";

export interface CronSchedule {
  cron: string;
  timeZone: string;
}

/** A time that a clock change skips comes when the clock jumps, and one that it repeats comes once. */
export function nextTimes({ cron, timeZone }: CronSchedule, after: number, count: number): number[] {
  return new Cron(cron, { timezone: timeZone }).nextRuns(count, new Date(after)).map((time) => time.getTime());
}

/** What is wrong with a cron text, or null. */
export function faultInCron(schedule: CronSchedule, now: number): string | null {
  const advice = 'Use five fields, such as "30 2 * * 1-5" for 02:30 on weekdays';
  // With a colon, croner would take it for a single date.
  if (schedule.cron.includes(":")) return advice;
  try {
    return nextTimes(schedule, now, 1).length > 0 ? null : "That time never comes";
  } catch (error) {
    const fault = (error as Error).message.replace(/^CronPattern: /, "");
    // Of a wrong count, croner says that it takes up to seven, which would only muddle the advice.
    return schedule.cron.split(/\s+/).length === 5 ? `${advice} (${fault})` : advice;
  }
}
