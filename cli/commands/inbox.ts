import type { Command } from "commander";
import { connected, examples } from "../options.ts";

export function addInboxCommand(program: Command): void {
  connected(program.command("inbox"))
    .description("list what waits for you across your boards")
    .addHelpText(
      "after",
      `${examples("signalbox inbox", "signalbox inbox --json | jq .total")}

Exit code: 0 whatever waits, and 1 when a board or the alerts did not answer`,
    )
    .action(async (flags) => (await import("../inbox.ts")).inbox(flags));
}
