import { type Command, Option } from "commander";
import { boardOption, dataOption, examples } from "../options.ts";
import { watch } from "../watch/watch.ts";

export function addWatchCommand(program: Command): void {
  program
    .command("watch")
    .description("run a command, and report its start, exit status and last output to a heartbeat")
    .usage("<name> [options] -- <command> [args...]")
    .argument("<name>", "the heartbeat, which is made if need be")
    .argument("<command>", "what to run; it is not given to a shell")
    .argument("[args...]", "its arguments")
    .addOption(
      new Option("--ping-url <url>", "the board's or the heartbeat's ping URL, in place of a token").env(
        "SIGNALBOX_PING_URL",
      ),
    )
    .option("--period <time>", "how often it should run, such as 15m, 6h or 1d (a new heartbeat's default: 1d)")
    .option("--cron <text>", "when it should run, in place of --period")
    .option("--time-zone <zone>", "the time zone of --cron (default: this machine's)")
    .option("--grace <time>", "how late it may be, and how long it may take (a new heartbeat's default: 1h)")
    .option("--no-output", "send none of the command's output")
    .option("--json", "end with a line of JSON on stderr, since stdout is the command's")
    .addOption(boardOption("the heartbeat's board (default: this repository's, the token's, or the only one)"))
    .addOption(dataOption("the data folder of the running serve"))
    .addHelpText(
      "after",
      `${examples(
        "signalbox watch backup -- ./backup.sh --full",
        'signalbox watch backup --cron "30 2 * * *" --grace 45m -- ./backup.sh',
        "signalbox watch sync --ping-url https://signalbox.example.com/ping/<ping key> -- sh -c 'pull && push'",
      )}

The exit status is the command's own, whether or not Signalbox could be told.`,
    )
    .action(watch);
}
