import { eq } from "drizzle-orm";
import type { Context } from "../runtime/context.ts";
import { boards } from "./schema.ts";

export const allBoards = ({ db }: Context) => db.select().from(boards).all();

export const hasBoard = ({ db }: Context, slug: string) =>
  db.select().from(boards).where(eq(boards.slug, slug)).get() !== undefined;
