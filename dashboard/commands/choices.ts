import { useQuery } from "@tanstack/react-query";
import { useFilter } from "react-aria-components";
import { useLocation, useRoute } from "wouter";
import { readAll } from "../api/queries.ts";
import { ticketPath } from "../board/context.ts";
import { boardTabs } from "../board/tabs.ts";
import { useMe } from "../shell/me.ts";
import { byGroup, type Command, type Offer, useOffers } from "./registry.ts";
import { screensFor } from "./screens.ts";

const BOARD_SCREENS_SHOWN = 8;

/** What the palette offers for what has been typed, best first, other than the tickets that a search finds. */
export function useChoices(typed: string): [string, Command[]][] {
  const [, navigate] = useLocation();
  const [, here] = useRoute("/boards/:slug/*?");
  const { contains } = useFilter({ sensitivity: "base" });
  const boards = useQuery(readAll("listBoards", {})).data ?? [];
  const { isAdmin } = useMe();
  const offers = useOffers();

  const link = (title: string, path: string): Command => ({ title, action: () => navigate(path) });
  const matches = (text: string) => typed.split(/\s+/).every((word) => contains(text, word));
  const matching = (commands: Command[]) => commands.filter(({ title }) => matches(title));
  const current = boards.find(({ slug }) => slug === here?.slug);
  const number = /^#?([1-9]\d{0,14})$/.exec(typed)?.[1];

  const screensOf = ({ slug, name }: (typeof boards)[number]) =>
    Object.entries(boardTabs).flatMap(([tab, end]) => (end ? link(`${name} › ${tab}`, `/boards/${slug}${end}`) : []));
  const withScreens = [...(current ? [current] : []), ...(typed ? boards.filter((each) => each !== current) : [])];
  const isOwn = ({ group }: Offer) => group !== "Go to" && group !== "Anywhere";
  const offered = (wanted: Offer[]) =>
    wanted.map((offer) => ({ ...offer, commands: matching(offer.commands).filter(({ keyOnly }) => !keyOnly) }));

  const groups: Offer[] = [
    {
      group: current?.name ?? "",
      commands: current && number ? [link(`Open #${number}`, ticketPath(current.slug, Number(number)))] : [],
    },
    ...offered(offers.filter(isOwn)),
    {
      group: "Boards",
      commands: boards
        .filter(({ name, slug }) => matches(`${name} ${slug}`))
        .map(({ name, slug }) => link(name, `/boards/${slug}`)),
    },
    ...offered(offers.filter((offer) => !isOwn(offer)).toReversed()),
    { group: "Go to", commands: matching(screensFor(isAdmin).map(([title, path]) => link(title, path))) },
    { group: "Go to", commands: matching(withScreens.flatMap(screensOf)).slice(0, BOARD_SCREENS_SHOWN) },
    {
      group: "Search",
      commands: typed ? [link(`Search all boards for “${typed}”`, `/search?${new URLSearchParams({ q: typed })}`)] : [],
    },
  ];
  return byGroup(groups, () => true);
}
