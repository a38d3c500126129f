import type { Bindings } from "../../durable-objects/runtime/bindings.ts";
import { callerFor } from "../../durable-objects/runtime/dispatch.ts";
import type { Actor } from "../../protocol/actors.ts";
import { operations, type RoutedName, routes } from "../../protocol/operations.ts";
import { refuse } from "../../protocol/refusal.ts";

/** An agent on another board than its own may read and file tickets there, if its profile lists that board. */
export async function asGuest(env: Bindings, agent: Actor, operation: RoutedName, slug: string): Promise<Actor> {
  const home = agent.board ?? "";
  const { name, boards, depth } = await callerFor(env, agent)("checkLease", { slug: home });
  if (!boards.includes(slug)) {
    throw refuse("forbidden", `This token is good only for the board ${[home, ...boards].join(", and ")}.`);
  }
  const isReading = routes[operation].method === "GET" && operations[operation].tool !== undefined;
  if (!isReading && operation !== "createTicket") {
    throw refuse("forbidden", `On the board ${slug}, this token may only read and file tickets.`);
  }
  return { ...agent, name: `${home}/${name}`, board: slug, run: undefined, depth };
}
