import { type OperationName, operations } from "../../protocol/operations.ts";

/** "alerts", or "board/my-app" for a store that there is one of per board. */
export function addressOf(name: OperationName, input: object): string {
  const { store } = operations[name];
  return store === "board" || store === "monitors" ? `${store}/${(input as { slug: string }).slug}` : store;
}

export const addressesOfBoard = (slug: string) => [`board/${slug}`, `monitors/${slug}`];

export const allAddresses = (slugs: string[]) => ["alerts", "workspace", ...slugs.flatMap(addressesOfBoard)];
