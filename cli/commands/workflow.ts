import type { Command } from "commander";
import { examples, onBoard } from "../options.ts";

export function addWorkflowCommands(program: Command): void {
  const workflow = program.command("workflow").description("have a spec and a plan approved before code is written");
  const load = () => import("../work/workflow.ts");
  const command = (verb: string, description: string) =>
    onBoard(workflow.command(verb))
      .description(description)
      .addHelpText("after", examples(`signalbox workflow ${verb}`, `signalbox workflow ${verb} --board shop`));

  command("show", "say whether it is on, and list its stages").action(async (flags) => (await load()).view(flags));

  command("on", "switch it on, adding the columns Spec and Plan the first time; takes an admin").action(async (flags) =>
    (await load()).turn(true, flags),
  );

  command("off", "switch it off, keeping its columns, automations and documents; takes an admin").action(
    async (flags) => (await load()).turn(false, flags),
  );
}
