import type { Briefing, BriefingItem, Mark } from "../../protocol/briefing.ts";
import { headlineOf, sectionNames } from "../../protocol/briefing-words.ts";
import type { Client } from "../../protocol/client.ts";
import { plural } from "../../protocol/words.ts";
import { connect } from "../connection.ts";
import { apiAt, findCredentials, type Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { machineTimeZone } from "../installation.ts";
import { show, warnIncomplete } from "../output.ts";
import { parseSeconds } from "../seconds.ts";
import { alignRows, type Cell } from "../table.ts";
import { oneLine } from "../terminal.ts";
import { heading, paragraphs, relative } from "../words.ts";

export async function view(flags: Place & { all?: boolean; timeZone?: string }): Promise<void> {
  const { all, timeZone = machineTimeZone() } = flags;
  const credentials = findCredentials(flags);
  const briefing = await connect(credentials).getBriefing({ all, timeZone });
  show(briefing, describe(briefing, credentials.url, all));
  if (briefing.unreachable.length > 0) warnIncomplete(`No answer from ${briefing.unreachable.join(", ")}.`);
}

const nameMark = ({ state, until }: Mark) => (until ? `${state}, back ${relative(until)}` : state);

const withBoard = (title: string, boardName: string | null) =>
  boardName && !title.startsWith(`${boardName} `) ? `${boardName}: ${title}` : title;

function describe(briefing: Briefing, url: string, withMarked = false): string {
  const rowsOf = ({ id, section, boardName, title, reason, path, mark }: BriefingItem): Cell[][] => [
    [
      { text: id, colour: section === "urgent" ? "red" : "dim" },
      `${mark ? `[${nameMark(mark)}] ` : ""}${withBoard(title, boardName)}`,
    ],
    ["", { text: `${reason} · ${new URL(path, url)}`, colour: "dim" }],
  ];
  const sections = [...Map.groupBy(briefing.items, ({ section }) => section)].map(([section, items]) =>
    [heading(sectionNames[section] ?? section), ...alignRows(items.flatMap(rowsOf))].join("\n"),
  );
  const leftOut = !withMarked && briefing.marked > 0;
  return paragraphs(
    `${headlineOf(briefing)}.`,
    ...sections,
    leftOut && `${plural(briefing.marked, "marked item")} left out. Add --all to see what you marked.`,
  );
}

/** The API takes any id, since checking one means asking every board. A mistyped one must not pass for a success. */
async function findItems(api: Client, ids: string[]): Promise<BriefingItem[]> {
  const { items } = await api.getBriefing({ all: true });
  return ids.map((typed) => {
    const item = items.find(({ id }) => id === typed.trim().toLowerCase());
    if (!item) throw new CommandFailure(`The briefing has no item "${typed}". See \`signalbox briefing --all\`.`);
    return item;
  });
}

function showMarked(items: BriefingItem[], mark: Mark | null): void {
  const lines = items.map(({ title }) => oneLine(`${title}: ${mark ? nameMark(mark) : "back in the briefing"}`));
  show({ items: items.map((item) => ({ ...item, mark })) }, lines.join("\n"));
}

export async function mark(state: Mark["state"], ids: string[], flags: Place & { for?: string }): Promise<void> {
  const seconds = flags.for === undefined ? undefined : parseSeconds(flags.for, "--for");
  const api = apiAt(flags);
  const items = await findItems(api, ids);
  showMarked(items, await api.markBriefingItems({ ids, state, seconds }));
}

export async function unmark(ids: string[], flags: Place): Promise<void> {
  const api = apiAt(flags);
  const items = await findItems(api, ids);
  await api.unmarkBriefingItems({ ids });
  showMarked(items, null);
}
