import type { Command } from "commander";
import { PostApproval } from "../../protocol/issues.ts";
import { choiceOption, examples, onBoard } from "../options.ts";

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
}
