import { type Command, Option } from "commander";
import { slug, timeZone } from "../../protocol/fields.ts";
import { connected, examples, parseWith } from "../options.ts";

const timeZoneOption = () =>
  new Option("--time-zone <zone>", "such as Europe/Paris (default: this machine's)").argParser(parseWith(timeZone));

export function addBriefingCommands(program: Command): void {
  const briefing = program.command("briefing").description("read what matters today across your boards");
  const load = () => import("../briefing/briefing.ts");
  const onItems = (verb: string, description: string, flags = "") =>
    connected(briefing.command(verb))
      .description(description)
      .argument("<ids...>", "from the briefing")
      .addHelpText("after", examples(`signalbox briefing ${verb} 3fa91c07be${flags}`));

  connected(briefing.command("show", { isDefault: true }))
    .description("print it: urgent, today, this week, anomalies, for information")
    .option("--all", "the items that you have marked too")
    .addOption(timeZoneOption())
    .addHelpText(
      "after",
      `${examples("signalbox briefing", "signalbox briefing show --all")}

Exit code: 0 whatever it holds, and 1 when a board or another store did not answer`,
    )
    .action(async (flags) => (await load()).view(flags));

  onItems("handled", "say that you have dealt with items").action(async (ids, flags) =>
    (await load()).mark("handled", ids, flags),
  );
  onItems("snooze", "keep items away for a while", " --for 3d")
    .option("--for <time>", "such as 4h, 2d or 1w", "1d")
    .action(async (ids, flags) => (await load()).mark("snoozed", ids, flags));
  onItems("dismiss", "keep items away").action(async (ids, flags) => (await load()).mark("dismissed", ids, flags));
  onItems("unmark", "bring items back").action(async (ids, flags) => (await load()).unmark(ids, flags));

  connected(briefing.command("daily"))
    .description("show, set or stop your briefing as a daily message")
    .option("--at <time>", "on the quarter hour, such as 07:30")
    .option("--channel <name>", "the name or number of a channel for alerts")
    .addOption(timeZoneOption())
    .addOption(new Option("--off", "stop sending it").conflicts(["at", "channel", "timeZone"]))
    .option("--person <name>", "as an admin: somebody else's", parseWith(slug))
    .addHelpText(
      "after",
      examples("signalbox briefing daily --at 07:30 --channel phone", "signalbox briefing daily --off"),
    )
    .action(async (flags) => (await import("../briefing/daily.ts")).daily(flags));
}
