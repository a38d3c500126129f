import type { Command } from "commander";
import { slug } from "../../protocol/fields.ts";
import { limits } from "../../protocol/limits.ts";
import { MessageState } from "../../protocol/messages.ts";
import {
  boardOption,
  choiceOption,
  connected,
  examples,
  limitOption,
  numberOf,
  onBoard,
  parseWith,
  wholeNumber,
} from "../options.ts";

export function addMessageCommands(program: Command): void {
  const messages = program
    .command("messages")
    .description("read, accept and dismiss incoming email and Slack messages");
  const load = () => import("../messages/messages.ts");
  const onMessage = (verb: string, description: string) =>
    connected(messages.command(verb)).description(description).argument("<id>", "from the list", numberOf);

  connected(messages.command("list"))
    .description("list those that wait and the dead letters, newest first")
    .addOption(boardOption("only this board's"))
    .addOption(choiceOption("--state <state>", "only those in this state", MessageState.options))
    .option("--all", "those that have been dealt with too")
    .addOption(limitOption())
    .addHelpText("after", examples("signalbox messages list", "signalbox messages list --all --limit 20"))
    .action(async (flags) => (await load()).list(flags));

  onMessage("show", "show a message, and why it is where it is")
    .addHelpText("after", examples("signalbox messages show 7"))
    .action(async (id, flags) => (await load()).view(id, flags));

  onMessage("accept", "make a ticket of it, or a comment if it replies to one")
    .addOption(boardOption("the board (default: the one that it is filed under)"))
    .option("--assignee <member>", "puts a new ticket in Todo, and not in Backlog", parseWith(slug))
    .addHelpText("after", examples("signalbox messages accept 7 --board shop --assignee programmer"))
    .action(async (id, flags) => (await load()).accept(id, flags));

  onMessage("dismiss", "discard it, with its text and files")
    .addHelpText("after", examples("signalbox messages dismiss 7"))
    .action(async (id, flags) => (await load()).dismiss(id, flags));

  onMessage("retry", "offer a dead letter to its board again")
    .addHelpText("after", examples("signalbox messages retry 7"))
    .action(async (id, flags) => (await load()).retry(id, flags));

  onMessage("download", "save its text and files in a new folder")
    .option("--to <dir>", "the folder (default: message-<id>)")
    .addHelpText("after", examples("signalbox messages download 7"))
    .action(async (id, flags) => (await load()).download(id, flags));

  connected(messages.command("classifier"))
    .description("show or set the classifier, which picks the board for a message that fits none")
    .addOption(boardOption("switch it on, with this board's runners and budgets").conflicts("off"))
    .option("--off", "switch it off")
    .option("--model <model>", "the model that it asks")
    .option("--daily-runs <number>", "how many messages it is given a day", wholeNumber(1, limits.dailyClassifications))
    .addHelpText("after", examples("signalbox messages classifier --board shop", "signalbox messages classifier --off"))
    .action(async (flags) => (await load()).classifier(flags));
}

export function addSenderCommands(program: Command): void {
  const senders = program.command("senders").description("say whose messages start work on a board");
  const load = () => import("../messages/senders.ts");
  const onEntries = (verb: string, description: string) =>
    onBoard(senders.command(verb))
      .description(description)
      .argument("<entries...>", "email addresses, @domains or Slack member IDs")
      .option("--recipient", "they are the board's own addresses, or its Slack channel IDs");

  onBoard(senders.command("list"))
    .description("show a board's senders and recipients, and where its tickets go")
    .addHelpText("after", examples("signalbox senders list"))
    .action(async (flags) => (await load()).list(flags));

  onEntries("add", "let their verified messages start agents")
    .addHelpText(
      "after",
      examples("signalbox senders add ops@example.com U012AB3CD", "signalbox senders add --recipient bugs@example.com"),
    )
    .action(async (entries, flags) => (await load()).add(entries, flags));

  onEntries("remove", "take them off the list")
    .addHelpText("after", examples("signalbox senders remove @example.com"))
    .action(async (entries, flags) => (await load()).remove(entries, flags));

  onBoard(senders.command("set"))
    .description("say what a listed sender's ticket gets")
    .option("--assignee <member>", 'its assignee, or "" for nobody')
    .option("--status <column>", 'its column, or "" for Todo with an assignee and Backlog without')
    .option("--topic <text>", "what the board is for, as the classifier is told")
    .addHelpText("after", examples("signalbox senders set --assignee groomer --status Backlog"))
    .action(async (flags) => (await load()).set(flags));
}
