import type { Page } from "../protocol/fields.ts";
import { type Paging, readEveryPage } from "../protocol/paging.ts";
import { withProgress } from "./steps.ts";

/** A list that may be long, with its progress: the whole of it, or its first `most` items. */
export function readAll<Item>(list: (paging: Paging) => Promise<Page<Item>>, most = Infinity): Promise<Item[]> {
  let count = 0;
  return withProgress("Reading", (update) =>
    readEveryPage(async ({ limit, cursor }) => {
      const page = await list({ limit: Math.min(limit, most - count), cursor });
      count += page.items.length;
      update(`Read ${count} so far`);
      return count < most ? page : { ...page, nextCursor: null };
    }),
  );
}
