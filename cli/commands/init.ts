import type { Command } from "commander";
import { boardOption, claudeOption, collect, dataOption, examples, repoOption } from "../options.ts";

export function addInitCommand(program: Command): void {
  program
    .command("init")
    .description("attach a repository to a board, and write .agents/ for it")
    .addOption(repoOption())
    .addOption(boardOption("the board to use, made if need be (default: the repository's own, or a new one)"))
    .addOption(dataOption("the data folder of the running serve"))
    .option("-y, --yes", "take the default answer to every question")
    .option("--setup <command>", 'what makes a fresh worktree build, in place of the proposal; "" for nothing')
    .option("--check <command>", "a command that must pass, in place of the proposal; repeatable", collect)
    .option("--copy <file>", "an ignored file that worktrees need, in place of the proposal; repeatable", collect)
    .option("--allow-domain <domain>", "a domain that agents may reach, in place of the proposal; repeatable", collect)
    .option("--subscription", "lift the daily dollar limit and run one job at a time, whatever Claude's login is")
    .option("--no-subscription", "leave the board's limits as they are")
    .option("--no-commit", "leave .agents/ uncommitted")
    .option("--no-push", "commit .agents/, but do not push it")
    .addOption(claudeOption())
    .addHelpText(
      "after",
      examples(
        "signalbox init",
        'signalbox init --yes --setup "make deps" --check "make test" --no-push',
        "SIGNALBOX_URL=https://signalbox.example.com SIGNALBOX_TOKEN=<admin token> signalbox init",
      ),
    )
    .action(async (flags) => (await import("../init/init.ts")).init(flags));
}
