import { type Command, Option } from "commander";
import { examples, onBoard } from "../options.ts";

export function addHaltCommands(program: Command): void {
  const load = () => import("../work/halts.ts");
  const command = (verb: string) =>
    onBoard(program.command(verb)).addOption(new Option("--workspace", "the halt of every board").conflicts("board"));

  command("halt")
    .description("stop new runs on a board, or on all; live runs go on")
    .argument("[reason]", "shown wherever the halt is")
    .addHelpText("after", examples('signalbox halt "Moving the database"', 'signalbox halt --workspace "On holiday"'))
    .action(async (reason, flags) => (await load()).halt(reason, flags));

  command("resume")
    .description("lift a board's halts, or the workspace's")
    .addHelpText("after", examples("signalbox resume", "signalbox resume --workspace"))
    .action(async (flags) => (await load()).resume(flags));
}
