import { noteHeadings } from "../../protocol/import-words.ts";
import type { ImportNote } from "../../protocol/imports.ts";
import { table } from "../table.ts";
import { heading, paragraphs, section } from "../words.ts";
import { FREE_ROWS_A_DAY } from "./cost.ts";
import { abridge } from "./notes.ts";
import type { Imported } from "./project.ts";

const figure = (count: number) => count.toLocaleString("en");

export function describeProject({ project, board, counts, notes }: Imported): string {
  const tally = table(counts, {
    "": ({ what }) => what,
    found: ({ found }) => figure(found),
    new: ({ added }) => figure(added),
  });
  return paragraphs(`${heading(`${project} → board ${board}`)}\n${tally}`, describeNotes(notes));
}

export function describeNotes(notes: ImportNote[]): string {
  const linesOf = ({ what, items, count }: ImportNote) => [
    `- ${what}${count > 0 ? ":" : "."}`,
    ...items.map((item) => `    ${item}`),
    ...(count > items.length ? [`    and ${figure(count - items.length)} more, which --json lists`] : []),
  ];
  const byKind = Object.groupBy(abridge(notes), ({ kind }) => kind);
  const kinds = Object.keys(noteHeadings) as ImportNote["kind"][];
  return paragraphs(
    ...kinds.map((kind) => section(noteHeadings[kind], (byKind[kind] ?? []).flatMap(linesOf).join("\n"))),
  );
}

export function describeDryRun(rows: number): string {
  const cost = `Nothing was written. The import would write about ${figure(rows)} rows, and Cloudflare's free plan allows ${figure(FREE_ROWS_A_DAY)} a day.`;
  if (rows < FREE_ROWS_A_DAY) return cost;
  return `${cost}\nThere it would stop at that limit, and so would every other board until 00:00 UTC. Use a paid plan or \`serve\`, or run it again each day.`;
}
