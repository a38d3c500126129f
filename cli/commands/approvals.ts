import type { Command } from "commander";
import { ApprovalState } from "../../protocol/approvals.ts";
import { boardOption, choiceOption, connected, examples, onBoard } from "../options.ts";
import { parseReference } from "../reference.ts";

export function addApprovalCommands(program: Command): void {
  const approval = program
    .command("approval")
    .alias("approvals")
    .description("answer the questions that wait for a person");
  const load = () => import("../work/approvals.ts");
  const onApproval = (verb: string, description: string) =>
    onBoard(approval.command(verb))
      .description(description)
      .argument("<approval>", "as listed, such as shop/3", parseReference);

  connected(approval.command("list"))
    .description("list what waits, on every board")
    .addOption(boardOption("only this board's"))
    .addOption(choiceOption("--state <state>", "those of one board that ended so", ApprovalState.options))
    .addHelpText("after", examples("signalbox approval list", "signalbox approval list --board shop --state rejected"))
    .action(async (flags) => (await load()).list(flags));

  onApproval("show", "show exactly what is asked")
    .addHelpText("after", examples("signalbox approval show shop/3"))
    .action(async (reference, flags) => (await load()).view(reference, flags));

  onApproval("approve", "let it go ahead")
    .option("--note <text>", "kept with the answer")
    .addHelpText("after", examples("signalbox approval approve shop/3"))
    .action(async (reference, flags) => (await load()).decide("approved", reference, flags));

  onApproval("reject", "turn it down")
    .option("--note <text>", "kept with the answer, and sent back to a document's writer")
    .addHelpText("after", examples('signalbox approval reject shop/3 --note "Not before the release"'))
    .action(async (reference, flags) => (await load()).decide("rejected", reference, flags));
}
