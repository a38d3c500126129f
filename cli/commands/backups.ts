import type { Command } from "commander";
import { connected, examples } from "../options.ts";

export function addBackupCommands(program: Command): void {
  connected(program.command("backup"))
    .description("write the whole workspace to a file, while it goes on working; takes the admin secret")
    .argument("[file]", "where to (default: signalbox-<time>.jsonl.gz)")
    .addHelpText("after", examples("signalbox backup", "signalbox backup nightly.jsonl.gz --data ~/signalbox-data"))
    .action(async (file, flags) => (await import("../backup/backup.ts")).backUp(file, flags));

  connected(program.command("restore"))
    .description("make the workspace what a backup holds, halted; takes the admin secret")
    .argument("<file>", "the backup")
    .option("--replace", "also when there are boards, which are erased")
    .option("--dry-run", "check the file and the workspace, and change nothing")
    .addHelpText(
      "after",
      examples("signalbox restore nightly.jsonl.gz", "signalbox restore nightly.jsonl.gz --replace --dry-run"),
    )
    .action(async (file, flags) => (await import("../backup/restore.ts")).restore(file, flags));

  connected(program.command("rebuild"))
    .description("make the list of boards and the ping addresses again from the boards themselves")
    .addHelpText("after", examples("signalbox rebuild"))
    .action(async (flags) => (await import("../backup/rebuild.ts")).rebuild(flags));
}
