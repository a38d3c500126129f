import type { Workflow } from "../../protocol/workflow.ts";
import type { Place } from "../credentials.ts";
import { show } from "../output.ts";
import { table } from "../table.ts";
import { findTarget, requireAdmin } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { paragraphs } from "../words.ts";

function describe(slug: string, { enabled, stages }: Workflow): string {
  const active = stages.filter((stage) => stage.enabled);
  const [first] = active;
  const state = `The workflow is ${enabled ? "on" : "off"} on the board ${slug}.`;
  if (!first) return state;
  return paragraphs(
    oneLine(`${state} Move a ticket to ${first.column} to start it.`),
    table(active, {
      column: ({ column }) => column,
      writer: ({ writer }) => writer,
      document: ({ document }) => document,
      automation: ({ automationId }) => automationId,
    }),
  );
}

export async function view(flags: Place): Promise<void> {
  const { api, slug } = await findTarget(flags);
  const workflow = await api.getWorkflow({ slug });
  show(workflow, describe(slug, workflow));
}

export async function turn(enabled: boolean, flags: Place): Promise<void> {
  const target = await findTarget(flags);
  requireAdmin(target, "Only an admin may switch the workflow");
  const workflow = await target.api.putWorkflow({ slug: target.slug, enabled });
  const notices = workflow.notices.map(({ automationId, message }) => oneLine(`${automationId ?? "Note"}: ${message}`));
  show(workflow, paragraphs(describe(target.slug, workflow), ...notices));
}
