import type { Command } from "commander";
import { deliverEmail } from "../email.ts";
import { connected, examples } from "../options.ts";

export function addEmailCommands(program: Command): void {
  const email = program.command("email").description("hand mail to Signalbox");
  connected(email.command("deliver"))
    .description("hand over one raw message; exits 75 if it should be tried again, and 65 if it is refused for good")
    .argument("[file]", "an .eml file (default: stdin)")
    .option("--to <address>", "the envelope's recipient, which the headers of a Bcc or an alias leave out")
    .addHelpText(
      "after",
      examples("signalbox email deliver saved.eml", `fetchmail --mda "signalbox email deliver --to bugs@example.com"`),
    )
    .action(deliverEmail);
}
