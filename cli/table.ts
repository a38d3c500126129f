import { styleText } from "node:util";
import { oneLine } from "./terminal.ts";

export type Colour = Parameters<typeof styleText>[0];
type Text = string | number | null | undefined;
export type Cell = Text | { text: Text; colour: Colour | undefined };

const read = (cell: Cell) => (typeof cell === "object" && cell ? cell : { text: cell, colour: undefined });

/** Lines up the cells, each made one harmless line. Only the last column may be wide, since nothing is cut. */
export function alignRows(rows: Cell[][]): string[] {
  const cells = rows.map((row) =>
    row.map(read).map(({ text, colour }) => ({ text: oneLine(`${text ?? ""}`), colour })),
  );
  const widths: number[] = [];
  for (const row of cells)
    for (const [at, { text }] of row.entries()) widths[at] = Math.max(widths[at] ?? 0, text.length);
  return cells.map((row) =>
    row
      .map(
        ({ text, colour }, at) =>
          (colour && text ? styleText(colour, text) : text) + " ".repeat((widths[at] ?? 0) - text.length),
      )
      .join("  ")
      .trimEnd(),
  );
}

/** `columns` maps each heading to the way to its cell. */
export function table<Item>(items: Item[], columns: Record<string, (item: Item) => Cell>): string {
  const headings = Object.keys(columns).map((heading): Cell => ({ text: heading.toUpperCase(), colour: "dim" }));
  return alignRows([headings, ...items.map((item) => Object.values(columns).map((cell) => cell(item)))]).join("\n");
}
