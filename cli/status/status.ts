import type { Health } from "../../protocol/status.ts";
import { apiAt, type Place } from "../credentials.ts";
import { explain } from "../explain.ts";
import { show } from "../output.ts";
import { oneLine } from "../terminal.ts";
import { describeStatus } from "./describe.ts";

/** Those of a Nagios plugin. */
export const exitCodes: Record<Health, number> = { ok: 0, attention: 1, down: 2, unknown: 3 };

export async function status(flags: Place): Promise<void> {
  try {
    const answer = await apiAt(flags).getStatus({});
    show(answer, describeStatus(answer));
    process.exitCode = exitCodes[answer.health] ?? exitCodes.unknown;
  } catch (error) {
    const headline = explain(error);
    show({ health: "unknown", headline }, `UNKNOWN  ${oneLine(headline)}`);
    process.exitCode = exitCodes.unknown;
  }
}
