import { styleText } from "node:util";
import { Command, Option } from "commander";
import manifest from "../package.json" with { type: "json" };
import { Severity } from "../protocol/boards.ts";
import { name, slug } from "../protocol/fields.ts";
import { alert } from "./alert.ts";
import { addCheckPageCommand } from "./check-page/command.ts";
import { addAgentCommands, addAutomationCommands } from "./crew-commands.ts";
import { skippableChecks } from "./doctor/report.ts";
import { explain } from "./explain.ts";
import {
  boardOption,
  claudeOption,
  collect,
  dataOption,
  examples,
  parseWith,
  repoOption,
  wholeNumber,
} from "./options.ts";
import { exitCodes, status } from "./status/status.ts";
import { printable } from "./terminal.ts";
import { watch } from "./watch/watch.ts";

const DEFAULT_PORT = 7446;

/** The commands that need the runner are loaded only when they are run, so that `watch` starts its job sooner. */
function createProgram(): Command {
  const program = new Command("signalbox")
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError("Add --help to see the options.")
    .addHelpText(
      "after",
      `${examples(
        "signalbox serve     # in one terminal",
        "signalbox init      # in a repository, once",
        "signalbox runner    # then assign a ticket to programmer and move it to Todo",
      )}

Environment:
  SIGNALBOX_URL, SIGNALBOX_TOKEN  a control plane and a token for it, in place of what init saved
  SIGNALBOX_ADMIN_TOKEN           the admin secret of serve, in place of the one in its data folder
  SIGNALBOX_HOME                  where data, tokens and worktrees are kept (default: ~/.signalbox)`,
    );

  program
    .command("serve")
    .description("run the control plane and its dashboard on this machine")
    .option("--port <number>", "the port on 127.0.0.1; 0 takes a free one", wholeNumber(0, 65_535), DEFAULT_PORT)
    .addOption(dataOption("where boards and the admin secret are kept"))
    .option("--repo <dir>", "also run a runner for this repository, making its board if need be; repeatable", collect)
    .option("--public-url <url>", "the address of a tunnel or reverse proxy in front of it, for links and sign-in")
    .addOption(claudeOption())
    .addHelpText(
      "after",
      examples(
        "signalbox serve",
        "signalbox serve --repo ~/code/shop --port 8080",
        "signalbox serve --public-url https://signalbox.example.com",
      ),
    )
    .action(async (flags) => (await import("./serve/serve.ts")).serve(flags));

  program
    .command("init")
    .description("attach a repository to a board, and write .agents/ for it")
    .addOption(repoOption())
    .addOption(boardOption("the board to use, made if need be (default: the repository's own, or a new one)"))
    .addOption(dataOption("the data folder of the running serve"))
    .option("-y, --yes", "take the default answer to every question")
    .option("--setup <command>", 'what makes a fresh worktree build, in place of the proposal; "" for nothing')
    .option("--check <command>", "a command that must pass, in place of the proposal; repeatable", collect)
    .option("--copy <file>", "an ignored file that worktrees need, in place of the proposal; repeatable", collect)
    .option("--allow-domain <domain>", "a domain that agents may reach, in place of the proposal; repeatable", collect)
    .option("--subscription", "lift the daily dollar limit and run one job at a time, whatever Claude's login is")
    .option("--no-subscription", "leave the board's limits as they are")
    .option("--no-commit", "leave .agents/ uncommitted")
    .option("--no-push", "commit .agents/, but do not push it")
    .addOption(claudeOption())
    .addHelpText(
      "after",
      examples(
        "signalbox init",
        'signalbox init --yes --setup "make deps" --check "make test" --no-push',
        "SIGNALBOX_URL=https://signalbox.example.com SIGNALBOX_TOKEN=<admin token> signalbox init",
      ),
    )
    .action(async (flags) => (await import("./init/init.ts")).init(flags));

  program
    .command("doctor")
    .description("try everything that a runner needs, for real; makes one small model call")
    .addOption(repoOption())
    .addOption(boardOption("the board (default: the token's)"))
    .addOption(claudeOption())
    .addOption(new Option("--skip <check...>", "leave checks out").choices(skippableChecks))
    .addHelpText("after", examples("signalbox doctor", "signalbox doctor --skip login checks"))
    .action(async (flags) => (await import("./doctor/doctor.ts")).doctor(flags));

  program
    .command("runner")
    .description("take jobs from a board and carry them out with Claude Code")
    .addOption(repoOption())
    .addOption(boardOption("the board (default: the token's)"))
    .option("--state <dir>", "where its clone and worktrees are kept (default: under ~/.signalbox/runners)")
    .addOption(claudeOption())
    .option("--name <name>", "what the dashboard calls it (default: this machine's name and a suffix)", parseWith(name))
    .option("--slots <number>", "how many agents it runs at once (default: 2)", wholeNumber(1, 64))
    .addHelpText(
      "after",
      examples(
        "signalbox runner",
        "signalbox runner --repo ~/code/shop --name night-shift --slots 4",
        "SIGNALBOX_URL=https://signalbox.example.com SIGNALBOX_TOKEN=<runner token> signalbox runner",
      ),
    )
    .action(async (flags) => (await import("./runner.ts")).runner(flags));

  program
    .command("take")
    .description("merge a ticket's change into this checkout, which must be clean and on the default branch")
    .argument("<ticket>", "the ticket's number", (text) =>
      wholeNumber(1, Number.MAX_SAFE_INTEGER)(text.replace(/^#/, "")),
    )
    .addOption(boardOption("the board (default: this repository's)"))
    .addOption(dataOption("the data folder of the running serve"))
    .addHelpText("after", examples("signalbox take 12"))
    .action(async (ticketId, flags) => (await import("./take.ts")).take(ticketId, flags));

  program
    .command("sign-in")
    .description("print a one-time link to the dashboard, and its QR code")
    .addOption(dataOption("the data folder of the running serve"))
    .option("--person <name>", "whom it signs in (default: you)", parseWith(slug))
    .addHelpText("after", examples("signalbox sign-in", 'xdg-open "$(signalbox sign-in)"'))
    .action(async (flags) => (await import("./sign-in.ts")).signIn(flags));

  addSnapshotCommands(program);
  addAutomationCommands(program);
  addAgentCommands(program);
  addAlertingCommands(program);
  addCheckPageCommand(program);
  return program;
}

function addSnapshotCommands(program: Command): void {
  const snapshots = program.command("snapshots").description("get back work as it was before or after a run");
  const subcommand = (name: string) =>
    snapshots
      .command(name)
      .addOption(repoOption())
      .addOption(boardOption("the board (default: the token's)"))
      .option("--state <dir>", "the runner's state folder, if it was given one");

  subcommand("list")
    .description("list the snapshots on this machine, oldest first")
    .option("--ticket <id>", "only those around this ticket's runs", wholeNumber(1, Number.MAX_SAFE_INTEGER))
    .addHelpText("after", examples("signalbox snapshots list --ticket 12"))
    .action(async (flags) => (await import("./snapshots.ts")).list(flags));

  subcommand("restore")
    .description("bring a snapshot back as a new branch or a new folder")
    .argument("<id>", "the snapshot, from the list")
    .option("--branch <name>", "the new branch for its files (default: restored/<id>)")
    .addOption(new Option("--folder <dir>", "a new folder for its files, branches and stash").conflicts("branch"))
    .addHelpText(
      "after",
      examples(
        "signalbox snapshots restore 3f9c2a71b0de",
        "signalbox snapshots restore 3f9c2a71b0de --folder ../rescued",
      ),
    )
    .action(async (id, flags) => (await import("./snapshots.ts")).restore(id, flags));
}

function addAlertingCommands(program: Command): void {
  program
    .command("status")
    .description("say whether everything is all right, and what needs you")
    .option("--json", "print the answer of GET /api/v1/status")
    .addOption(boardOption("use the address and token that init saved for this board"))
    .addOption(dataOption("the data folder of the running serve"))
    .addHelpText(
      "after",
      `${examples("signalbox status", "signalbox status --json | jq -r .headline")}

Exit code: 0 ok, 1 attention, 2 down, 3 unknown or unreachable`,
    )
    // A mistyped flag must not read as "attention".
    .exitOverride(({ exitCode }) => process.exit(exitCode && exitCodes.unknown))
    .action(status);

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

export async function main(args: string[]): Promise<void> {
  try {
    await createProgram().parseAsync(args, { from: "user" });
  } catch (error) {
    console.error(`${styleText("red", "error:", { stream: process.stderr })} ${printable(explain(error))}`);
    process.exitCode = 1;
  }
}
