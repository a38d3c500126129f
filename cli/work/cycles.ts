import { readCycleExport } from "../../protocol/cycle-words.ts";
import type { CycleFilter } from "../../protocol/cycles.ts";
import { excerpt } from "../../protocol/words.ts";
import type { Place } from "../credentials.ts";
import { show } from "../output.ts";
import { readAll } from "../pages.ts";
import { withProgress } from "../steps.ts";
import { table } from "../table.ts";
import { findTarget } from "../target.ts";
import { printable } from "../terminal.ts";
import { relative } from "../words.ts";

type Flags = Place & Omit<CycleFilter, "slug" | "q" | "ticketId"> & { ticket?: number };

async function select(words: string[], flags: Flags) {
  const { api, slug } = await findTarget(flags);
  const { ticket: ticketId, agent, kind, stage, state, since } = flags;
  return { api, filter: { slug, q: words.join(" ") || undefined, ticketId, agent, kind, stage, state, since } };
}

export async function list(words: string[], flags: Flags & { limit?: number }): Promise<void> {
  const { api, filter } = await select(words, flags);
  const items = await readAll((paging) => api.listCycles({ ...filter, ...paging }), flags.limit);
  const listed = table(items, {
    cycle: ({ id }) => String(id),
    ticket: ({ ticketId }) => `#${ticketId}`,
    state: ({ state }) => state,
    kind: ({ kind }) => kind,
    by: ({ by }) => by.name,
    began: ({ createdAt }) => relative(createdAt),
    asked: ({ directives, text }) => excerpt(directives.map(({ asked }) => asked).join(" · ") || text) || "-",
  });
  show({ items }, items.length > 0 ? listed : "No cycles.");
}

export async function recurring(words: string[], flags: Flags): Promise<void> {
  const { api, filter } = await select(words, flags);
  const { items, cyclesCompared } = await api.listRecurringCorrections(filter);
  const listed = table(items, {
    times: ({ count }) => String(count),
    tickets: ({ ticketIds }) => String(ticketIds.length),
    last: ({ lastAt }) => relative(lastAt),
    lesson: ({ lesson }) => (lesson ? `${lesson.id} (${lesson.state})` : "-"),
    asked: ({ asked }) => asked,
  });
  show({ items, cyclesCompared }, items.length > 0 ? listed : "No correction recurs.");
}

export async function exportAll(words: string[], flags: Flags): Promise<void> {
  const { api, filter } = await select(words, flags);
  const markdown = await withProgress("Reading", () =>
    readCycleExport((cursor) => api.exportCycles({ ...filter, cursor })),
  );
  show({ markdown }, printable(markdown).trimEnd());
}
