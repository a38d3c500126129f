import type { Change } from "../../protocol/changes.ts";
import type { Job } from "../../protocol/jobs.ts";
import type { Comment, Ticket } from "../../protocol/tickets.ts";
import { table } from "../table.ts";
import type { Target } from "../target.ts";
import { coloured, facts, heading, paragraphs, relative, section } from "../words.ts";

export const ticketUrl = ({ connection, slug }: Target, id: number) => `${connection.url}/boards/${slug}/tickets/${id}`;

export const ticketTable = (tickets: Ticket[]) =>
  table(tickets, {
    id: ({ id }) => `#${id}`,
    status: ({ status }) => status,
    priority: ({ priority }) => coloured(priority),
    assignee: ({ assignee }) => assignee ?? "-",
    title: ({ title, labels }) => [title, ...labels.map((label) => `[${label}]`)].join(" "),
  });

export const describeJob = ({ agent, kind, state, waitingFor }: Job) =>
  `${agent ?? kind} ${state === "running" ? "is running." : `waits. ${waitingFor?.message ?? "It is next."}`}`;

interface WholeTicket extends Ticket {
  url: string;
  comments: Comment[];
  openJobs: Job[];
  change: Change | null;
}

export function describeTicket(ticket: WholeTicket): string {
  const { parentId, subTickets, scheduledAt, change } = ticket;
  const summary = facts({
    Status: ticket.status,
    Assignee: ticket.assignee,
    Priority: coloured(ticket.priority),
    Labels: ticket.labels.join(", "),
    Parent: parentId !== null && `#${parentId}`,
    "Sub-tickets": subTickets.total > 0 && `${subTickets.done} of ${subTickets.total} done`,
    "Depends on": ticket.dependsOn.map((id) => `#${id}`).join(", "),
    Scheduled: scheduledAt && relative(scheduledAt),
    Change: change && `${change.branch} is ${change.state}`,
    Created: `${relative(ticket.createdAt)} by ${ticket.createdBy.name}`,
    Address: ticket.url,
  });
  return paragraphs(
    `${heading(`#${ticket.id} ${ticket.title}`)}\n${summary}`,
    section("Jobs", ticket.openJobs.toReversed().map(describeJob).join("\n")),
    section("Before it can merge", change?.gate.flatMap(({ met, message }) => (met ? [] : message)).join("\n") ?? ""),
    section("Description", ticket.description),
    section("Acceptance criteria", ticket.acceptanceCriteria),
    ...ticket.comments.map(({ author, createdAt, note, body }) =>
      section(`${author.name} (${author.kind}), ${relative(createdAt)}${note ? ", as a note" : ""}`, body),
    ),
  );
}
