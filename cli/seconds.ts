import { DAY, HOUR, MINUTE, SECOND } from "../protocol/time.ts";
import { CommandFailure } from "./failure.ts";

const unitMs: Record<string, number> = { s: SECOND, m: MINUTE, h: HOUR, d: DAY, w: 7 * DAY };

export function parseSeconds(typed: string, flag: string): number {
  const [, amount, unit] = /^(\d+) ?([smhdw]?)$/.exec(typed.trim().toLowerCase()) ?? [];
  if (!amount) throw new CommandFailure(`${flag} must be a time such as 90s, 15m, 6h, 1d or 1w, not "${typed}".`);
  return (Number(amount) * (unitMs[unit ?? ""] ?? SECOND)) / SECOND;
}
