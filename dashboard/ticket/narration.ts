import type { BoardEvent, EventData } from "../../protocol/events.ts";
import { findReason } from "../../protocol/reasons.ts";

const prose = new Intl.ListFormat("en-GB");

const fieldNames = new Map([
  ["parentId", "parent"],
  ["dependsOn", "dependencies"],
  ["scheduledAt", "start time"],
]);

/** An event as who did what, or null for one that says nothing beyond its neighbours. */
export function narrate(event: BoardEvent): { who: string; did: string } | null {
  const by = (did: string) => (did ? { who: event.actor.name, did } : null);
  switch (event.type) {
    case "ticket.created":
      return by(`created this in ${event.data.status}${event.data.assignee ? ` for ${event.data.assignee}` : ""}`);
    case "ticket.changed":
      return by(describeEdit(event.data));
    case "alert.received":
      return { who: "An alert", did: "was sent here for a diagnosis before a person is told" };
    case "job.proposed":
      // Other jobs follow from the assignment, move or comment just above them.
      if (event.data.cause !== "alert") return null;
      return { who: event.data.agent ?? "An agent", did: "was asked to look into the alert" };
    case "job.retried":
      return by("asked for a run now");
    case "job.ended":
      if (event.data.state !== "cancelled") return null;
      return { who: "The job", did: `was cancelled. ${event.data.reason ?? ""}` };
    case "run.started": {
      const { agent, runner, attempt } = event.data;
      return { who: agent ?? "A run", did: `started on ${runner}${attempt > 1 ? `, attempt ${attempt}` : ""}` };
    }
    case "run.ended":
      if (event.data.state === "succeeded" || event.data.state === "cancelled") return null;
      return { who: "The run", did: `ended${why(event.data.reason)}` };
    default:
      return null;
  }
}

function why(reason: string | null): string {
  const cause = findReason(reason)?.cause;
  if (cause) return ` because ${cause}`;
  return reason ? ` (${reason.replaceAll("-", " ")})` : "";
}

function describeEdit({ fields, status, assignee, priority }: EventData["ticket.changed"]): string {
  const edited = fields.filter((field) => !["status", "assignee", "priority", "position"].includes(field));
  const parts = [
    status && `moved this from ${status.from} to ${status.to}`,
    assignee && (assignee.to ? `assigned ${assignee.to}` : `unassigned ${assignee.from}`),
    priority && `set the priority to ${priority.to}`,
    edited.length > 0 && `changed the ${prose.format(edited.map((field) => fieldNames.get(field) ?? field))}`,
  ];
  return prose.format(parts.filter((part) => typeof part === "string"));
}
