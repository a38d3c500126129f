import { type Command, InvalidArgumentError } from "commander";
import { examples, onBoard } from "../options.ts";
import { readReference } from "../reference.ts";

function ticketOrRun(typed: string) {
  const what = readReference(typed) ?? /^[0-9a-z]{20}$/.exec(typed.trim().toLowerCase())?.[0];
  if (!what) throw new InvalidArgumentError("Use a ticket such as 12 or shop/12, or the 20 characters of a run's id.");
  return what;
}

export function addLogsCommand(program: Command): void {
  onBoard(program.command("logs"))
    .description("print the transcript of a run, or of a ticket's latest")
    .argument("<ticket|run>", "a ticket's number, or a run's id", ticketOrRun)
    .option("-f, --follow", "go on until it ends; for a ticket, through its retries, checks and review")
    .option("--all", "every run of the ticket")
    .option("--full", "fold no prompt, tool call or result")
    .option("--json", "print a line of JSON for each entry")
    .addHelpText(
      "after",
      `${examples("signalbox logs 12", "signalbox logs -f shop/12 && signalbox take 12", "signalbox logs 12 --all --json | jq -r .text")}

With --follow, the exit code is 1 if the work failed, was stopped or is blocked.`,
    )
    .action(async (what, flags) => (await import("../logs/logs.ts")).logs(what, flags));
}
