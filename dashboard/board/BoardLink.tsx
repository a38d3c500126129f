import type { ComponentProps } from "react";
import { Link, useRoute, useSearch } from "wouter";

/** From one ticket's drawer to another's, the board behind keeps its filters. */
export function BoardLink({ href, ...rest }: ComponentProps<"a"> & { href: string }) {
  const [, open] = useRoute("/boards/:slug/tickets/:id");
  const isFiltered = useSearch() !== "";
  const staysOnBoard = open && href.replace(/\d+$/, "") === `/boards/${open.slug}/tickets/`;
  return <Link href={staysOnBoard && isFiltered ? `${href}${location.search}` : href} {...rest} />;
}
