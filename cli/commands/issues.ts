import type { Command } from "commander";
import { PostApproval } from "../../protocol/issues.ts";
import { choiceOption, examples, numberOf, onBoard } from "../options.ts";
import { parseReference } from "../reference.ts";

export function addIssueCommands(program: Command): void {
  const issues = program.command("issues").description("take work from the issues of a board's GitHub repository");
  const load = () => import("../work/issues.ts");
  const command = (verb: string, description: string, ...more: string[]) =>
    onBoard(issues.command(verb))
      .description(description)
      .addHelpText("after", examples(`signalbox issues ${verb}`, ...more));

  command("show", "show the settings, the last delivery and what is failing").action(async (flags) =>
    (await load()).view(flags),
  );

  command("on", "switch it on, or change its settings; takes an admin", "signalbox issues on --status Spec")
    .option("--label <name>", "the label that starts work")
    .option("--assignee <member>", "who gets the ticket")
    .option("--status <column>", "where the ticket goes")
    .option("--allowed <logins>", 'only these GitHub users, with commas between; "" for all with write access')
    .addOption(choiceOption("--approval <when>", "when an agent's words wait for a person", PostApproval.options))
    .action(async (flags) => (await load()).turn(true, flags));

  command("off", "switch it off, keeping its settings; takes an admin").action(async (flags) =>
    (await load()).turn(false, flags),
  );

  command("check", "look for news now, and try failing issues again").action(async (flags) =>
    (await load()).check(flags),
  );

  const loadHeld = () => import("../work/held-comments.ts");
  const onTicket = (verb: string, description: string, example: string) =>
    onBoard(issues.command(verb))
      .description(description)
      .argument("<ticket>", "such as 12, or shop/12; `signalbox inbox` lists those that hold comments", parseReference)
      .addHelpText("after", examples(`signalbox issues ${verb} ${example}`));
  const onComment = (verb: string, description: string) =>
    onTicket(verb, description, "12 2093417765").argument("<comment>", "from `issues held`", numberOf);

  onTicket("held", "read the comments by strangers and bots that a ticket holds back", "12").action(
    async (reference, flags) => (await loadHeld()).list(reference, flags),
  );

  onComment("accept", "pass a held comment on to the agent, quoted in one of your own").action(
    async (reference, commentId, flags) => (await loadHeld()).accept(reference, commentId, flags),
  );

  onComment("dismiss", "discard a held comment; it stays on GitHub").action(async (reference, commentId, flags) =>
    (await loadHeld()).dismiss(reference, commentId, flags),
  );
}
