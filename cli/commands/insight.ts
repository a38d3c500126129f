import type { Command } from "commander";
import { limits } from "../../protocol/limits.ts";
import { insight } from "../insight.ts";
import { boardOption, connected, examples, wholeNumber } from "../options.ts";

export function addInsightCommand(program: Command): void {
  connected(program.command("insight"))
    .alias("cost")
    .description("sum up cost, cycle time, failures and how often a person stepped in")
    .addOption(boardOption("only this board (default: every board that the credential may see)"))
    .option("--days <n>", "the length of the period (default: 30)", wholeNumber(1, limits.insightDays))
    .option("--until <date>", "its last day, in UTC (default: today)")
    .addHelpText(
      "after",
      `${examples(
        "signalbox insight --days 7",
        "signalbox insight --board shop --days 31 --until 2026-03-31",
        "signalbox insight --json | jq .total.costUsd",
      )}

Exit code: 1 if a board did not answer, and so is missing from the figures`,
    )
    .action(insight);
}
