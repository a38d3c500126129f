import { type Command, Option } from "commander";
import * as z from "zod";
import { line, slug, timeZone, usd } from "../../protocol/fields.ts";
import { limits } from "../../protocol/limits.ts";
import { Profile } from "../../protocol/members.ts";
import { collect, examples, onBoard, parseWith } from "../options.ts";

const dollars = z
  .string()
  .regex(/^\d+(\.\d+)?$/, "Use dollars, such as 2.50")
  .transform(Number)
  .pipe(usd);

export function addAgentCommands(program: Command): void {
  const { access, autonomy, model } = Profile.shape;
  const agent = program.command("agent").description("start a new agent, or let one do what it keeps being denied");
  onBoard(agent.command("add"))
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
    .action(async (name, flags) => (await import("../agent/add.ts")).addAgent(name, flags));
  addSuggestionCommands(agent);
}

function addSuggestionCommands(agent: Command): void {
  const load = () => import("../agent/suggestions.ts");
  onBoard(agent.command("suggestions"))
    .description("list the rules that agents keep being denied")
    .argument("[name]", "only this agent's", parseWith(slug))
    .addHelpText("after", examples("signalbox agent suggestions"))
    .action(async (name, flags) => (await load()).list(name, flags));

  const verbs = { grant: "add a suggested rule to an agent's allowed tools", dismiss: "stop suggesting a rule" };
  for (const verb of ["grant", "dismiss"] as const) {
    onBoard(agent.command(verb))
      .description(verbs[verb])
      .argument("<name>", "the agent", parseWith(slug))
      .argument("<rule>", "as listed, in quotes")
      .addHelpText("after", examples(`signalbox agent ${verb} qa-tester "Bash(npm test *)"`))
      .action(async (name, rule, flags) => (await load())[verb](name, rule, flags));
  }
}
