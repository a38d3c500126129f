import type { Command } from "commander";
import { limits } from "../../protocol/limits.ts";
import { boardOption, connected, examples, wholeNumber } from "../options.ts";

export function addSearchCommand(program: Command): void {
  connected(program.command("search"))
    .description("search the titles, descriptions and comments of tickets across your boards")
    .argument("<words...>", "words that must all occur, or a ticket's number")
    .addOption(boardOption("search only this board"))
    .option("--limit <number>", "how many results to print", wholeNumber(1, limits.searchResults), 20)
    .addHelpText(
      "after",
      `${examples("signalbox search rate limit", "signalbox search --board shop -- --force", "signalbox search '#12'")}

Exit code: 0 whatever is found, and 1 when a board did not answer`,
    )
    .action(async (words, flags) => (await import("../search.ts")).search(words.join(" "), flags));
}
