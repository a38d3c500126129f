import { type Command, Option } from "commander";
import { Severity } from "../../protocol/boards.ts";
import { choiceOption, collect, examples, onBoard } from "../options.ts";

export function addMonitorCommands(program: Command): void {
  const monitor = program.command("monitor").alias("monitors").description("keep a board's heartbeats and canaries");
  const load = () => import("../work/monitors.ts");
  const onMonitor = (verb: string, description: string) =>
    onBoard(monitor.command(verb)).description(description).argument("<monitor>", "its id or its name");

  onBoard(monitor.command("list"))
    .description("list a board's monitors")
    .addHelpText("after", examples("signalbox monitor list --board shop"))
    .action(async (flags) => (await load()).list(flags));

  onMonitor("show", "show a monitor with its latest pings or probes")
    .addHelpText(
      "after",
      examples("signalbox monitor show backup", "signalbox monitor show backup --json | jq -r .pingUrl"),
    )
    .action(async (typed, flags) => (await load()).view(typed, flags));

  onBoard(monitor.command("add"))
    .description("add a heartbeat, which expects pings, or with --url a canary, which probes")
    .argument("<name>", "what alerts call it")
    .option("--period <time>", "heartbeat: how often it is pinged, such as 15m or 6h (default: 1d)")
    .option("--cron <text>", "heartbeat: when it is pinged, in place of --period")
    .option("--time-zone <zone>", "heartbeat: the time zone of --cron (default: this machine's)")
    .option("--grace <time>", "heartbeat: how late a ping may be (default: 1h)")
    .addOption(
      new Option("--url <url>", "canary: what it probes; takes an admin").conflicts([
        "period",
        "cron",
        "timeZone",
        "grace",
      ]),
    )
    .option("--interval <time>", "canary: how often (default: 5m)")
    .option("--marker <text>", "canary: text that the page must hold; repeatable", collect)
    .addOption(choiceOption("--severity <level>", "of its alert (default: critical)", Severity.options))
    .addHelpText(
      "after",
      examples(
        'signalbox monitor add Backup --cron "30 2 * * *" --grace 45m',
        'signalbox monitor add Storefront --url https://shop.example.com --marker "Add to basket"',
      ),
    )
    .action(async (name, flags) => (await load()).add(name, flags));

  onMonitor("pause", "stop watching for now")
    .addHelpText("after", examples("signalbox monitor pause storefront"))
    .action(async (typed, flags) => (await load()).setPaused(true, typed, flags));

  onMonitor("resume", "watch again")
    .addHelpText("after", examples("signalbox monitor resume storefront"))
    .action(async (typed, flags) => (await load()).setPaused(false, typed, flags));

  onMonitor("delete", "delete a monitor, its history and its ping URL")
    .option("-y, --yes", "do it; without this, it only says what would go")
    .addHelpText("after", examples("signalbox monitor delete backup --yes"))
    .action(async (typed, flags) => (await load()).remove(typed, flags));
}
