/** All that an import would send, and its account. A dry run and a real one make the same plan. */
import type { Client } from "../../protocol/client.ts";
import { type ImportAccount, importKey } from "../../protocol/imports.ts";
import { planImport } from "../../protocol/memory/import.ts";
import { planAutomations } from "./automations.ts";
import { planColumns } from "./columns.ts";
import type { Destination } from "./destination.ts";
import { planLabels } from "./labels.ts";
import { planMembers } from "./members.ts";
import type { Notes } from "./notes.ts";
import type { Project, Tables } from "./source.ts";
import { textCarrier } from "./texts.ts";
import { type Planned, planTickets } from "./tickets.ts";
import { digestOf, toModel, toTime } from "./values.ts";
import type { Workspace } from "./workspace.ts";

export interface Source {
  folder: string;
  project: Project;
  tables: Tables;
  workspace: Workspace | undefined;
}

export type Plan = Awaited<ReturnType<typeof makePlan>>;

export async function makePlan(api: Client, source: Source, destination: Destination, notes: Notes) {
  const { folder, project, tables, workspace } = source;
  const columns = planColumns(tables, destination, notes);
  const labels = planLabels(tables, destination, notes);
  const members = planMembers(tables, workspace, destination, notes);
  const texts = textCarrier(folder, destination.state.numbering, notes);
  const projectCreatedAt = toTime(project.CreatedAt) ?? new Date().toISOString();
  const { all, fresh } = planTickets(tables, destination, { columns, labels, members, texts, projectCreatedAt, notes });
  const board = { columns: columns.names, members: members.all };
  const automations = await planAutomations(api, workspace?.automations, board, destination, notes);
  const lessons = planLessons(workspace, members.agents, destination, notes);

  const { known } = destination;
  const count = (what: string, kind: string, isAdded = (_: Planned) => true) => ({
    what,
    found: all.filter(({ record }) => record.kind === kind).length,
    added: fresh.filter((each) => each.record.kind === kind && isAdded(each)).length,
  });
  const isKnown = ({ record }: Planned) => known.has(record.ticketId);
  for (const { record } of fresh.filter((each) => each.record.kind === "ticket" && isKnown(each))) {
    notes.changed("Tickets that were edited only in KittyClaw have followed it", `#${record.ticketId}`);
  }
  const files = fresh.flatMap(({ record: { ticketId }, text }) =>
    text.uploads.flatMap(({ name }) => (known.get(ticketId)?.files[name] ? [] : [`${ticketId}/${name}`])),
  );
  const counts: ImportAccount["counts"] = [
    count("tickets", "ticket", (each) => !isKnown(each)),
    count("comments", "comment"),
    count("activity", "activity"),
    { what: "files", found: texts.countFiles(), added: new Set(files).size },
    { what: "columns", found: columns.found, added: columns.columns.length },
    { what: "labels", found: labels.found, added: labels.labels.length },
    { what: "members", found: members.found, added: members.members.length },
    { what: "automations", found: automations.found, added: automations.automations.length },
    { what: "lessons", found: lessons.found, added: lessons.fresh.size },
  ];
  const fallbackModel = toModel(project.FallbackModel, notes);
  const setup = { columns: columns.columns, labels: labels.labels, members: members.members, fallbackModel };
  return { setup, automations, lessons: lessons.fresh, records: fresh, counts, images: texts.shown };
}

function planLessons(workspace: Workspace | undefined, agents: string[], { state }: Destination, notes: Notes) {
  const { lessons, leftOut } = planImport(workspace?.memory ?? [], { agents });
  for (const { where, why } of leftOut)
    notes.leftOut("Memory that did not become lessons, and stays in its file", `${where}: ${why}`);
  const byDigest = new Map(lessons.map((lesson) => [digestOf(lesson.agent, lesson.rule), lesson]));
  return {
    found: byDigest.size,
    fresh: new Map([...byDigest].filter(([digest]) => !(importKey("lesson", digest) in state.names))),
  };
}
