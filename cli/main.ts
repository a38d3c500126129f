import { Command } from "commander";

export async function main(args: string[]): Promise<void> {
  await new Command("signalbox").parseAsync(args, { from: "user" });
}
