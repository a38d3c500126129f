import type { Command } from "commander";
import { slug } from "../../protocol/fields.ts";
import { connected, examples, onBoard, parseWith } from "../options.ts";

export function addBoardCommands(program: Command): void {
  const board = program.command("board").alias("boards").description("list, create and show boards");
  const load = () => import("../work/boards.ts");

  connected(board.command("list"))
    .description("list the boards that you can see")
    .addHelpText("after", examples("signalbox board list", "signalbox board list --json | jq -r '.items[].slug'"))
    .action(async (flags) => (await load()).list(flags));

  connected(board.command("create"))
    .description("create a board with the default columns, agents and automations; takes an admin")
    .argument("<name>", "what people call it")
    .option("--slug <slug>", "its name in addresses and commands (default: made from the name)", parseWith(slug))
    .addHelpText("after", examples('signalbox board create "Garden planner" --slug garden'))
    .action(async (name, flags) => (await load()).create(name, flags));

  onBoard(board.command("show"))
    .description("show a board's columns, members, spend and troubles")
    .argument("[slug]", "the board, as with --board", parseWith(slug))
    .addHelpText("after", examples("signalbox board show", "signalbox board show garden"))
    .action(async (slug, flags) => (await load()).view(slug, flags));
}
