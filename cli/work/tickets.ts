import { limits } from "../../protocol/limits.ts";
import type { Priority, Ticket } from "../../protocol/tickets.ts";
import { sameName } from "../../protocol/words.ts";
import { type BodyFlags, readBody } from "../body.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { show } from "../output.ts";
import { readAll } from "../pages.ts";
import type { Reference } from "../reference.ts";
import { findTarget, findTargetOf, type Target } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { describeTicket, ticketTable, ticketUrl } from "./describe-ticket.ts";

interface FieldFlags extends Place, BodyFlags {
  criteria?: string;
  priority?: Priority;
  parent?: number;
  dependsOn?: number[];
}

/** Takes `in-progress` and `"In progress"` for InProgress. What matches no column is left for the board to refuse. */
export async function columnNamed({ api, slug }: Target, typed: string): Promise<string> {
  const bare = (name: string) => name.replace(/[\s_-]/g, "");
  const names = (await api.getBoard({ slug })).columns.map(({ name }) => name);
  return (
    names.find((name) => sameName(name, typed)) ?? names.find((name) => sameName(bare(name), bare(typed))) ?? typed
  );
}

const fieldsIn = async (flags: FieldFlags) => ({
  description: await readBody(flags, limits.descriptionChars),
  acceptanceCriteria: flags.criteria,
  priority: flags.priority,
  parentId: flags.parent,
  dependsOn: flags.dependsOn,
});

function showTicket(target: Target, did: string, ticket: Ticket): void {
  const { id, status, assignee, title } = ticket;
  const url = ticketUrl(target, id);
  show({ ...ticket, url }, `${oneLine(`${did} #${id} (${status}, ${assignee ?? "unassigned"}): ${title}`)}\n${url}`);
}

export async function create(
  title: string,
  flags: FieldFlags & { status?: string; assignee?: string; label?: string[] },
) {
  const fields = await fieldsIn(flags);
  const target = await findTarget(flags);
  // An ingest token may file a ticket, but not read the board.
  const status = flags.status && target.role !== "ingest" ? await columnNamed(target, flags.status) : flags.status;
  const { assignee, label: labels } = flags;
  showTicket(
    target,
    "Created",
    await target.api.createTicket({ slug: target.slug, title, status, assignee, labels, ...fields }),
  );
}

interface ListFlags extends Place {
  status?: string;
  assignee?: string;
  label?: string;
  priority?: Priority;
  search?: string;
  limit?: number;
}

export async function list(flags: ListFlags): Promise<void> {
  const target = await findTarget(flags);
  const { assignee, label, priority, search: q } = flags;
  const status = flags.status && (await columnNamed(target, flags.status));
  const filters = { slug: target.slug, status, assignee, label, priority, q };
  const items = await readAll((paging) => target.api.listTickets({ ...filters, ...paging }), flags.limit);
  show({ items }, items.length > 0 ? ticketTable(items) : `No such tickets on the board ${target.slug}.`);
}

export async function view(reference: Reference, flags: Place): Promise<void> {
  const target = await findTargetOf(reference, flags);
  const { api, slug, id } = target;
  const ticket = await api.getTicket({ slug, id });
  const comments = await readAll((paging) => api.listComments({ slug, id, ...paging }));
  const [jobs, changes] = await Promise.all([
    api.listJobs({ slug, ticketId: id, open: true }),
    api.listChanges({ slug, ticketId: id, limit: 1 }),
  ]);
  const whole = {
    ...ticket,
    url: ticketUrl(target, id),
    comments,
    openJobs: jobs.items,
    change: changes.items[0] ?? null,
  };
  show(whole, describeTicket(whole));
}

export async function edit(
  reference: Reference,
  flags: FieldFlags & { title?: string; addLabel?: string[]; removeLabel?: string[] },
) {
  const { title, addLabel, removeLabel } = flags;
  const fields = { title, ...(await fieldsIn(flags)) };
  if ([...Object.values(fields), addLabel, removeLabel].every((value) => value === undefined)) {
    throw new CommandFailure("Say what to change, such as --title or --priority. Add --help to see the options.");
  }
  const target = await findTargetOf(reference, flags);
  const { api, slug, id } = target;
  const before = (addLabel ?? removeLabel) && (await api.getTicket({ slug, id }));
  const labels =
    before &&
    [...before.labels, ...(addLabel ?? [])].filter((label) => !removeLabel?.some((each) => sameName(each, label)));
  showTicket(target, "Edited", await api.updateTicket({ slug, id, ...fields, labels, ifRevision: before?.revision }));
}

export async function assign(reference: Reference, member: string | undefined, flags: Place & { nobody?: boolean }) {
  if ((member === undefined) === !flags.nobody) throw new CommandFailure("Name a member, or give --nobody.");
  const target = await findTargetOf(reference, flags);
  const { api, slug, id } = target;
  showTicket(target, "Assigned", await api.updateTicket({ slug, id, assignee: member ?? null }));
}

export async function move(reference: Reference, column: string, flags: Place): Promise<void> {
  const target = await findTargetOf(reference, flags);
  const { api, slug, id } = target;
  showTicket(target, "Moved", await api.moveTicket({ slug, id, status: await columnNamed(target, column) }));
}

export async function comment(
  reference: Reference,
  text: string | undefined,
  flags: Place & BodyFlags & { note?: boolean },
) {
  const isPiped = flags.bodyFile === undefined && !process.stdin.isTTY;
  const body = await readBody(
    { body: text ?? (isPiped ? "-" : undefined), bodyFile: flags.bodyFile },
    limits.commentChars,
  );
  if (!body?.trim()) throw new CommandFailure("Give the comment as an argument, with --body-file, or on stdin.");
  const target = await findTargetOf(reference, flags);
  const { api, slug, id } = target;
  const made = await api.createComment({ slug, id, body, note: flags.note });
  show(made, `Commented on ${ticketUrl(target, id)}\n${oneLine(made.effect.message)}`);
}

export async function retry(reference: Reference, flags: Place): Promise<void> {
  const { api, slug, id } = await findTargetOf(reference, flags);
  const job = await api.retryTicket({ slug, id });
  const state = oneLine(`Job ${job.id} is ready for ticket #${id}. ${job.waitingFor?.message ?? ""}`);
  show(job, `${state}\nTo follow it, run \`${commandLine("logs", "-f", `${slug}/${id}`)}\`.`);
}

export async function stop(reference: Reference, flags: Place): Promise<void> {
  const { api, slug, id } = await findTargetOf(reference, flags);
  await api.getTicket({ slug, id });
  const oldest = (await readAll((paging) => api.listJobs({ slug, ticketId: id, open: true, ...paging }))).at(-1);
  if (!oldest) throw new CommandFailure(`Nothing is running or waiting on ticket #${id}.`);
  const job = await api.stopJob({ slug, id: oldest.id });
  show(
    job,
    `Stopped the work on ticket #${id}. \`${commandLine("ticket", "retry", `${slug}/${id}`)}\` starts it again.`,
  );
}
