import { type Command, InvalidArgumentError } from "commander";
import { slug } from "../../protocol/fields.ts";
import { connected, examples, parseWith } from "../options.ts";

function pathMapping(typed: string, earlier: { from: string; to: string }[] = []) {
  const [, from, to] = /^([^=]+)=(.+)$/.exec(typed) ?? [];
  if (!from || !to) throw new InvalidArgumentError(String.raw`Use FROM=TO, such as 'C:\code=/mnt/c/code'.`);
  return [...earlier, { from, to }];
}

function projectChoice(typed: string, earlier: { project: string; board?: string }[] = []) {
  const [, project = "", board] = /^([^=]*)(?:=(.*))?$/s.exec(typed) ?? [];
  return [...earlier, { project: project.trim(), board: board === undefined ? undefined : parseWith(slug)(board) }];
}

export function addImportCommands(program: Command): void {
  const from = program.command("import").description("bring your boards over from another tool");
  connected(from.command("kittyclaw"))
    .description("bring over KittyClaw's projects, each as a halted board. Run again, it brings what is new")
    .argument("[data-folder]", "the folder that holds registry.db (default: KITTYCLAW_DATA_DIR, or KittyClaw's own)")
    .option("--dry-run", "give the account, and write nothing")
    .option("--map-path <from=to>", "where a workspace's path is on this machine; repeatable", pathMapping)
    .option("--project <slug[=board]>", "only this project, and under this slug; repeatable", projectChoice)
    .addHelpText(
      "after",
      `${examples(
        "signalbox import kittyclaw --dry-run",
        String.raw`signalbox import kittyclaw /mnt/c/Users/me/AppData/Roaming/KittyClaw --map-path 'C:\=/mnt/c'`,
        "signalbox import kittyclaw --project shop=old-shop",
      )}

Exit code: 1 when a project could not be imported`,
    )
    .action(async (folder, flags) => (await import("../import/import.ts")).importKittyClaw(folder, flags));
}
