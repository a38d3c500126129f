import type { Command } from "commander";
import { claudeOption, collect, dataOption, examples, wholeNumber } from "../options.ts";

const DEFAULT_PORT = 7446;

export function addServeCommand(program: Command): void {
  program
    .command("serve")
    .description("run the control plane and its dashboard on this machine")
    .option("--port <number>", "the port on 127.0.0.1; 0 takes a free one", wholeNumber(0, 65_535), DEFAULT_PORT)
    .addOption(dataOption("where boards and the admin secret are kept"))
    .option("--repo <dir>", "also run a runner for this repository, making its board if need be; repeatable", collect)
    .option("--public-url <url>", "the address of a tunnel or reverse proxy in front of it, for links and sign-in")
    .addOption(claudeOption())
    .addHelpText(
      "after",
      examples(
        "signalbox serve",
        "signalbox serve --repo ~/code/shop --port 8080",
        "signalbox serve --public-url https://signalbox.example.com",
      ),
    )
    .action(async (flags) => (await import("../serve/serve.ts")).serve(flags));
}
