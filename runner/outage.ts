/**
 * Tells a person that the control plane is gone, which it cannot do itself. An outage is one request that goes
 * unanswered however often it is sent, for as long as the repository says, while this machine is awake.
 */
import { once } from "node:events";
import { HOUR, SECOND } from "../protocol/time.ts";
import { type Config, readConfig } from "./agents/config.ts";
import { messageOf } from "./failure.ts";
import { type Clone, fetchBase, findLastBase } from "./git/clone.ts";
import { describeResult } from "./host/command.ts";
import { findFreshestBase, runNamedCommand } from "./host/named-command.ts";
import { startStopwatch } from "./lease/clock.ts";
import { type Connection, pause } from "./lease/connection.ts";
import { createSecrets } from "./secrets.ts";

const TICK_MS = SECOND;
/** A tick that takes this long was slept through. */
const SLEEP_MS = 30 * SECOND;
const REFRESH_MS = HOUR;
const COMMAND_LIMIT_SECONDS = 60;

export interface OutageWatch {
  /** Gives `request` back. One request at a time, or an outage would be told of twice. */
  during<Value>(request: Promise<Value>): Promise<Value>;
  /** Resolves once the runner is stopping and nothing of the watch is left running. */
  ended(): Promise<unknown>;
}

export function watchForOutages(connection: Connection, runnersClone: Clone): OutageWatch {
  const { url, slug, runner, log, stopping } = connection;
  const clone = { ...runnersClone, signal: stopping };
  const secrets = createSecrets(clone.checkout.env);
  secrets.add([connection.token()]);
  const warn = (message: string) => stopping.aborted || log.warn(secrets.mask(message));

  /** When the network is gone it is too late to fetch, and an idle runner has no other reason to. */
  async function keepFresh(): Promise<void> {
    while (!stopping.aborted) {
      await fetchBase(clone)
        .then((base) => readConfig(clone, base))
        .catch((error) => warn(`The settings on the default branch cannot be read: ${messageOf(error)}`));
      await pause(REFRESH_MS, stopping);
    }
  }

  /** The command to run, once the silence has lasted; undefined if it ends first. */
  async function waitOut(over: AbortSignal): Promise<string | undefined> {
    let config: Config | undefined;
    let awakeMs = 0;
    while (!config || awakeMs < config.outageSeconds * SECOND) {
      const sinceTick = startStopwatch();
      await pause(TICK_MS, over);
      if (over.aborted) return undefined;
      // From nothing, since a laptop wakes briefly and without a network many times in a night.
      awakeMs = sinceTick() > SLEEP_MS ? 0 : awakeMs + sinceTick();
      const base = config ? null : await findLastBase(clone);
      if (base) config = await readConfig(clone, base);
    }
    return config.outageCommand;
  }

  async function tell(command: string, kind: "firing" | "resolved", title: string, body: string): Promise<void> {
    // As for a notification, so that one command serves a channel too.
    const env = {
      SIGNALBOX_ALERT_KIND: kind,
      SIGNALBOX_ALERT_SEVERITY: "critical",
      SIGNALBOX_ALERT_TITLE: title,
      SIGNALBOX_ALERT_BODY: body,
      SIGNALBOX_ALERT_URL: url,
    };
    const order = { command, env, timeLimitSeconds: COMMAND_LIMIT_SECONDS };
    const result = await runNamedCommand(clone, await findFreshestBase(clone, warn), order, {
      secrets,
      onNotice: warn,
    });
    log[result.ok ? "info" : "error"](`${title}. ${describeResult(command, result)}`);
  }

  async function follow(over: AbortSignal, since: string): Promise<void> {
    const command = await waitOut(over);
    if (!command) return;
    const who = `Runner ${runner} of the board "${slug}"`;
    const risk = "If Signalbox is down, no work starts and no alert is sent.";
    await tell(command, "firing", "Signalbox cannot be reached", `${who} has had no answer since ${since}. ${risk}`);
    if (!over.aborted) await once(over, "abort");
    if (stopping.aborted) return;
    await tell(command, "resolved", "Signalbox answers again", `${who} has contact again, having lost it at ${since}.`);
  }

  const refreshing = keepFresh();
  let following: Promise<unknown> = Promise.resolve();
  return {
    during(request) {
      const over = new AbortController();
      const since = new Date().toString().replace(/ \(.*/, "");
      // In turn, so that the end of one outage is told before the start of the next.
      following = following
        .then(() => follow(over.signal, since))
        .catch((error) => warn(`The outage command cannot be run: ${messageOf(error)}`));
      return request.finally(() => over.abort());
    },
    ended: () => Promise.all([refreshing, following]),
  };
}
