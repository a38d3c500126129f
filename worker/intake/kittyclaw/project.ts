import type { Context } from "hono";
import type { Page } from "../../../protocol/fields.ts";
import { limits } from "../../../protocol/limits.ts";
import type { Reply, RoutedName } from "../../../protocol/operations.ts";
import { readEveryPage } from "../../../protocol/paging.ts";
import { refuse } from "../../../protocol/refusal.ts";
import type { App } from "../../app.ts";
import { authenticate } from "../../auth/authenticate.ts";
import { perform } from "../../perform.ts";

type ListName = "listTickets" | "listComments" | "getTimeline";
type ItemOf<Name extends ListName> = Reply<Name>["items"][number];

export async function authenticateRun(c: Context<App>) {
  const actor = await authenticate(c);
  if (!actor.run) throw refuse("forbidden", "KittyClaw's routes take only a run's token. Use /api/v1: see /api/docs.");
  return actor;
}

/** The board that a request's path names, as the run may use it. */
export async function openProject(c: Context<App>) {
  const actor = await authenticateRun(c);
  const slug = c.req.param("slug")?.toLowerCase();

  const ask = async <Name extends RoutedName>(name: Name, fields: object = {}) =>
    (await perform(c.env, actor, name, { ...fields, slug })) as Reply<Name>;

  /** KittyClaw's lists have no pages. One that is too long is refused, since a part would be taken for the whole. */
  function askForAll<Name extends ListName>(name: Name, fields: object, remedy: string) {
    const { unpagedItems, unpagedChars } = limits;
    let [items, chars] = [0, 0];
    return readEveryPage(async (paging) => {
      const page = (await ask(name, { ...fields, ...paging })) as Page<ItemOf<Name>>;
      items += page.items.length;
      chars += JSON.stringify(page.items).length;
      if (items <= unpagedItems && chars <= unpagedChars) return page;
      throw refuse("too-large", `The list has over ${unpagedItems} entries or ${unpagedChars} characters. ${remedy}`);
    });
  }

  return { ask, askForAll, isOwn: slug === actor.board, labels: async () => (await ask("getBoard")).labels };
}
