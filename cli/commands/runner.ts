import type { Command } from "commander";
import { name } from "../../protocol/fields.ts";
import { boardOption, claudeOption, examples, parseWith, repoOption, wholeNumber } from "../options.ts";

export function addRunnerCommand(program: Command): void {
  program
    .command("runner")
    .description("take jobs from a board and carry them out with Claude Code")
    .addOption(repoOption())
    .addOption(boardOption("the board (default: the token's)"))
    .option("--state <dir>", "where its clone and worktrees are kept (default: under ~/.signalbox/runners)")
    .addOption(claudeOption())
    .option("--name <name>", "what the dashboard calls it (default: this machine's name and a suffix)", parseWith(name))
    .option("--slots <number>", "how many agents it runs at once (default: 2)", wholeNumber(1, 64))
    .addHelpText(
      "after",
      examples(
        "signalbox runner",
        "signalbox runner --repo ~/code/shop --name night-shift --slots 4",
        "SIGNALBOX_URL=https://signalbox.example.com SIGNALBOX_TOKEN=<runner token> signalbox runner",
      ),
    )
    .action(async (flags) => (await import("../runner.ts")).runner(flags));
}
