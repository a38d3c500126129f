import { type Command, Option } from "commander";
import { Severity } from "../../protocol/boards.ts";
import { alert } from "../alert.ts";
import { boardOption, dataOption, examples } from "../options.ts";

export function addAlertCommands(program: Command): void {
  program
    .command("alert")
    .description("report a problem, or its end")
    .argument("<title>", "one line that says what is wrong")
    .addOption(
      new Option("--severity <level>", "critical reaches a person, warning goes to triage first, info is recorded")
        .choices(Severity.options)
        .default("warning"),
    )
    .option("--key <key>", "what makes reports one alert (default: the title without its counts, times and hashes)")
    .option("--body <text>", "the details; - reads them from stdin")
    .option("--url <url>", "a link to what it is about")
    .option("--resolve", "the problem has ended")
    .option("--json", "print the alert as JSON")
    .addOption(boardOption("the board that it is about (default: this repository's, or the token's)"))
    .addOption(dataOption("the data folder of the running serve"))
    .addHelpText(
      "after",
      examples(
        'signalbox alert "Backup of db-1 failed" --severity critical --key backup',
        'tail -n 50 backup.log | signalbox alert "Backup of db-1 is slow" --body -',
        'signalbox alert "Backup of db-1 works again" --key backup --resolve',
      ),
    )
    .action(alert);
}
