import { type Command, Option } from "commander";
import { skippableChecks } from "../doctor/report.ts";
import { boardOption, claudeOption, examples, repoOption } from "../options.ts";

export function addDoctorCommand(program: Command): void {
  program
    .command("doctor")
    .description("try everything that a runner needs, for real; makes one small model call")
    .addOption(repoOption())
    .addOption(boardOption("the board (default: the token's)"))
    .addOption(claudeOption())
    .addOption(new Option("--skip <check...>", "leave checks out").choices(skippableChecks))
    .addHelpText("after", examples("signalbox doctor", "signalbox doctor --skip login checks"))
    .action(async (flags) => (await import("../doctor/doctor.ts")).doctor(flags));
}
