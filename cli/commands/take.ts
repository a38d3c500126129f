import type { Command } from "commander";
import { examples, onBoard } from "../options.ts";
import { parseReference } from "../reference.ts";

export function addTakeCommand(program: Command): void {
  onBoard(program.command("take"))
    .description("merge a ticket's change into this checkout, which must be clean and on the default branch")
    .argument("<ticket>", "the ticket's number", parseReference)
    .addHelpText("after", examples("signalbox take 12"))
    .action(async (reference, flags) => (await import("../take.ts")).take(reference, flags));
}
