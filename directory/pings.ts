import { and, eq } from "drizzle-orm";
import type { Input } from "../protocol/operations.ts";
import type { Database, DirectoryContext } from "./context.ts";
import { pingAddresses } from "./schema.ts";
import { hash } from "./secrets.ts";

/** The board that a heartbeat's uuid or a ping key belongs to. */
export async function findPingBoard(db: Database, address: string): Promise<string | undefined> {
  const row = await db
    .select()
    .from(pingAddresses)
    .where(eq(pingAddresses.hash, hash(address)))
    .get();
  return row?.board;
}

export async function recordPingAddress({ db, stage }: DirectoryContext, input: Input<"recordPingAddress">) {
  const { slug: board, hash, isListed } = input;
  stage(
    isListed
      ? db.insert(pingAddresses).values({ hash, board }).onConflictDoNothing()
      : db.delete(pingAddresses).where(and(eq(pingAddresses.hash, hash), eq(pingAddresses.board, board))),
  );
  return null;
}
