import { type Command, Option } from "commander";
import { Severity } from "../../protocol/boards.ts";
import { alert } from "../alert.ts";
import { boardOption, choiceOption, connected, dataOption, examples, limitOption, numberOf } from "../options.ts";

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

  const alerts = program.command("alerts").description("read and answer alerts");
  const load = () => import("../work/alerts.ts");
  const onAlert = (verb: string, description: string) =>
    connected(alerts.command(verb)).description(description).argument("<id>", "from the list", numberOf);

  connected(alerts.command("list"))
    .description("list the open alerts of every board, newest first")
    .addOption(boardOption("only this board's"))
    .addOption(choiceOption("--severity <level>", "only those of this severity", Severity.options))
    .option("--all", "the resolved ones too")
    .addOption(limitOption())
    .addHelpText("after", examples("signalbox alerts list", "signalbox alerts list --all --limit 20"))
    .action(async (flags) => (await load()).list(flags));

  onAlert("show", "show an alert, with what triage found")
    .addHelpText("after", examples("signalbox alerts show 7"))
    .action(async (id, flags) => (await load()).view(id, flags));

  onAlert("ack", "say that you know; it stays quiet until it gets worse or ends")
    .addHelpText("after", examples("signalbox alerts ack 7"))
    .action(async (id, flags) => (await load()).acknowledge(id, flags));

  onAlert("snooze", "keep it quiet for a while")
    .option("--for <time>", "such as 30m, 8h or 2d", "1h")
    .addHelpText("after", examples("signalbox alerts snooze 7 --for 8h"))
    .action(async (id, flags) => (await load()).snooze(id, flags));

  onAlert("resolve", "say that the problem has ended")
    .addHelpText("after", examples("signalbox alerts resolve 7"))
    .action(async (id, flags) => (await load()).resolve(id, flags));
}
