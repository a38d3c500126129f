import { describeDestination, describeRules } from "../../protocol/publishing-words.ts";
import type { Queue, QueueDestination, QueueRules } from "../../protocol/queues.ts";
import { SECOND } from "../../protocol/time.ts";
import { duration } from "../../protocol/words.ts";
import { apiAt, type Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { show } from "../output.ts";
import { parseSeconds } from "../seconds.ts";
import { table } from "../table.ts";
import { findTarget } from "../target.ts";
import { coloured, facts, happened, heading, paragraphs } from "../words.ts";

type Flags = Place &
  Partial<Record<"url" | "command" | "purpose" | "gap" | "hours" | "timeZone" | "quiet", string>> & {
    from?: string[];
    fromAll?: boolean;
    maxChars?: number;
    perDay?: number;
  };

function describe({
  name,
  purpose,
  boards,
  maxChars,
  rules,
  paused,
  quietSeconds,
  destination,
  traffic,
}: Queue): string {
  const summary = facts({
    For: purpose,
    "Goes to": describeDestination(destination),
    Rules: describeRules(rules),
    Boards: boards ? boards.join(", ") || "None" : "All",
    Longest: maxChars,
    "Alerts after": quietSeconds && duration(quietSeconds * SECOND),
    "Last delivery": happened(traffic.lastDelivery),
    "Last error": happened(traffic.lastError),
  });
  return `${heading(paused ? `${name} (paused)` : name)}\n${summary}`;
}

const showQueue = (queue: Queue) => show(queue, describe(queue));

export async function list(flags: Place): Promise<void> {
  const { items } = await apiAt(flags).listQueues({});
  show({ items }, paragraphs(...items.map(describe)) || "No queues.");
}

async function destinationIn(flags: Flags): Promise<QueueDestination | undefined> {
  const { url, command, board } = flags;
  if (url !== undefined) return { type: "webhook", url };
  if (command !== undefined) return { type: "command", command, board: (await findTarget(flags)).slug };
  if (board) throw new CommandFailure("--board goes with --command. To say which boards may submit, use --from.");
  return undefined;
}

function parseHours(typed: string): QueueRules["hours"] {
  if (typed.trim().toLowerCase() === "any") return null;
  const [, from, to] = /^(\d\d?:\d\d) ?[-–] ?(\d\d?:\d\d)$/.exec(typed.trim()) ?? [];
  if (!from || !to) throw new CommandFailure(`--hours must be such as 09:00-17:00, or "any", not "${typed}".`);
  return { from: from.padStart(5, "0"), to: to.padStart(5, "0") };
}

/** Rules are replaced whole, so those that no flag names are taken from `rules`. */
function settingsIn(flags: Flags, rules: Partial<QueueRules>) {
  const { purpose, maxChars, from, fromAll, perDay, gap, hours, timeZone, quiet } = flags;
  return {
    ...{ purpose, maxChars, boards: fromAll ? null : from },
    quietSeconds: quiet === undefined ? undefined : parseSeconds(quiet, "--quiet") || null,
    rules: {
      timeZone: timeZone ?? rules.timeZone,
      maxPerDay: perDay === undefined ? rules.maxPerDay : perDay || null,
      minGapSeconds: gap === undefined ? rules.minGapSeconds : parseSeconds(gap, "--gap"),
      hours: hours === undefined ? rules.hours : parseHours(hours),
    },
  };
}

export async function add(name: string, flags: Flags): Promise<void> {
  const settings = settingsIn(flags, { timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone });
  const destination = await destinationIn(flags);
  if (!destination) throw new CommandFailure("Say where it releases, with --url or --command.");
  showQueue(await apiAt(flags).createQueue({ name, ...settings, destination }));
}

export async function set(name: string, flags: Flags): Promise<void> {
  const api = apiAt(flags);
  const stored = (await api.listQueues({})).items.find((queue) => queue.name === name.trim().toLowerCase());
  showQueue(
    await api.updateQueue({ name, ...settingsIn(flags, stored?.rules ?? {}), destination: await destinationIn(flags) }),
  );
}

export const setPaused = async (paused: boolean, name: string, flags: Place) =>
  showQueue(await apiAt(flags).updateQueue({ name, paused }));

export async function secret(name: string, flags: Place): Promise<void> {
  const reply = await apiAt(flags).getQueueSecret({ name });
  show(reply, reply.secret);
}

export async function remove(name: string, flags: Place & { yes?: boolean }): Promise<void> {
  if (!flags.yes)
    throw new CommandFailure(`This would delete the queue ${name}, and the record of what it published. Add --yes.`);
  await apiAt(flags).deleteQueue({ name });
  show({ name }, `Deleted the queue ${name}.`);
}

export async function calendar(queue: string | undefined, flags: Place & { pastDays?: number; timeZone?: string }) {
  const answer = await apiAt(flags).getCalendar({ queue, pastDays: flags.pastDays, timeZone: flags.timeZone });
  const entries = [
    ...answer.days.flatMap(({ date, entries }) =>
      entries.map((entry) => ({ ...entry, when: `${date} ${entry.clock}` })),
    ),
    ...answer.held.map((entry) => ({ ...entry, when: "held" })),
  ];
  const words = table(entries, {
    when: ({ when }) => when,
    item: ({ id }) => id,
    queue: ({ queue }) => queue,
    state: ({ state }) => coloured(state),
    waits: ({ waitingFor }) => waitingFor?.kind ?? "-",
    headline: ({ headline }) => headline,
  });
  show(
    answer,
    entries.length > 0 ? `${words}\nTimes are in ${answer.timeZone}.` : "Nothing went out, and nothing is planned.",
  );
}
