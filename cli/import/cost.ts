import type { ImportAccount } from "../../protocol/imports.ts";

export const FREE_ROWS_A_DAY = 100_000;

/** With their index entries, as workerd counts them. A test holds the first three to the board. */
const rowsEach: Record<string, number> = {
  tickets: 7,
  comments: 5,
  activity: 2,
  files: 7,
  lessons: 40,
  columns: 5,
  labels: 4,
  members: 6,
};

export const estimateRows = (counts: Pick<ImportAccount["counts"][number], "what" | "added">[]) =>
  counts.reduce((rows, { what, added }) => rows + added * (rowsEach[what] ?? 1), 0);
