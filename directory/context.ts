import type { BatchItem } from "drizzle-orm/batch";
import { type DrizzleD1Database, drizzle } from "drizzle-orm/d1";
import type { Actor } from "../protocol/actors.ts";
import type { Caller } from "../protocol/operations.ts";

export type Database = DrizzleD1Database;

export const openDatabase = (binding: D1Database): Database => drizzle(binding, { casing: "snake_case" });

export interface Surroundings {
  database: D1Database;
  /** The admin secret, from which other secrets are derived. */
  secret: string;
  call: Caller;
  eraseBoard(slug: string): Promise<void>;
}

export interface DirectoryContext extends Omit<Surroundings, "database"> {
  db: Database;
  now: number;
  actor: Actor;
  /** D1 has no open transactions. Staged writes commit together, with the audit entry, once the handler has returned. */
  stage(...writes: BatchItem<"sqlite">[]): void;
  /** Credentials that the staged writes revoke, whose sockets must close afterwards. */
  revoked: string[];
  /** What the audit entry says beyond the input, such as the name of something that the input knows only by its id. */
  forAudit: Record<string, unknown>;
}

export const newId = () => crypto.randomUUID().replaceAll("-", "").slice(0, 20);
