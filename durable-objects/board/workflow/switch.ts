import type * as z from "zod";
import { PLANNER, SPEC_WRITER } from "../../../protocol/agent-names.ts";
import { Automation, type Notice } from "../../../protocol/automations.ts";
import { crew } from "../../../protocol/crew.ts";
import type { Input, Reply } from "../../../protocol/operations.ts";
import { refuse } from "../../../protocol/refusal.ts";
import { plural, sameName } from "../../../protocol/words.ts";
import type { Workflow } from "../../../protocol/workflow.ts";
import { putAutomations } from "../automations/save.ts";
import { readSet } from "../automations/set.ts";
import type { BoardContext } from "../context.ts";
import type { LedgerContext } from "../ledger/context.ts";
import { allColumns, columnWithRole, createColumn } from "../tickets/columns.ts";
import { createMember, findMember } from "../tickets/members.ts";
import { allStages } from "./stages.ts";

const PATIENCE_HOURS = 30 * 24;
const columns = { Spec: "#d665b0", Plan: "#6f74e8" };
const isOwn = ({ id }: Automation) => ["workflow-spec", "workflow-plan", "workflow-implement"].includes(id);

function writeAndApprove(agent: string, document: string, to: string) {
  const title = `The ${document} of #{ticketId}: {ticketTitle}`;
  return [
    { type: "runAgent", agent, concurrencyGroup: `${agent}-{ticketId}`, needsSuccess: false },
    // Also after a writer that says it is blocked: the document, or the lack of one, must reach a person.
    { type: "askApproval", title, document, expiresHours: PATIENCE_HOURS, needsSuccess: false },
    { type: "moveTicketStatus", to },
  ] as const;
}

const automationsLeadingTo = (todo: string): z.input<typeof Automation>[] => [
  {
    id: "workflow-spec",
    name: "Have a spec written and approved",
    trigger: { type: "ticketInColumn", columns: ["Spec"] },
    actions: [{ type: "addRelatedWork" }, ...writeAndApprove(SPEC_WRITER, "spec", "Plan")],
  },
  {
    id: "workflow-plan",
    name: "Have a plan written and approved",
    trigger: { type: "ticketInColumn", columns: ["Plan"] },
    actions: [...writeAndApprove(PLANNER, "plan", todo)],
  },
  {
    id: "workflow-implement",
    name: "Give a planned ticket to the programmer, unless it is someone else's",
    trigger: { type: "statusChange", from: "Plan", to: todo },
    conditions: [
      { type: "anyOf", conditions: [{ type: "assignedTo" }, { type: "assignedTo", slugs: [SPEC_WRITER, PLANNER] }] },
    ],
    actions: [{ type: "assignTicket", slug: "programmer" }],
  },
];

export const getWorkflow = (ctx: BoardContext): Workflow => ({
  enabled: readSet(ctx).automations.some((automation) => isOwn(automation) && automation.enabled),
  stages: allStages(ctx),
});

/** Once any of its automations is there, the workflow is as the board's people have edited it, and is only switched. */
export function putWorkflow(ctx: LedgerContext, { slug, enabled }: Input<"putWorkflow">): Reply<"putWorkflow"> {
  const { automations: before, minDescriptionLength } = readSet(ctx);
  const all = enabled && !before.some(isOwn) ? [...before, ...install(ctx, slug)] : before;
  const automations = all.map((automation) => (isOwn(automation) ? { ...automation, enabled } : automation));
  const saved = putAutomations(ctx, { slug, automations, minDescriptionLength: minDescriptionLength ?? undefined });
  const ofOthers = new Set(automations.filter((automation) => !isOwn(automation)).map(({ id }) => id));
  const notices = saved.notices.filter(({ automationId }) => !ofOthers.has(automationId ?? ""));
  return { ...getWorkflow(ctx), notices: enabled ? notices : [...notices, ...ticketsLeftBehind(ctx)] };
}

function ticketsLeftBehind(ctx: BoardContext): Notice[] {
  const stopped = allStages(ctx).filter(({ enabled }) => !enabled);
  return allColumns(ctx).flatMap(({ name, ticketCount }) => {
    const stage = stopped.find(({ column }) => sameName(column, name));
    if (!stage || ticketCount === 0) return [];
    const message = `${name} still holds ${plural(ticketCount, "ticket")}. To go on without the workflow, assign each and move it yourself.`;
    return { automationId: stage.automationId, field: "trigger", message };
  });
}

function install(ctx: BoardContext, slug: string): Automation[] {
  for (const [name, color] of Object.entries(columns)) {
    const taken = allColumns(ctx).find((column) => sameName(column.name, name));
    if (taken?.role) {
      throw refuse(
        "conflict",
        `The workflow needs a column called ${name}, and that is this board's ${taken.role} column. Rename it first.`,
      );
    }
    const index = allColumns(ctx).findIndex(({ role }) => role === "todo");
    if (!taken) createColumn(ctx, { slug, name, color, index });
  }
  // Saving would create a missing one too, but with write access.
  for (const name of [SPEC_WRITER, PLANNER]) {
    if (!findMember(ctx, name)) createMember(ctx, { name, kind: "agent", ...crew[name] });
  }
  return automationsLeadingTo(columnWithRole(ctx, "todo").name).map((automation) => Automation.parse(automation));
}
