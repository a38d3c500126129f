import type { Context } from "../runtime/context.ts";
import { boards } from "./schema.ts";

export const allBoards = ({ db }: Context) => db.select().from(boards).all();
