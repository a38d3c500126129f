/** The automation that gives an agent a ticket for its problem, again and again. */
import { Automation } from "../../protocol/automations.ts";
import { Refusal } from "../../protocol/refusal.ts";
import { CommandFailure } from "../failure.ts";
import { machineTimeZone } from "../installation.ts";
import type { Target } from "../target.ts";

export interface Ownership {
  owns: string;
  every: string;
  timeZone?: string;
  enable?: boolean;
}

function automationFor(agent: string, { owns, every, timeZone }: Ownership): Automation {
  return Automation.parse({
    id: `${agent}-schedule`,
    name: `Give ${agent} its recurring ticket`,
    enabled: false,
    trigger: { type: "interval", cron: every, timeZone: timeZone ?? machineTimeZone() },
    actions: [{ type: "createTicket", title: owns, assignedTo: agent, skipIfExists: true }],
  });
}

function isAsAsked({ trigger, actions }: Automation, { owns, every, timeZone }: Ownership): boolean {
  const isOnTime =
    trigger.type === "interval" && trigger.cron === every && trigger.timeZone === (timeZone ?? trigger.timeZone);
  return isOnTime && actions.some((action) => action.type === "createTicket" && action.title === owns);
}

/** Has the board judge the automation, and saves nothing until `save`. One that exists may hold a person's edits. */
export async function planSchedule({ api, slug, connection }: Target, agent: string, ownership: Ownership) {
  const wanted = automationFor(agent, ownership);
  const page = `${connection.url}/boards/${slug}/automations`;
  const { automations, minDescriptionLength, revision } = await api.getAutomations({ slug });
  const existing = automations.find(({ id }) => id === wanted.id);
  if (existing && !isAsAsked(existing, ownership)) {
    throw new CommandFailure(
      `The automation ${wanted.id} exists, with another problem or schedule, so nothing was changed. Edit it at ${page}.`,
    );
  }
  await api.checkAutomations({ slug, automations: [wanted] }).catch((error: unknown) => {
    const fault = error instanceof Refusal && error.problem.errors?.find(({ field }) => field.endsWith(".cron"));
    throw fault ? new CommandFailure(`--every: ${fault.message}`) : error;
  });

  const planned = { ...(existing ?? wanted), enabled: Boolean(ownership.enable || existing?.enabled) };
  const set = existing ? automations.with(automations.indexOf(existing), planned) : [...automations, planned];
  const isChanged = planned.enabled !== existing?.enabled;

  /** Gives the words for what was done. */
  async function save(): Promise<string> {
    const kept = { minDescriptionLength: minDescriptionLength ?? undefined };
    if (isChanged) await api.putAutomations({ slug, ...kept, automations: set, ifRevision: revision });

    const zone = planned.trigger.type === "interval" ? planned.trigger.timeZone : "";
    const what = `the automation ${planned.id}, which files a ticket at "${ownership.every}" (${zone}) unless the last is unfinished`;
    const state = planned.enabled
      ? "It is on, and each of its tickets starts a run."
      : `It is off, so it spends nothing. To turn it on, run this again with --enable, or open ${page}.`;
    return `${existing ? "Kept" : "Added"} ${what}.\n${state}`;
  }
  return { save, isChanged };
}
