/** The steps that leave the board. Each stays stored until its answer is, so a crash sends it again, under the same key. */
import { eq } from "drizzle-orm";
import { signalbox } from "../../../protocol/actors.ts";
import type { Reply } from "../../../protocol/operations.ts";
import type { Bindings } from "../../runtime/bindings.ts";
import { dispatch } from "../../runtime/dispatch.ts";
import type { Errand } from "../../runtime/errands.ts";
import { prepared } from "../../runtime/prepared.ts";
import { timeLimit } from "../../runtime/time-limit.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { ERRAND, failed, type Order, type Result, succeeded } from "./actions/scene.ts";
import { describeFiling } from "./actions/tickets.ts";
import { firingsWhere, resume } from "./firings.ts";
import { type FiringRow, firings } from "./schema.ts";

const AT_ONCE = 6;
const firstInLine = prepared((db) => db.select().from(firings).where(eq(firings.waitKey, ERRAND)).limit(AT_ONCE));

export function automationErrands(ctx: LedgerContext, env: Bindings): Errand<LedgerContext>[] {
  return firstInLine(ctx)
    .all()
    .map((firing) => ({
      key: `firing:${firing.id}`,
      dueAt: firing.createdAt,
      async run() {
        const order = firing.order as Order;
        const result = order.type === "request" ? await send(order) : await file(env, firing, order);
        return (ctx) => {
          for (const waiting of firingsWhere(ctx, eq(firings.id, firing.id))) resume(ctx, waiting, result);
        };
      },
    }));
}

/** Anyone on the board reads the result, so it names only the host: the rest of the address may be a secret. */
async function send({
  url,
  timeoutSeconds,
  method,
  headers,
  body,
}: Extract<Order, { type: "request" }>): Promise<Result> {
  const { host } = new URL(url);
  using limit = timeLimit(timeoutSeconds);
  try {
    // A redirect could lead to an address that nobody has checked.
    const response = await fetch(url, { method, headers, body, redirect: "manual", signal: limit.signal });
    await response.body?.cancel();
    return (response.ok ? succeeded : failed)(`${host} answered ${response.status}`);
  } catch (error) {
    console.warn(`A request to ${host} failed.`, error);
    return failed(
      limit.signal.aborted ? `${host} did not answer in ${timeoutSeconds} seconds` : `${host} could not be reached`,
    );
  }
}

async function file(env: Bindings, { cause }: FiringRow, filing: Extract<Order, { type: "ticket" }>): Promise<Result> {
  const { slug, order, sender, key } = filing;
  const actor = { ...signalbox, kind: "automation" as const, name: sender, depth: cause.depth };
  const result = await dispatch(env, "fileTicket", { slug, order }, actor, { key, digest: key });
  if (!result.ok) return failed(`The board ${slug} refused the ticket: ${result.problem.detail}`);
  return succeeded(`${describeFiling((result.value as Reply<"fileTicket">).ticketId)} on the board ${slug}`);
}
