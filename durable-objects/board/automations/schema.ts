import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Automation } from "../../../protocol/automations.ts";

/** One row. The set is saved whole, so that its order and its revision mean something. */
export const automationSet = sqliteTable("automation_set", {
  id: integer().primaryKey(),
  revision: integer().notNull(),
  automations: text({ mode: "json" }).$type<Automation[]>().notNull(),
});
