import { Argument, type Command, Option } from "commander";
import { limits } from "../../protocol/limits.ts";
import { PublicationState } from "../../protocol/publishing.ts";
import {
  boardOption,
  choiceOption,
  collect,
  connected,
  examples,
  limitOption,
  numberOf,
  onBoard,
  wholeNumber,
} from "../options.ts";

export function addQueueCommands(program: Command): void {
  const queue = program.command("queue").alias("queues").description("keep the publishing queues");
  const load = () => import("../publishing/queues.ts");
  const onQueue = (verb: string, description: string) =>
    connected(queue.command(verb)).description(description).argument("<name>", "such as newsletter");
  const withSettings = (command: Command) =>
    command
      .addOption(new Option("--url <url>", "release to this webhook").conflicts(["command", "board"]))
      .option("--command <name>", "release by this command of .agents/signalbox.json")
      .addOption(boardOption("the board whose runner has --command (default: this repository's)"))
      .option("--purpose <text>", "what it is for; agents read this")
      .option("--from <slug>", "a board that may submit; repeatable", collect)
      .addOption(new Option("--from-all", "every board may submit, as at first").conflicts("from"))
      .option("--max-chars <number>", "the longest content", wholeNumber(1, limits.publicationChars))
      .option(
        "--per-day <number>",
        "the most in a calendar day; 0 for no limit",
        wholeNumber(0, limits.publicationsKept),
      )
      .option("--gap <time>", "the least time between two, such as 90m; 0 for none")
      .option("--hours <from-to>", 'when it may release, such as 09:00-17:00, or "any"')
      .option("--time-zone <zone>", "of the day and the hours (at first: this machine's)")
      .option("--quiet <time>", "alert when nothing has gone out for this long; 0 for never");

  connected(queue.command("list"))
    .description("list the queues, each with its last delivery and last error")
    .addHelpText("after", examples("signalbox queue list"))
    .action(async (flags) => (await load()).list(flags));

  withSettings(onQueue("add", "add a queue"))
    .addHelpText("after", examples("signalbox queue add social --command post --per-day 1 --hours 13:00-18:00"))
    .action(async (name, flags) => (await load()).add(name, flags));

  withSettings(onQueue("set", "change a queue; a new destination withdraws its approvals"))
    .addHelpText("after", examples("signalbox queue set social --gap 2h --quiet 3d"))
    .action(async (name, flags) => (await load()).set(name, flags));

  onQueue("pause", "release nothing for now")
    .addHelpText("after", examples("signalbox queue pause social"))
    .action(async (name, flags) => (await load()).setPaused(true, name, flags));

  onQueue("resume", "release again")
    .addHelpText("after", examples("signalbox queue resume social"))
    .action(async (name, flags) => (await load()).setPaused(false, name, flags));

  onQueue("secret", "print the secret that signs its webhook")
    .addHelpText("after", examples("signalbox queue secret newsletter"))
    .action(async (name, flags) => (await load()).secret(name, flags));

  onQueue("delete", "delete a queue that has no open items, with its history")
    .option("-y, --yes", "do it; without this, it only says what would go")
    .addHelpText("after", examples("signalbox queue delete social --yes"))
    .action(async (name, flags) => (await load()).remove(name, flags));

  connected(queue.command("calendar"))
    .description("show what went out when, and what will")
    .argument("[name]", "only this queue")
    .option("--past-days <number>", "how far back (default: 7)", wholeNumber(0, 366))
    .option("--time-zone <zone>", "(default: the queues' own, if they share one)")
    .addHelpText("after", examples("signalbox queue calendar social --past-days 30"))
    .action(async (name, flags) => (await load()).calendar(name, flags));
}

export function addPublicationCommands(program: Command): void {
  const publication = program
    .command("publication")
    .alias("publications")
    .description("submit and approve what is to be published");
  const load = () => import("../publishing/items.ts");
  const onItem = (verb: string, description: string) =>
    connected(publication.command(verb)).description(description).argument("<item>", "its number", numberOf);
  const answering = (verb: string, description: string) =>
    onItem(verb, description).option("--digest <digest>", "as `show` printed it; without this, the item is only shown");
  const withWording = (command: Command) =>
    command
      .option("--body <text>", "the content, or - for stdin")
      .option("--body-file <path>", "the content, from a file")
      .option("--title <text>", "for a destination that takes a subject")
      .option("--not-before <time>", "such as 2027-03-01T09:00:00+01:00");
  const noteOption = () => new Option("--note <text>", "kept with the answer");

  connected(publication.command("list"))
    .description("list the items that wait for a person")
    .option("--queue <name>", "only this queue's")
    .addOption(boardOption("only this board's"))
    .addOption(choiceOption("--state <state>", "those in this state instead", [...PublicationState.options, "all"]))
    .addOption(limitOption())
    .addHelpText("after", examples("signalbox publication list --queue social --state published"))
    .action(async (flags) => (await load()).list(flags));

  onItem("show", "show exactly what would go out")
    .addHelpText("after", examples("signalbox publication show 12"))
    .action(async (id, flags) => (await load()).view(id, flags));

  withWording(onBoard(publication.command("submit")))
    .description("submit an item for approval")
    .argument("<queue>", "its name")
    .option("--ticket <number>", "the ticket that shows it", numberOf)
    .addHelpText("after", examples('signalbox publication submit newsletter --title "March" --body-file march.txt'))
    .action(async (queue, flags) => (await load()).submit(queue, flags));

  withWording(onItem("edit", "change an item, which then needs approval again"))
    .addHelpText("after", examples("signalbox publication edit 12 --body-file march.txt"))
    .action(async (id, flags) => (await load()).edit(id, flags));

  answering("approve", "let it go out when the rules allow")
    .addOption(noteOption())
    .addHelpText("after", examples("signalbox publication approve 12 --digest 3fa94c07be21"))
    .action(async (id, flags) => (await load()).approve(id, flags));

  onItem("reject", "turn it down")
    .addOption(noteOption())
    .addHelpText("after", examples('signalbox publication reject 12 --note "Not before the release"'))
    .action(async (id, flags) => (await load()).reject(id, flags));

  onItem("withdraw", "take it back before it leaves")
    .addOption(noteOption())
    .addHelpText("after", examples("signalbox publication withdraw 12"))
    .action(async (id, flags) => (await load()).withdraw(id, flags));

  answering("settle", "answer for one that failed, or whose outcome is unknown")
    .addArgument(new Argument("<answer>").choices(["went-out", "send-again", "drop"]))
    .addOption(noteOption())
    .addHelpText("after", examples("signalbox publication settle 12 went-out"))
    .action(async (id, answer, flags) => (await load()).settle(id, answer, flags));
}
