import { listedRecipient, listedSender, type MessageRules } from "../../protocol/senders.ts";
import type { Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { show } from "../output.ts";
import { findTarget } from "../target.ts";
import { facts } from "../words.ts";

type EntryFlags = Place & { recipient?: boolean };

function showRules(rules: MessageRules): void {
  const { senders, recipients, assignee, status, topic } = rules;
  const words = facts({
    Senders: senders.join(", ") || "none, so every message waits for a person",
    Recipients: recipients.join(", ") || "none",
    Assignee: assignee ?? "nobody",
    Column: status ?? (assignee ? "Todo" : "Backlog"),
    Topic: topic,
  });
  show(rules, words);
}

export async function list(flags: Place): Promise<void> {
  const { api, slug } = await findTarget(flags);
  showRules(await api.getMessageRules({ slug }));
}

async function edit(typed: string[], flags: EntryFlags, change: (listed: string[], entries: string[]) => string[]) {
  const [field, shape] = flags.recipient
    ? (["recipients", listedRecipient] as const)
    : (["senders", listedSender] as const);
  const entries = typed.map((each) => {
    const { data, error } = shape.safeParse(each);
    if (error) throw new CommandFailure(`"${each}" cannot be one of the ${field}. ${error.issues[0]?.message}.`);
    return data;
  });
  const { api, slug } = await findTarget(flags);
  const rules = await api.getMessageRules({ slug });
  showRules(await api.updateMessageRules({ slug, ifRevision: rules.revision, [field]: change(rules[field], entries) }));
}

export const add = (typed: string[], flags: EntryFlags) =>
  edit(typed, flags, (listed, entries) => [...listed, ...entries]);

export const remove = (typed: string[], flags: EntryFlags) =>
  edit(typed, flags, (listed, entries) => {
    const missing = entries.find((entry) => !listed.includes(entry));
    if (missing)
      throw new CommandFailure(`${missing} is not on the list, which has: ${listed.join(", ") || "nothing"}.`);
    return listed.filter((entry) => !entries.includes(entry));
  });

export async function set(flags: Place & { assignee?: string; status?: string; topic?: string }): Promise<void> {
  const { api, slug } = await findTarget(flags);
  const orNull = (value?: string) => (value === "" ? null : value);
  showRules(
    await api.updateMessageRules({
      slug,
      assignee: orNull(flags.assignee),
      status: orNull(flags.status),
      topic: flags.topic,
    }),
  );
}
