import { text } from "node:stream/consumers";
import type { Severity } from "../protocol/boards.ts";
import { limits } from "../protocol/limits.ts";
import { Refusal } from "../protocol/refusal.ts";
import { plural, shorten } from "../protocol/words.ts";
import { fit } from "../runner/text.ts";
import { connect } from "./connection.ts";
import { findLastingCredentials, type Place } from "./credentials.ts";
import { CommandFailure } from "./failure.ts";
import { show } from "./output.ts";
import { oneLine } from "./terminal.ts";

interface AlertFlags extends Place {
  severity: Severity;
  key?: string;
  body?: string;
  url?: string;
  resolve?: boolean;
}

/** Scripts pass on whatever went wrong, and an alert that is too long or untidy is still better sent than refused. */
export async function alert(title: string, flags: AlertFlags): Promise<void> {
  if (title === "list")
    throw new CommandFailure('That would raise an alert called "list". Run `signalbox alerts list`.');
  const { board, ...connection } = findLastingCredentials(flags);
  const body = flags.body === "-" ? await text(process.stdin) : flags.body;
  const raised = await connect(connection)
    .raiseAlert({
      title: shorten(oneLine(title), limits.titleChars),
      severity: flags.severity,
      key: flags.key,
      body: body && fit(body.trimEnd(), limits.alertBodyChars),
      board,
      url: flags.url,
      resolved: flags.resolve,
    })
    .catch((error) => {
      // A script resolves after every success, most often with nothing to resolve.
      if (flags.resolve && error instanceof Refusal && error.is("not-found")) return null;
      throw error;
    });
  if (!raised) return show(null, "No such alert has been raised, so there is none to resolve.");

  const { id, state, count, decision } = raised;
  const words = `Alert ${id} is ${state}, after ${plural(count, "report")}. ${decision.message}`;
  show(raised, oneLine(words));
}
