import { integer, primaryKey, sqliteTable, text } from "drizzle-orm/sqlite-core";
import { members } from "../tickets/schema.ts";

/** Each rule that would have let a denied call through, from its first denial on. */
export const deniedRules = sqliteTable(
  "denied_rules",
  {
    agent: text()
      .notNull()
      .references(() => members.name, { onDelete: "cascade" }),
    rule: text().notNull(),
    denials: integer().notNull(),
    runs: integer().notNull(),
    examples: text({ mode: "json" }).$type<string[]>().notNull(),
    runIds: text({ mode: "json" }).$type<string[]>().notNull(),
    lastDeniedAt: integer().notNull(),
    isDismissed: integer({ mode: "boolean" }).notNull().default(false),
  },
  (table) => [primaryKey({ columns: [table.agent, table.rule] })],
);
export type DeniedRuleRow = typeof deniedRules.$inferSelect;
