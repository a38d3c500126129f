import type { Command } from "commander";
import { boardOption, dataOption, examples } from "../options.ts";
import { exitCodes, status } from "../status/status.ts";

export function addStatusCommand(program: Command): void {
  program
    .command("status")
    .description("say whether everything is all right, and what needs you")
    .option("--json", "print the answer of GET /api/v1/status")
    .addOption(boardOption("use the address and token that init saved for this board"))
    .addOption(dataOption("the data folder of the running serve"))
    .addHelpText(
      "after",
      `${examples("signalbox status", "signalbox status --json | jq -r .headline")}

Exit code: 0 ok, 1 attention, 2 down, 3 unknown or unreachable`,
    )
    // A mistyped flag must not read as "attention".
    .exitOverride(({ exitCode }) => process.exit(exitCode && exitCodes.unknown))
    .action(status);
}
