import type { Command } from "commander";
import { CycleKind, CycleStage, CycleState } from "../../protocol/cycles.ts";
import { time } from "../../protocol/fields.ts";
import { choiceOption, examples, limitOption, numberOf, onBoard, parseWith } from "../options.ts";

const moment = (typed: string) => parseWith(time)(/^\d{4}-\d\d-\d\d$/.test(typed) ? `${typed}T00:00:00Z` : typed);

export function addCycleCommands(program: Command): void {
  const cycle = program.command("cycle").alias("cycles").description("read the records of work that was sent back");
  const load = () => import("../work/cycles.ts");
  const filtered = (verb: string, description: string) =>
    onBoard(cycle.command(verb))
      .description(description)
      .argument("[words...]", "only cycles that have all of these")
      .option("--ticket <number>", "only this ticket's", numberOf)
      .option("--agent <name>", "only those of this agent's work")
      .addOption(choiceOption("--kind <kind>", "what caused them", CycleKind.options))
      .addOption(choiceOption("--stage <stage>", "what came back", CycleStage.options))
      .addOption(choiceOption("--state <state>", "how they stand", CycleState.options))
      .option("--since <time>", "begun or changed since this UTC date, or ISO time", moment);

  filtered("list", "list cycles, newest first")
    .addOption(limitOption())
    .addHelpText("after", examples("signalbox cycle list --state open", "signalbox cycle list error message"))
    .action(async (words, flags) => (await load()).list(words, flags));

  filtered("recurring", "list what has had to be asked on more than one ticket")
    .addHelpText("after", examples("signalbox cycle recurring --agent programmer"))
    .action(async (words, flags) => (await load()).recurring(words, flags));

  filtered("export", "print cycles as Markdown")
    .addHelpText("after", examples("signalbox cycle export --since 2026-03-01 > cycles.md"))
    .action(async (words, flags) => (await load()).exportAll(words, flags));
}
