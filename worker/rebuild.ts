import { correctCopies, type Original, readCopies } from "../directory/rebuild.ts";
import type { Bindings } from "../durable-objects/runtime/bindings.ts";
import { callerFor } from "../durable-objects/runtime/dispatch.ts";
import { type Actor, signalbox } from "../protocol/actors.ts";
import type { Caller, Reply } from "../protocol/operations.ts";
import { Refusal } from "../protocol/refusal.ts";
import { audit } from "./audit.ts";

/** If any object does not answer, nothing is changed. */
export async function rebuildDirectory(env: Bindings, actor: Actor): Promise<Reply<"rebuildDirectory">> {
  const call = callerFor(env, signalbox);
  const copies = await readCopies(env.DB);
  const slugs = [...new Set([...copies.boards.map(({ slug }) => slug), ...(await call("listJoinedBoards", {}))])];
  const found = await Promise.all(slugs.map((slug) => readOriginal(call, slug)));
  const originals = found.filter((each) => each !== undefined);

  const corrected = await correctCopies(env.DB, copies, originals);
  await audit(env, actor, "rebuildDirectory", { corrected });
  return {
    boards: originals.length,
    pingAddresses: originals.flatMap(({ pingHashes }) => pingHashes).length,
    corrected,
    emptyBoards: copies.boards.flatMap(({ slug }, index) => (found[index] ? [] : slug)),
  };
}

async function readOriginal(call: Caller, slug: string): Promise<Original | undefined> {
  const board = await call("getBoard", { slug }).catch((error: unknown) => {
    if (!(error instanceof Refusal && error.is("not-found"))) throw error;
  });
  return board ? { ...board, pingHashes: await call("listPingHashes", { slug }) } : undefined;
}
