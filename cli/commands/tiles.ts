import { type Command, Option } from "commander";
import * as z from "zod";
import { PostedState } from "../../protocol/tiles.ts";
import { examples, onBoard, parseWith } from "../options.ts";
import { deleteTile, listTiles, setTile } from "../tiles.ts";

const error = "Use a number such as 42 or -0.5";
// A script whose command printed nothing must not post a zero.
const number = parseWith(z.string().trim().min(1, error).pipe(z.coerce.number<string>({ error })));

export function addTileCommands(program: Command): void {
  const tile = program.command("tile").description("post a number, a table or Markdown to a board's Insight");
  onBoard(tile.command("set"))
    .description("post a tile, or replace the one of that name")
    .argument("<name>", "letters, digits and dashes")
    .addOption(new Option("--state <state>", "how things stand").choices(PostedState.options).makeOptionMandatory())
    .option("--number <n>", "a number", number)
    .option("--unit <text>", "shown after the number")
    .option("--markdown <text>", "Markdown; - reads it from stdin")
    .option("--table <json>", "a list of objects, or {columns, rows}; - reads it from stdin")
    .option("--title <text>", "its heading (default: the name)")
    .option("--stale-after <time>", "it turns grey unless posted again within 15m, 6h or the like (default: 25h)")
    .addHelpText(
      "after",
      examples(
        'signalbox tile set disk --title "Disk used" --number 71 --unit % --state amber --stale-after 2h',
        "signalbox tile set release --state green --markdown - < notes.md",
        "gh pr list --json number,title | signalbox tile set pulls --state green --table -",
      ),
    )
    .action(setTile);
  onBoard(tile.command("list"))
    .description("list the tiles, worst first")
    .addHelpText("after", examples("signalbox tile list --board shop"))
    .action(listTiles);
  onBoard(tile.command("delete"))
    .description("delete a tile")
    .argument("<name>", "the tile")
    .addHelpText("after", examples("signalbox tile delete disk"))
    .action(deleteTile);
}
