import { MINUTE, SECOND } from "../../protocol/time.ts";
import { LOG_REMOVED } from "../../protocol/words.ts";
import { isFinal, pause } from "../../runner/lease/connection.ts";
import type { Place } from "../credentials.ts";
import { explain } from "../explain.ts";
import { isReaderGone, say, showNext } from "../output.ts";
import type { Reference } from "../reference.ts";
import { findTarget, findTargetOf, type Target } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { listenForHints } from "./hints.ts";
import { showEnd, showStart, showWait } from "./lines.ts";
import { type Look, oneRun, type Subject, ticketRuns } from "./subject.ts";
import { openTranscript, type Transcript } from "./transcript.ts";

interface LogsFlags extends Place {
  follow?: boolean;
  all?: boolean;
  full?: boolean;
}

const POLL_MS = 5 * SECOND;
const POLL_WITH_SOCKET_MS = 30 * SECOND;
const LONGEST_OUTAGE_MS = 10 * MINUTE;

export async function logs(what: Reference | string, flags: LogsFlags): Promise<void> {
  const target = await (typeof what === "string" ? findTarget(flags) : findTargetOf(what, flags));
  const subject = await (typeof what === "string" ? oneRun(target, what) : ticketRuns(target, what.id, flags));
  const printer = createPrinter(target, flags.full ?? false);
  if (flags.follow) return follow(target, subject, printer);

  const { runs, isOpen } = await printer.catchUp(await subject.look());
  if (isOpen) say("There is more to come. Add --follow to see it.");
  else if (runs.length === 0) say("This ticket has had no run, or none as recent as the board's history.");
}

type Printer = ReturnType<typeof createPrinter>;

/** Remembers what it has printed, so that a catch-up that failed halfway can be made again. */
function createPrinter(target: Target, full: boolean) {
  const ended = new Set<string>();
  let live: Transcript | undefined;
  let lastWait: string | undefined;
  return {
    live: () => live,
    async catchUp(look: Look): Promise<Look> {
      for (const run of look.runs.filter(({ id }) => !ended.has(id))) {
        if (live?.id !== run.id) {
          showStart(run);
          if (run.logRemoved) say(LOG_REMOVED);
          live = openTranscript(target, run.id, full);
        }
        await live.readStored();
        if (run.state === "running") break;
        showEnd(run);
        ended.add(run.id);
        live = undefined;
      }
      if (look.wait && look.wait !== lastWait) showWait(look.wait);
      lastWait = look.wait;
      return look;
    },
  };
}

async function follow(target: Target, subject: Subject, printer: Printer): Promise<void> {
  let news = new AbortController();
  const wake = () => news.abort();
  const hints = listenForHints(
    target,
    (hint) => {
      if (hint.type === "events" && hint.events.some(({ ticketId }) => subject.concerns(ticketId))) wake();
      const live = printer.live();
      if (hint.type !== "log" || hint.runId !== live?.id) return;
      const wasBehind = live.isBehind();
      live.hear(hint.entries);
      if ((live.isBehind() && !wasBehind) || isReaderGone()) wake();
    },
    wake,
  );
  const patiently = createPatience();

  try {
    while (!isReaderGone()) {
      news = new AbortController();
      hints.ensureOpen();
      const outcome = await patiently(async () => {
        const { isOpen } = await printer.catchUp(await subject.look());
        return isOpen ? undefined : subject.outcome();
      });
      if (outcome) {
        showNext({ type: "end", ...outcome }, oneLine(outcome.message));
        process.exitCode = outcome.ok ? 0 : 1;
        return;
      }
      const isQuiet = hints.isUp() && !printer.live()?.isBehind();
      await pause(isQuiet ? POLL_WITH_SOCKET_MS : POLL_MS, news.signal);
      if (!news.signal.aborted) hints.probe();
    }
  } finally {
    hints.close();
  }
}

/** Gives undefined for an attempt that met an outage, until the outage has lasted too long. */
function createPatience() {
  let downSince: number | undefined;
  return async <Value>(attempt: () => Promise<Value>): Promise<Value | undefined> => {
    try {
      const value = await attempt();
      if (downSince !== undefined) console.error("Signalbox answers again.");
      downSince = undefined;
      return value;
    } catch (error) {
      if (isFinal(error) || performance.now() - (downSince ?? Infinity) > LONGEST_OUTAGE_MS) throw error;
      if (downSince === undefined) console.error(oneLine(`${explain(error)} Waiting for it.`));
      downSince ??= performance.now();
      return undefined;
    }
  };
}
