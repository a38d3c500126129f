import type { Command } from "commander";
import { ImproverBrief } from "../../protocol/improver.ts";
import { choiceOption, examples, onBoard } from "../options.ts";

export function addImproverCommands(program: Command): void {
  const improver = program.command("improver").description("have the agents' instructions or the pipeline improved");
  const load = () => import("../work/improver.ts");
  const withBrief = (verb: string, description: string) =>
    onBoard(improver.command(verb))
      .description(description)
      .addOption(choiceOption("--brief <brief>", "what it looks at", ImproverBrief.options).default("instructions"));

  withBrief("show", "show what it would be given now, and whether it would run")
    .addHelpText("after", examples("signalbox improver show", "signalbox improver show --brief pipeline"))
    .action(async (flags) => (await load()).view(flags));

  withBrief("run", "give it a turn now, even if its schedule is off")
    .addHelpText("after", examples("signalbox improver run"))
    .action(async (flags) => (await load()).run(flags));
}
