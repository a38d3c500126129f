import { integer, sqliteTable, text } from "drizzle-orm/sqlite-core";
import type { Author } from "../../../protocol/actors.ts";
import type { Tile, TileContent } from "../../../protocol/tiles.ts";

export const tiles = sqliteTable("tiles", {
  name: text().primaryKey(),
  title: text().notNull(),
  postedState: text().$type<Tile["postedState"]>().notNull(),
  content: text({ mode: "json" }).$type<TileContent>().notNull(),
  postedBy: text({ mode: "json" }).$type<Author>().notNull(),
  /** Since when it has been posted in this state. */
  stateSince: integer().notNull(),
  postedAt: integer().notNull(),
  staleAt: integer().notNull(),
});
export type TileRow = typeof tiles.$inferSelect;
