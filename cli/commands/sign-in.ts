import type { Command } from "commander";
import { slug } from "../../protocol/fields.ts";
import { dataOption, examples, parseWith } from "../options.ts";

export function addSignInCommands(program: Command): void {
  program
    .command("sign-in")
    .description("print a one-time link to the dashboard, and its QR code")
    .addOption(dataOption("the data folder of the running serve"))
    .option("--person <name>", "whom it signs in (default: you)", parseWith(slug))
    .addHelpText("after", examples("signalbox sign-in", 'xdg-open "$(signalbox sign-in)"'))
    .action(async (flags) => (await import("../sign-in.ts")).signIn(flags));
}
