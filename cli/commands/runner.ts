import { type Command, Option } from "commander";
import { name } from "../../protocol/fields.ts";
import { boardOption, claudeOption, collect, examples, parseWith, wholeNumber } from "../options.ts";

export const nameOption = () =>
  new Option("--name <name>", "what the dashboard calls it (default: this machine's name and a suffix)").argParser(
    parseWith(name),
  );
export const slotsOption = () =>
  new Option("--slots <number>", "how many agents it runs at once, for each repository (default: 2)").argParser(
    wholeNumber(1, 64),
  );

export function addRunnerCommand(program: Command): void {
  program
    .command("runner")
    .description("take jobs from boards and carry them out with Claude Code")
    .option("--repo <dir>", "the repository (default: this folder); repeatable", collect)
    .addOption(new Option("--all", "every repository that init has attached here, or attaches later").conflicts("repo"))
    .addOption(boardOption("the board (default: the token's)"))
    .option("--state <dir>", "where its clone and worktrees are kept (default: under ~/.signalbox/runners)")
    .addOption(claudeOption())
    .addOption(nameOption())
    .addOption(slotsOption())
    .addHelpText(
      "after",
      examples(
        "signalbox runner",
        "signalbox runner --all",
        "signalbox runner --repo ~/code/shop --repo ~/code/blog --name night-shift --slots 4",
        "SIGNALBOX_URL=https://signalbox.example.com SIGNALBOX_TOKEN=<runner token> signalbox runner",
      ),
    )
    .action(async (flags) => (await import("../runner.ts")).runner(flags));
}
