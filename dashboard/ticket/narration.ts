import type { BoardEvent, EventData } from "../../protocol/events.ts";
import type { Cause } from "../../protocol/jobs.ts";
import { findReason } from "../../protocol/reasons.ts";
import { outcomeSignals } from "../change/signals.ts";
import { shortCommit } from "../ui/format.ts";

const prose = new Intl.ListFormat("en-GB");

const fieldNames = new Map([
  ["acceptanceCriteria", "acceptance criteria"],
  ["parentId", "parent"],
  ["dependsOn", "dependencies"],
  ["scheduledAt", "start time"],
]);

/** The causes that are missing here show in the assignment, move or comment just above the job. */
const proposals: Partial<Record<Cause["kind"], string>> = {
  alert: "was asked to look into the alert",
  "by-hand": "was called by an automation that a person ran",
  woke: "was called because the ticket's time had come",
  mention: "was called by a mention",
  "sub-tickets": "was called because sub-tickets changed",
  "job-ended": "was called because another job ended",
  repair: "was asked to repair the change",
};

const fates: Partial<Record<EventData["publication.changed"]["state"], string>> = {
  published: "went out",
  unknown: "may or may not have gone out",
  failed: "could not go out",
};
const issueActs = { labelled: "labelled", unlabelled: "took the label off", closed: "closed" };

const verdicts = { approve: "approved", request_changes: "asked for changes to", none: "gave no verdict on" };

/** An event as who did what, or null for one that says nothing beyond its neighbours. */
export function narrate(event: BoardEvent): { who: string; did: string } | null {
  const by = (did: string) => (did ? { who: event.actor.name, did } : null);
  switch (event.type) {
    case "ticket.created":
      return by(`created this in ${event.data.status}${event.data.assignee ? ` for ${event.data.assignee}` : ""}`);
    case "ticket.changed":
      return by(describeEdit(event.data));
    case "activity.imported":
      return by(event.data.text);
    case "document.written": {
      const { name, revision } = event.data;
      return by(revision === 1 ? `wrote the document ${name}` : `wrote revision ${revision} of ${name}`);
    }
    case "document.deleted":
      return by(`deleted the document ${event.data.name}`);
    case "attachment.added":
      return by(`attached ${event.data.name}`);
    case "attachment.deleted":
      return by(`deleted the file ${event.data.name}`);
    case "alert.received":
      return { who: "An alert", did: "was sent here for a diagnosis before a person is told" };
    case "job.proposed": {
      const did = proposals[event.data.cause];
      return did ? { who: event.data.agent ?? "A command", did } : null;
    }
    case "approval.asked":
      return by(`asked for approval: “${event.data.title}”`);
    case "approval.ended": {
      const { state, title } = event.data;
      if (state === "approved" || state === "rejected") return by(`${state} “${title}”`);
      return { who: "The approval", did: `“${title}” ${state === "expired" ? "expired" : "was withdrawn"}` };
    }
    case "lesson.proposed":
      return by(`proposed a lesson: “${event.data.rule}”`);
    case "lesson.recurred":
      return by(event.data.state === "accepted" ? `ran into a lesson again: “${event.data.rule}”` : "");
    case "lesson.decided": {
      const { state, rule } = event.data;
      return state === "expired"
        ? { who: "The lesson", did: `“${rule}” expired` }
        : by(`${state} the lesson “${rule}”`);
    }
    case "publication.changed": {
      const { publicationId, queue, state, by } = event.data;
      const item = `item ${publicationId} for ${queue}`;
      if (by.kind === "system") return { who: `The ${item}`, did: fates[state] ?? `is ${state}` };
      return { who: by.name, did: state === "pending" ? `put ${item} up for approval` : `marked ${item} as ${state}` };
    }
    case "issue.updated":
      return by(event.data.did ? `${issueActs[event.data.did]} GitHub issue #${event.data.number}` : "");
    case "brake.released":
      return by("released the brake");
    case "change.pushed":
      return { who: "The change", did: `is now at ${shortCommit(event.data.commit)}` };
    case "change.checked":
      return {
        who: "The runner",
        did: `checked ${shortCommit(event.data.commit)}, and ${event.data.passed ? "nothing failed" : "it failed"}`,
      };
    case "change.reviewed":
      return {
        who: "The reviewer",
        did: `${verdicts[event.data.verdict ?? "none"]} ${shortCommit(event.data.commit)}`,
      };
    case "change.ready":
      return { who: "The change", did: event.data.news };
    case "change.requested": {
      const { commit, reason } = event.data;
      return by(`asked to merge ${shortCommit(commit)}${reason ? `, with the reason “${reason}”` : ""}`);
    }
    case "change.merged":
      return { who: "The change", did: `was merged (${shortCommit(event.data.commit)})` };
    case "change.reverted":
      return { who: "The change", did: `was reverted (${shortCommit(event.data.commit)})` };
    case "change.closed":
      return by("closed the change");
    case "change.watched":
      return { who: "The watch", did: `ended: ${outcomeSignals[event.data.outcome].word.toLowerCase()}` };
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
  const edited = fields.filter(
    (field) => !["status", "assignee", "priority", "position", "closing", "unmerged"].includes(field),
  );
  const parts = [
    status && `moved this from ${status.from} to ${status.to}`,
    assignee && (assignee.to ? `assigned ${assignee.to}` : `unassigned ${assignee.from}`),
    priority && `set the priority to ${priority.to}`,
    edited.length > 0 && `changed the ${prose.format(edited.map((field) => fieldNames.get(field) ?? field))}`,
  ];
  return prose.format(parts.filter((part) => typeof part === "string"));
}
