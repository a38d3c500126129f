/** Every read is cached under `[operation, input]`, so that a change can name the reads that it makes stale. */
import { routes } from "virtual:routes";
import { infiniteQueryOptions, type Query, QueryCache, QueryClient, queryOptions } from "@tanstack/react-query";
import { type Client, createClient } from "../../protocol/client.ts";
import type { Page } from "../../protocol/fields.ts";
import { limits } from "../../protocol/limits.ts";
import type { Reply, Request, RoutedName } from "../../protocol/operations.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { isRefusal } from "./errors.ts";

export const api = createClient(routes, { url: "" });

/** For operations that read their body as a person wrote it, comments and all. The input only fills the path. */
export function apiWithText(body: string, ifRevision?: number): Client {
  const headers = {
    "Content-Type": "application/json",
    "If-Match": ifRevision === undefined ? "*" : `"${ifRevision}"`,
  };
  return createClient(routes, { url: "", fetch: (url, init) => fetch(url, { ...init, headers, body }) });
}

/** For what changes with time alone, such as a runner going quiet, which no event need announce. */
export const SLOW_POLL_MS = 60_000;
const MAX_PAGES = 50;

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({ onError: noticeSignOut }),
  defaultOptions: {
    // "always": a control plane on loopback answers even when the browser has no network.
    mutations: { networkMode: "always" },
    queries: {
      networkMode: "always",
      staleTime: 5_000,
      retry: (failures, error) => failures < 2 && !(error instanceof Refusal && error.problem.status < 500),
    },
  },
});

/** Who is signed in, or null for nobody. */
export const session = queryOptions({
  queryKey: ["session"],
  queryFn: () =>
    api.getMe({}).catch((error: unknown) => {
      if (isRefusal(error, "unauthenticated")) return null;
      throw error;
    }),
});

function noticeSignOut(error: unknown): void {
  if (isRefusal(error, "unauthenticated")) queryClient.setQueryData(["session"], null);
}

export function read<Name extends RoutedName>(name: Name, input: Request<Name>) {
  return queryOptions({ queryKey: [name, input], queryFn: (): Promise<Reply<Name>> => api[name](input) });
}

type ListName = { [Name in RoutedName]: Reply<Name> extends Page<unknown> ? Name : never }[RoutedName];
type Item<Name extends ListName> = Reply<Name> extends Page<infer Listed> ? Listed : never;

function fetchPage<Name extends ListName>(name: Name, input: Request<Name>, cursor: string | undefined) {
  return api[name]({ ...input, cursor }) as Promise<Page<Item<Name>>>;
}

/** A list that grows a page at a time, when asked. */
export function readPages<Name extends ListName>(name: Name, input: Request<Name>) {
  return infiniteQueryOptions({
    queryKey: [name, input, "pages"],
    queryFn: ({ pageParam }) => fetchPage(name, input, pageParam),
    initialPageParam: undefined as string | undefined,
    getNextPageParam: (page) => page.nextCursor,
    select: ({ pages }) => pages.flatMap((page) => page.items),
  });
}

/** A list that is only useful whole. */
export function readAll<Name extends ListName>(name: Name, input: Request<Name>) {
  return queryOptions({
    queryKey: [name, input, "all"],
    async queryFn() {
      const items: Item<Name>[] = [];
      let cursor: string | undefined;
      for (let pages = 0; pages < MAX_PAGES; pages++) {
        const page = await fetchPage(name, { ...input, limit: limits.pageItems }, cursor);
        items.push(...page.items);
        if (page.nextCursor === null) return items;
        cursor = page.nextCursor;
      }
      throw new Error(`This list has more than ${items.length} entries, too many to show. Read it through the API.`);
    },
  });
}

const acrossBoards = new Set<unknown>(["getStatus", "searchTickets", "listPublications"] satisfies RoutedName[]);

/** Reads again what is on screen, and marks the rest as stale. With a slug, only the reads that show that board. */
export async function refresh(slug?: string, names?: ReadonlySet<unknown>): Promise<void> {
  const predicate = ({ queryKey: [name, input] }: Query) =>
    (names?.has(name) ?? true) && (slug === undefined || slugOf(input) === slug || acrossBoards.has(name));
  // A read that is under way may be older than the change, so it is left to finish and then made again.
  await queryClient.refetchQueries({ predicate, fetchStatus: "fetching" }, { cancelRefetch: false });
  await queryClient.invalidateQueries({ predicate }, { cancelRefetch: false });
}

const slugOf = (input: unknown) => (input as { slug?: string } | undefined)?.slug;

/** Makes a change, and settles once the screen shows its effect, or the state that made the server refuse it. */
export async function change<Name extends RoutedName>(
  name: Name,
  input: Request<Name>,
  client = api,
): Promise<Reply<Name>> {
  try {
    const reply = await client[name](input);
    await refresh(slugOf(input));
    return reply;
  } catch (error) {
    if (error instanceof Refusal && error.problem.status < 500) await refresh(slugOf(input));
    throw error;
  }
}
