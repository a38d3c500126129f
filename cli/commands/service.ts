import { type Command, Option } from "commander";
import { skippableChecks } from "../doctor/report.ts";
import { claudeOption, collect, examples, wholeNumber } from "../options.ts";
import { nameOption, slotsOption } from "./runner.ts";

const load = () => import("../service/service.ts");
const skipOption = () => new Option("--skip <check...>", "leave checks of doctor out").choices(skippableChecks);

export function addServiceCommands(program: Command): void {
  const service = program
    .command("service")
    .description("keep a runner for every repository going, under systemd or launchd");

  service
    .command("install")
    .description("start the service with this shell's environment, and run doctor inside it; again to upgrade")
    .option("--ask-claude-token", "read CLAUDE_CODE_OAUTH_TOKEN from a hidden prompt, or from stdin")
    .option("--env <name>", "a further variable to take from this shell; repeatable", collect)
    .option("--unset <name>", "a variable to drop; repeatable", collect)
    .addOption(claudeOption().default(undefined))
    .addOption(nameOption())
    .addOption(slotsOption())
    .option("--no-linger", "do not ask systemd to keep it going after you log out")
    .option("--no-doctor", "do not run doctor")
    .addOption(skipOption())
    .addHelpText(
      "after",
      `${examples(
        "signalbox service install",
        "signalbox service install --ask-claude-token    # paste what `claude setup-token` printed",
        "signalbox service install --env SENTRY_TOKEN --slots 1 --skip checks",
      )}

A later install keeps the saved variables, --claude, --name and --slots, unless it is given new ones.`,
    )
    .action(async (flags) => (await load()).install(flags));

  service
    .command("status")
    .description("say whether the service is running, and with what; exits 1 if it is not")
    .addHelpText("after", examples("signalbox service status"))
    .action(async () => (await load()).status());

  service
    .command("logs")
    .description("print the service's log")
    .option("-f, --follow", "go on printing until Ctrl-C")
    .option("-n, --lines <number>", "how many of the last lines", wholeNumber(0, 1_000_000), 100)
    .addHelpText("after", examples("signalbox service logs -f"))
    .action(async (flags) => (await load()).logs(flags));

  service
    .command("doctor")
    .description("run doctor inside the service's environment, without a restart")
    .option("--repo <dir>", "a repository to try (default: all that are attached); repeatable", collect)
    .addOption(skipOption())
    .addHelpText("after", examples("signalbox service doctor --repo ."))
    .action(async (flags) => (await load()).doctor(flags));

  service
    .command("uninstall")
    .description("stop the service, and remove it with its saved variables")
    .addHelpText("after", examples("signalbox service uninstall"))
    .action(async () => (await load()).uninstall());

  service
    .command("exec", { hidden: true })
    .description("run a signalbox command with the service's saved variables, as its unit does")
    .argument("<args...>", "the command")
    .addHelpText("after", examples("signalbox service exec -- runner --all"))
    .action(async (args) => (await import("../service/job.ts")).enter(args));
}
