import { type Command, Option } from "commander";
import { boardOption, examples, repoOption, wholeNumber } from "../options.ts";

export function addSnapshotCommands(program: Command): void {
  const snapshots = program.command("snapshots").description("get back work as it was before or after a run");
  const subcommand = (name: string) =>
    snapshots
      .command(name)
      .addOption(repoOption())
      .addOption(boardOption("the board (default: the token's)"))
      .option("--state <dir>", "the runner's state folder, if it was given one");

  subcommand("list")
    .description("list the snapshots on this machine, oldest first")
    .option("--ticket <id>", "only those around this ticket's runs", wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .addHelpText("after", examples("signalbox snapshots list --ticket 12"))
    .action(async (flags) => (await import("../snapshots.ts")).list(flags));

  subcommand("restore")
    .description("bring a snapshot back as a new branch or a new folder")
    .argument("<id>", "the snapshot, from the list")
    .option("--branch <name>", "the new branch for its files (default: restored/<id>)")
    .addOption(new Option("--folder <dir>", "a new folder for its files, branches and stash").conflicts("branch"))
    .addHelpText(
      "after",
      examples(
        "signalbox snapshots restore 3f9c2a71b0de",
        "signalbox snapshots restore 3f9c2a71b0de --folder ../rescued",
      ),
    )
    .action(async (id, flags) => (await import("../snapshots.ts")).restore(id, flags));
}
