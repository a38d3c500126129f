import type { Health } from "../../protocol/status.ts";
import { connect } from "../connection.ts";
import { findCredentials, type Place } from "../credentials.ts";
import { explain } from "../explain.ts";
import { asJson, oneLine } from "../terminal.ts";
import { describeStatus } from "./describe.ts";

/** Those of a Nagios plugin. */
export const exitCodes: Record<Health, number> = { ok: 0, attention: 1, down: 2, unknown: 3 };

export async function status(flags: Place & { json?: boolean }): Promise<void> {
  try {
    const answer = await connect(findCredentials(flags)).getStatus({});
    console.log(flags.json ? asJson(answer) : describeStatus(answer));
    process.exitCode = exitCodes[answer.health] ?? exitCodes.unknown;
  } catch (error) {
    const headline = explain(error);
    console.log(flags.json ? asJson({ health: "unknown", headline }) : `UNKNOWN  ${oneLine(headline)}`);
    process.exitCode = exitCodes.unknown;
  }
}
