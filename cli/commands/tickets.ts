import { type Command, Option } from "commander";
import { Priority } from "../../protocol/tickets.ts";
import { choiceOption, collect, examples, limitOption, numberOf, onBoard } from "../options.ts";
import { parseReference, type Reference } from "../reference.ts";

const load = () => import("../work/tickets.ts");
const priorityOption = (text: string) => choiceOption("--priority <level>", text, Priority.options);
const bodyFileOption = (what: string) => new Option("-F, --body-file <path>", `read ${what} from a file; - is stdin`);
const collectNumbers = (typed: string, earlier: number[] = []) => [...earlier, numberOf(typed)];

const withFields = (command: Command) =>
  command
    .option("--body <text>", "its description, in Markdown; - reads it from stdin")
    .addOption(bodyFileOption("its description"))
    .option("--criteria <text>", "what the reviewer holds the change to")
    .addOption(priorityOption("higher goes first"))
    .option("--parent <ticket>", "the ticket that it is a part of", numberOf)
    .option("--depends-on <ticket>", "a ticket that must be done first; repeatable", collectNumbers);

export function addTicketCommands(program: Command): void {
  const ticket = program.command("ticket").alias("tickets").description("create, read and steer tickets");
  const onTicket = (verb: string, description: string) =>
    onBoard(ticket.command(verb))
      .description(description)
      .argument("<ticket>", "such as 12, or shop/12", parseReference);

  withFields(onBoard(ticket.command("create")))
    .description("create a ticket; one in Todo that is assigned to an agent is started")
    .argument("<title>", "one line")
    .option("--status <column>", "its column (default: Backlog)")
    .option("--assignee <member>", "an agent or a person")
    .option("--label <name>", "a label, made if need be; repeatable", collect)
    .addHelpText(
      "after",
      examples(
        'signalbox ticket create "Fix the basket total" --assignee programmer --status todo',
        'npm test 2>&1 | tail -n 40 | signalbox ticket create "The tests fail" --body - --label bug',
      ),
    )
    .action(async (title, flags) => (await load()).create(title, flags));

  onBoard(ticket.command("list"))
    .description("list tickets in board order")
    .option("--status <column>", "only this column")
    .option("--assignee <member>", "only this member's")
    .option("--label <name>", "only those with this label")
    .addOption(priorityOption("only those of this priority"))
    .option("--search <words>", "only those with all these words in their title, description or comments")
    .addOption(limitOption())
    .addHelpText(
      "after",
      examples("signalbox ticket list --status blocked", "signalbox ticket list --board shop --search basket"),
    )
    .action(async (flags) => (await load()).list(flags));

  onTicket("show", "show a ticket with its comments, its open jobs and its change")
    .addHelpText("after", examples("signalbox ticket show 12", "signalbox ticket show shop/12 --json | jq -r .status"))
    .action(async (reference, flags) => (await load()).view(reference, flags));

  withFields(onTicket("edit", "change what the options name, and nothing else"))
    .option("--title <text>", "its title")
    .option("--add-label <name>", "repeatable", collect)
    .option("--remove-label <name>", "repeatable", collect)
    .addHelpText(
      "after",
      examples("signalbox ticket edit 12 --priority high --add-label bug", "signalbox ticket edit 12 -F plan.md"),
    )
    .action(async (reference, flags) => (await load()).edit(reference, flags));

  onTicket("assign", "give a ticket to an agent or a person")
    .argument("[member]", "their name")
    .option("--nobody", "take it from its assignee")
    .addHelpText("after", examples("signalbox ticket assign 12 programmer", "signalbox ticket assign 12 --nobody"))
    .action(async (reference, member, flags) => (await load()).assign(reference, member, flags));

  onTicket("move", "move a ticket to the bottom of a column")
    .argument("<column>", "its name, in any letter case")
    .addHelpText("after", examples("signalbox ticket move 12 todo"))
    .action(async (reference, column, flags) => (await load()).move(reference, column, flags));

  const loadBulk = () => import("../work/bulk-edits.ts");

  onBoard(ticket.command("bulk"))
    .description("make one edit to several tickets, which can be undone; if any is refused, none is changed")
    .argument("<tickets...>", "of one board, such as 4 7 9", (typed, earlier: Reference[] = []) => [
      ...earlier,
      parseReference(typed),
    ])
    .option("--status <column>", "move them to the bottom of this column, in the order given")
    .option("--assignee <member>", "an agent or a person")
    .addOption(new Option("--nobody", "take them from their assignees").conflicts("assignee"))
    .addOption(priorityOption("higher goes first"))
    .option("--add-label <name>", "repeatable", collect)
    .option("--remove-label <name>", "repeatable", collect)
    .addHelpText(
      "after",
      examples(
        "signalbox ticket bulk 4 7 9 --status todo --assignee programmer",
        'signalbox ticket list --label old --json | jq ".items[].id" | xargs signalbox ticket bulk --priority low',
      ),
    )
    .action(async (references, flags) => (await loadBulk()).edit(references, flags));

  onBoard(ticket.command("undo"))
    .description("take back a bulk edit of your own, except where a later change stands")
    .requiredOption("--events <numbers...>", "the edit's events, as `ticket bulk` printed them", collectNumbers)
    .addHelpText("after", examples("signalbox ticket undo --events 81 82 83"))
    .action(async (flags) => (await loadBulk()).undo(flags));

  onTicket("comment", "comment on a ticket, which steers its live run or starts its agent")
    .argument("[text]", "Markdown (default: stdin)")
    .addOption(bodyFileOption("it"))
    .option("--note", "a plain note, which steers nothing and starts nothing")
    .addHelpText(
      "after",
      examples('signalbox ticket comment 12 "Keep the old API too"', "git log -3 | signalbox ticket comment 12 --note"),
    )
    .action(async (reference, text, flags) => (await load()).comment(reference, text, flags));

  onTicket("retry", "run a ticket's agent now")
    .addHelpText("after", examples("signalbox ticket retry 12 && signalbox logs -f 12"))
    .action(async (reference, flags) => (await load()).retry(reference, flags));

  onTicket("stop", "stop a ticket's run, cancel its jobs, and move it to Blocked")
    .addHelpText("after", examples("signalbox ticket stop 12"))
    .action(async (reference, flags) => (await load()).stop(reference, flags));
}
