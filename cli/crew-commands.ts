import { type Command, Option } from "commander";
import * as z from "zod";
import { line, slug, timeZone, usd } from "../protocol/fields.ts";
import { limits } from "../protocol/limits.ts";
import { Profile } from "../protocol/members.ts";
import { boardOption, collect, dataOption, examples, parseWith } from "./options.ts";

const dollars = z
  .string()
  .regex(/^\d+(\.\d+)?$/, "Use dollars, such as 2.50")
  .transform(Number)
  .pipe(usd);

const onBoard = (command: Command) =>
  command
    .addOption(boardOption("the board (default: this repository's)"))
    .addOption(dataOption("the data folder of the running serve"));

export function addAutomationCommands(program: Command): void {
  const automations = program.command("automations").description("keep a board's automations in a file");
  const load = () => import("./automations/automations.ts");
  const command = (verb: string, description: string) =>
    onBoard(automations.command(verb))
      .description(description)
      .argument("[file]", "(default: .agents/automations.json in this repository)");

  command("check", "name every mistake in the file, and say what a push would do")
    .option("--json", "print the set as it would be saved")
    .addHelpText(
      "after",
      examples("signalbox automations check", "signalbox automations check night.json --board shop"),
    )
    .action(async (file, flags) => (await load()).check(file, flags));

  command("push", "replace the board's automations with the file's; takes an admin")
    .option("--force", "even if the board's were changed since this file's last push or pull")
    .option("--json", "print the set as it was saved")
    .addHelpText("after", examples("signalbox automations push"))
    .action(async (file, flags) => (await load()).push(file, flags));

  command("pull", "write the board's automations to the file, which takes an admin; - prints them")
    .option("--force", "even if the file has comments, or edits that were not pushed")
    .addHelpText(
      "after",
      examples("signalbox automations pull", "signalbox automations pull - | jq '.automations[].id'"),
    )
    .action(async (file, flags) => (await load()).pull(file, flags));
}

export function addAgentCommands(program: Command): void {
  const { access, autonomy, model } = Profile.shape;
  onBoard(program.command("agent").description("start a new agent").command("add"))
    .description("add an agent to the board, and write its instructions in .agents/")
    .argument("<name>", "letters, digits and dashes; one of the crew starts with its own profile", parseWith(slug))
    .addOption(
      new Option("--access <level>", "scratch runs commands and keeps no change (default: read-only)").choices(
        access.options,
      ),
    )
    .addOption(
      new Option("--autonomy <level>", "ask before each job, run and report (the default), or run quietly").choices(
        autonomy.options,
      ),
    )
    .option("--model <name>", "a model's name or alias (default: the CLI's)", parseWith(model.unwrap()))
    .option("--daily-budget <usd>", "what it may spend in a UTC day (default: 20)", parseWith(dollars))
    .option("--can-close", "it may move its own ticket to Done")
    .option("--no-can-close", "it may not, even with --owns")
    .option("--sees-failures", "it is given the board's latest failed runs")
    .option(
      "--other-board <slug>",
      "a board that it may read, and file tickets on; repeatable",
      (typed, earlier?: string[]) => collect(parseWith(slug)(typed), earlier),
    )
    .option(
      "--owns <problem>",
      "the title of its recurring ticket, which it may close",
      parseWith(line(limits.titleChars)),
    )
    .option("--every <cron>", "when it gets that ticket", parseWith(line(200)))
    .option("--time-zone <zone>", "the time zone of --every (default: this machine's)", parseWith(timeZone))
    .option("--enable", "turn the schedule on; without this it is saved off, and spends nothing")
    .addHelpText(
      "after",
      examples(
        "signalbox agent add researcher --can-close",
        'signalbox agent add deps --access write --owns "Keep the dependencies current" --every "0 6 * * MON"',
      ),
    )
    .action(async (name, flags) => (await import("./agent/add.ts")).addAgent(name, flags));
}
