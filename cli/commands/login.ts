import type { Command } from "commander";
import { name, slug } from "../../protocol/fields.ts";
import { connected, examples, parseWith } from "../options.ts";

export function addLoginCommands(program: Command): void {
  const load = () => import("../login.ts");

  connected(program.command("login"))
    .description("let this terminal act as you, once you approve it in a browser")
    .argument("[url]", "your Signalbox (default: the one that this machine already uses)")
    .option("--device <name>", "its name among your devices (default: Terminal on <host>)", parseWith(name))
    .option("--no-browser", "only print the link")
    .addHelpText("after", examples("signalbox login https://signalbox.example.com", "signalbox login --no-browser"))
    .action(async (url, flags) => (await load()).login(url, flags));

  connected(program.command("logout"))
    .description("revoke this terminal's login, and forget it")
    .argument("[url]", "your Signalbox (default: the one that is in use)")
    .addHelpText("after", examples("signalbox logout"))
    .action(async (url, flags) => (await load()).logout(url, flags));

  connected(program.command("whoami"))
    .description("say which Signalbox commands reach from here, and as whom")
    .option("--token", "print the token instead")
    .addHelpText("after", examples("signalbox whoami", "signalbox whoami --json | jq -r .role"))
    .action(async (flags) => (await load()).whoami(flags));

  connected(program.command("sign-in"))
    .description("print a one-time link to the dashboard, and its QR code")
    .option("--person <name>", "whom it signs in (default: you)", parseWith(slug))
    .addHelpText("after", examples("signalbox sign-in", 'xdg-open "$(signalbox sign-in)"'))
    .action(async (flags) => (await import("../sign-in.ts")).signIn(flags));
}
