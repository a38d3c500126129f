import type { Command } from "commander";
import { boardOption, dataOption, examples, wholeNumber } from "../options.ts";

export function addTakeCommand(program: Command): void {
  program
    .command("take")
    .description("merge a ticket's change into this checkout, which must be clean and on the default branch")
    .argument("<ticket>", "the ticket's number", (text) =>
      wholeNumber(1, Number.MAX_SAFE_INTEGER)(text.replace(/^#/, "")),
    )
    .addOption(boardOption("the board (default: this repository's)"))
    .addOption(dataOption("the data folder of the running serve"))
    .addHelpText("after", examples("signalbox take 12"))
    .action(async (ticketId, flags) => (await import("../take.ts")).take(ticketId, flags));
}
