import type { Priority } from "../../protocol/tickets.ts";
import { plural } from "../../protocol/words.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { commandLine } from "../installation.ts";
import { show, warnIncomplete } from "../output.ts";
import type { Reference } from "../reference.ts";
import { findTarget } from "../target.ts";
import { oneLine } from "../terminal.ts";
import { columnNamed } from "./tickets.ts";

interface EditFlags extends Place {
  status?: string;
  assignee?: string;
  nobody?: boolean;
  priority?: Priority;
  addLabel?: string[];
  removeLabel?: string[];
}

const numbers = (tickets: { ticketId: number }[]) => tickets.map(({ ticketId }) => `#${ticketId}`).join(", ");

function boardOf(references: Reference[], flags: Place): string | undefined {
  const [board, other] = new Set([flags, ...references].flatMap(({ board }) => board ?? []));
  if (other) throw new CommandFailure(`One edit is to one board, and this names ${board} and ${other}.`);
  return board;
}

export async function edit(references: Reference[], flags: EditFlags): Promise<void> {
  const { priority, addLabel: addLabels, removeLabel: removeLabels } = flags;
  const fields = { assignee: flags.nobody ? null : flags.assignee, priority, addLabels, removeLabels };
  if ([flags.status, ...Object.values(fields)].every((value) => value === undefined)) {
    throw new CommandFailure("Say what to change, such as --status or --assignee. Add --help to see the options.");
  }
  const target = await findTarget({ ...flags, board: boardOf(references, flags) });
  const { api, slug } = target;
  const status = flags.status && (await columnNamed(target, flags.status));
  const { changed } = await api.updateTickets({ slug, ids: references.map(({ id }) => id), status, ...fields });
  if (changed.length === 0) return show({ changed }, "Nothing changed: they were already so.");

  const place = ["--board", slug, ...(flags.data ? ["--data", flags.data] : [])];
  const undoing = commandLine("ticket", "undo", ...place, "--events", ...changed.map(({ seq }) => `${seq}`));
  show({ changed }, `Changed ${numbers(changed)}.\nTo take it back, run \`${undoing}\`.`);
}

export async function undo(flags: Place & { events: number[] }): Promise<void> {
  const { api, slug } = await findTarget(flags);
  const { outcomes } = await api.undoEdits({ slug, seqs: flags.events });
  const undone = outcomes.filter(({ undone }) => undone);
  const notes = outcomes.flatMap(({ note }) => (note ? oneLine(note) : []));
  show(
    { outcomes },
    [undone.length > 0 ? `Undone on ${numbers(undone)}.` : "Nothing was undone.", ...notes].join("\n"),
  );
  const kept = outcomes.length - undone.length;
  if (kept > 0) warnIncomplete(`${plural(kept, "edit")} of ${outcomes.length} could not be undone.`);
}
