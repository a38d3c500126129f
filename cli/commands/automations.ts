import type { Command } from "commander";
import { examples, onBoard } from "../options.ts";

export function addAutomationCommands(program: Command): void {
  const automations = program.command("automations").description("keep a board's automations in a file");
  const load = () => import("../automations/automations.ts");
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
