/** The board that a project goes to, and what that has been given so far. */
import type { Board } from "../../protocol/boards.ts";
import type { Client } from "../../protocol/client.ts";
import type { BoardImport, KnownTicket } from "../../protocol/imports.ts";
import { readEveryPage } from "../../protocol/paging.ts";
import { CommandFailure } from "../failure.ts";
import { nameOfProject, type Project } from "./source.ts";
import { toLine, toSlug } from "./values.ts";

export interface Destination {
  slug: string;
  origin: string;
  exists: boolean;
  state: Omit<BoardImport, "origin" | "traffic" | "account" | "unfinishedSince">;
  /** Undefined until an import has shaped it. */
  board: Board | undefined;
  known: Map<number, KnownTicket>;
}

/** Each board's slug, with where it was imported from. */
export type Origins = Map<string, string | undefined>;

export async function readOrigins(api: Client): Promise<Origins> {
  const origins: Origins = new Map();
  for (const { slug } of await readEveryPage(api.listBoards))
    origins.set(slug, (await api.getImport({ slug }))?.origin);
  return origins;
}

const untouched = {
  awaitsResume: false,
  hasRun: false,
  hasDefaultAutomations: true,
  numbering: [],
  lastNumber: 0,
  names: {},
};

/** A project is known by its slug and the moment that it was made, so that its folder may be moved or copied. */
export async function findDestination(
  api: Client,
  origins: Origins,
  project: Project,
  chosen?: string,
): Promise<Destination> {
  const origin = toLine(`kittyclaw ${project.Slug} ${project.CreatedAt}`);
  const earlier = [...origins].find(([, each]) => each === origin)?.[0];
  const slug = chosen ?? earlier ?? (toSlug(project.Slug) || toSlug(project.Name) || `project-${project.Id}`);
  if (origins.has(slug) && origins.get(slug) !== origin) {
    throw new CommandFailure(
      `There is already a board "${slug}", which this project's import did not make. ` +
        `Choose another slug, as with --project ${nameOfProject(project)}=${slug.slice(0, 38)}-kittyclaw.`,
    );
  }
  const state = origins.has(slug) ? await api.getImport({ slug }) : null;
  origins.set(slug, origin);
  if (!state) return { slug, origin, exists: false, state: untouched, board: undefined, known: new Map() };

  const known = await readEveryPage((paging) => api.listImportedTickets({ slug, ...paging }));
  const board = Object.keys(state.names).length > 0 ? await api.getBoard({ slug }) : undefined;
  return { slug, origin, exists: true, state, board, known: new Map(known.map((ticket) => [ticket.id, ticket])) };
}

/** All that need no room, and as many of the others as there is room for. */
export function withinRoom<Item>(
  items: Item[],
  needsRoom: (item: Item) => boolean,
  room: number,
  leaveOut: (item: Item) => void,
): Item[] {
  const excess = new Set(items.filter(needsRoom).slice(Math.max(0, room)));
  for (const item of excess) leaveOut(item);
  return items.filter((item) => !excess.has(item));
}
