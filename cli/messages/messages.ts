import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import type { Client } from "../../protocol/client.ts";
import type { Message, MessageState } from "../../protocol/messages.ts";
import type { Traffic } from "../../protocol/traffic.ts";
import { fileSize, plural } from "../../protocol/words.ts";
import { apiAt, type Place } from "../credentials.ts";
import { CommandFailure } from "../failure.ts";
import { show } from "../output.ts";
import { readAll } from "../pages.ts";
import { table } from "../table.ts";
import { oneLine, unhidden } from "../terminal.ts";
import { facts, heading, paragraphs, relative, section } from "../words.ts";

const senderOf = ({ sender }: Message) => `${sender.address}${sender.verified ? "" : " (not verified)"}`;
const placeOf = ({ board, ticketId }: Message) => (ticketId === null ? board : `${board}/${ticketId}`);

export async function list(flags: Place & { state?: MessageState; all?: boolean; limit?: number }): Promise<void> {
  const api = apiAt(flags);
  const isFiltered = flags.state !== undefined || !flags.all;
  const states = flags.state || flags.all ? [flags.state] : (["waiting", "dead"] as const);
  const found: Message[] = [];
  for (const state of states) {
    found.push(...(await readAll((paging) => api.listMessages({ state, board: flags.board, ...paging }), flags.limit)));
  }
  const items = found.sort((one, other) => other.id - one.id).slice(0, flags.limit);
  const words = table(items, {
    id: ({ id }) => id,
    state: ({ state }) => state,
    board: (message) => placeOf(message) ?? "-",
    received: ({ receivedAt }) => relative(receivedAt),
    from: senderOf,
    subject: ({ subject }) => subject,
  });
  show({ items }, items.length > 0 ? words : `No ${isFiltered ? `${states.join(" or ")} ` : ""}messages.`);
}

export async function view(id: number, flags: Place): Promise<void> {
  const message = await apiAt(flags).getMessage({ id });
  const summary = facts({
    State: `${message.state}. ${message.reason}`,
    From: `${senderOf(message)}, by ${message.source}`,
    "Not verified": message.sender.whyUnverified,
    To: message.recipients.join(", "),
    Board: placeOf(message),
    Received: relative(message.receivedAt),
    Files: message.files.map(({ name, sizeBytes }) => `${name} (${fileSize(sizeBytes)})`).join(", "),
  });
  show(
    message,
    paragraphs(
      `${heading(`Message ${id}: ${message.subject}`)}\n${summary}`,
      section("It says", unhidden(message.text)),
    ),
  );
}

/** The reply was written before the board had answered, which it usually has by now. */
async function showFiling(api: Client, { id }: Message): Promise<void> {
  const message = await api.getMessage({ id });
  if (message.state === "dead") throw new CommandFailure(`Message ${id} is a dead letter. ${message.reason}`);
  show(message, `Message ${id} is ${message.state === "filed" ? "on ticket" : "on its way to"} ${placeOf(message)}.`);
}

export async function accept(id: number, flags: Place & { assignee?: string }): Promise<void> {
  const api = apiAt(flags);
  await showFiling(api, await api.acceptMessage({ id, board: flags.board, assignee: flags.assignee }));
}

export async function retry(id: number, flags: Place): Promise<void> {
  const api = apiAt(flags);
  await showFiling(api, await api.retryMessage({ id }));
}

export async function dismiss(id: number, flags: Place): Promise<void> {
  const message = await apiAt(flags).dismissMessage({ id });
  show(
    message,
    message.state === "filed" ? `The files of message ${id} are discarded.` : `Message ${id} is dismissed.`,
  );
}

/** A sender chooses the names, so each gets a number first: none is hidden, replaces another or means anything to a tool. */
export async function download(id: number, flags: Place & { to?: string }): Promise<void> {
  const api = apiAt(flags);
  const { text, files } = await api.getMessage({ id });
  const folder = flags.to ?? `message-${id}`;
  const saved: string[] = [];
  async function save(name: string, content: string | Uint8Array) {
    await writeFile(join(folder, name), content, { flag: "wx" });
    saved.push(name);
  }

  await mkdir(folder, { recursive: true });
  if (text) await save("message.txt", `${text}\n`);
  for (const [index, { id: fileId, name }] of files.entries()) {
    // Even at four bytes a character, that is within what a file system allows.
    const shortName = [...name].slice(-60).join("");
    await save(`${index + 1}-${shortName}`, (await api.getMessageFile({ id, fileId })).content);
  }
  show({ folder, files: saved }, oneLine(`Saved ${plural(saved.length, "file")} in ${folder}.`));
}

export async function classifier(flags: Place & { off?: boolean; model?: string; dailyRuns?: number }): Promise<void> {
  const api = apiAt(flags);
  const changes = { board: flags.off ? null : flags.board, model: flags.model, dailyRuns: flags.dailyRuns };
  const isChanged = Object.values(changes).some((value) => value !== undefined);
  const settings = await (isChanged ? api.updateClassifier(changes) : api.getClassifier({}));
  const said = (entry: Traffic["lastError"]) => entry && `${relative(entry.at)}: ${entry.what}`;
  const words = facts({
    Classifier: settings.board ? `on, and runs on ${settings.board}` : "off",
    Model: settings.model,
    Today: `${settings.runsToday} of ${plural(settings.dailyRuns, "message")}`,
    "Last answer": said(settings.traffic.lastDelivery),
    "Last error": said(settings.traffic.lastError),
  });
  show(settings, words);
}
