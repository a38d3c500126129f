import { rm } from "node:fs/promises";
import { join } from "node:path";
import { execa } from "execa";
import { addProject } from "../support/kittyclaw-data.ts";
import { makeTempDir } from "../support/repository.ts";
import { type Figure, rounded, timed } from "./figure.ts";
import { createProse } from "./prose.ts";

const TICKETS = 10_000;
const bin = join(import.meta.dirname, "../../cli/signalbox.js");

function makeRows() {
  const prose = createProse(1);
  const ids = Array.from({ length: TICKETS }, (_, index) => index + 1);
  const each = <Row>(count: number, row: (id: number) => Row) =>
    ids.flatMap((id) => Array.from({ length: count }, () => row(id)));
  return {
    Labels: [{ Name: "bug" }],
    TicketLabels: each(1, (TicketsId) => ({ TicketsId, LabelsId: 1 })),
    Tickets: each(1, (Id) => ({
      ...{ Id, Title: prose.sentence(7), Description: prose.text(100), SortOrder: Id, AssignedTo: "programmer" },
      ...{ Status: Id % 10 === 0 ? "Backlog" : "Done", ParentId: Id % 5 === 0 ? Id - 1 : null },
    })),
    Comments: each(3, (TicketId) => ({ TicketId, Content: prose.text(50), Author: "programmer" })),
    ActivityEntries: each(5, (TicketId) => ({ TicketId, Text: prose.sentence(6) })),
  };
}

export const importing: Figure = {
  target: "10,000 tickets, with their comments and activity, import in under a minute",

  async measure({ api, url, adminToken }) {
    const folder = await makeTempDir();
    const env = { PATH: process.env.PATH, HOME: folder, SIGNALBOX_URL: url, SIGNALBOX_TOKEN: adminToken };
    const rows = {};
    try {
      addProject(folder, { Slug: "large" }, makeRows()).close();
      for (const [name, flags] of Object.entries({ "dry run": ["--dry-run"], import: [], again: [] })) {
        const args = [bin, "import", "kittyclaw", folder, "--json", ...flags];
        const { value, ms } = await timed(() => execa(process.execPath, args, { env, extendEnv: false }));
        const { columns } = await api.getBoard({ slug: "large" }).catch(() => ({ columns: [] }));
        rows[name] = {
          seconds: rounded(ms / 1000),
          "tickets on the board": columns.reduce((sum, { ticketCount }) => sum + ticketCount, 0),
          "rows, estimated": JSON.parse(value.stdout).estimatedRows,
        };
      }
    } finally {
      await rm(folder, { recursive: true });
    }
    return { rows, holds: rows.import.seconds < 60 && rows.import["tickets on the board"] === TICKETS };
  },
};
